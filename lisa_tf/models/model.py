"""A model as its users see it: strings in, and annotation or losses out.

Our own families are `Staged`, and keep those strings out of their networks. Ensembles, pipelines
and subclasses that implement `read` themselves need only this module.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import keras
import tensorflow as tf

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch, make_batch
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer
from lisa_tf.layers.embedders.base import Embedder
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.models.losses import role_loss


@dataclass
class Reading:
    """What a model makes of a batch before it attends to any one predicate.

    Tensors are `[batch, tokens]`, and `None` where the model has no such task.

    Attributes:
        pos: string.
        heads: int32: the supplied parse, or else the model's own.
        relations: string, likewise.
        arcs: float `[batch, dependent, head]`: the model's own logits.
        score_relations: From heads to logits `[batch, tokens, relations]`.
        predicate_odds: float: the log-odds that each word is a predicate.
        score_roles: From int32 `[frames, 2]`, each a sentence and a position in it, to logits
            `[frames, tokens, tags]`.
        name_rolesets: From the same to string `[frames]`.
        losses: In training, the weighted losses of every task but the roles.
    """

    pos: tf.Tensor | None = None
    heads: tf.Tensor | None = None
    relations: tf.Tensor | None = None
    arcs: tf.Tensor | None = None
    score_relations: Callable[[tf.Tensor], tf.Tensor] | None = None
    predicate_odds: tf.Tensor | None = None
    score_roles: Callable[[tf.Tensor], tf.Tensor] | None = None
    name_rolesets: Callable[[tf.Tensor], tf.Tensor] | None = None
    losses: dict[str, tf.Tensor] = field(default_factory=dict)


class Model(Layer):
    """A trainable, savable, exportable model. A subclass implements `abilities` and `read`.

    Attributes:
        labels: Its classes.
        embedder: Its input; `None` in a model that is made of other models.
        decoder: What turns role scores into tags; `None` in a parser.
        encodes_each_frame: Whether the encoder runs once for each predicate.
    """

    labels: Labels
    embedder: Embedder | None = None
    decoder: RoleDecoder | None = None
    encodes_each_frame = False

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.built = True

    @property
    def abilities(self) -> Abilities:
        """What the model does by itself, and what it must be given."""
        raise NotImplementedError

    def read(self, batch: Batch, training: bool = False) -> Reading:
        """Encodes each sentence once."""
        raise NotImplementedError

    def repair(self, words: tf.Tensor) -> tf.Tensor:
        """Returns words as its inputs should see them."""
        return words

    def embed(self, batch: Batch, training: bool) -> tf.Tensor:
        """Returns the input vectors, without a Keras mask: that takes "" for padding."""
        embedder: Any = self.embedder
        return tf.identity(embedder(batch.words, batch.lengths, batch.cached, training=training))

    def create_weights(self) -> Self:
        """Runs the model on one word, so that all of its layers are built."""
        batch = make_batch([Sentence(("a",))])
        batch = tf.nest.map_structure(tf.constant, batch)
        # Frozen inputs are left unrun: a model that is being loaded has yet to get their files.
        cached = tuple(tf.zeros([1, 1, part.depth, part.width]) for part in self.frozen_parts())
        reading = self.read(batch._replace(cached=cached))
        for score in (reading.name_rolesets, reading.score_roles):
            if score:
                score(tf.constant([[0, 0]]))
        return self

    def encoder_layers(self) -> list[Layer]:
        """Returns the layers that the benchmark counts as the encoder."""
        raise NotImplementedError

    def frozen_parts(self) -> list[Any]:
        """Returns the inputs whose output a batch may carry in `cached`."""
        return self.embedder.frozen_parts() if self.embedder else []

    def pretrained_weights(self) -> list[keras.Variable]:
        """Returns the weights that are fine-tuned at their own learning rate."""
        return self.embedder.pretrained_weights() if self.embedder else []

    def compute_losses(self, batch: Batch, training: bool = True) -> dict[str, tf.Tensor]:
        """Returns this batch's share of each task's loss in an update."""
        reading = self.read(batch, training)
        if not (reading.score_roles and self.decoder):
            return reading.losses
        frames, tags = predicates_of(batch), Vocabulary(self.decoder.labels.tags).to_ids(batch.tags)
        mask = tf.gather(token_mask(batch), frames[:, 0])
        loss = role_loss(self.decoder, reading.score_roles(frames), tags, mask, batch.totals)
        return {"roles": loss, **reading.losses}

    def prepare(self, batch: Batch) -> Any:
        """Does all of a training step that needs no weights, so that it can be done ahead."""
        return batch

    def step_losses(self, prepared: Any) -> dict[str, tf.Tensor]:
        """Returns `compute_losses`, given what `prepare` returned."""
        return self.compute_losses(prepared)

    def annotate(self, batch: Batch) -> dict[str, tf.Tensor]:
        """Returns all that the model predicts, padded with "" or -1; see docs/export.md."""
        mask = token_mask(batch)
        reading = self.read(batch)
        outputs = {
            name: tf.where(mask, values, "" if values.dtype == tf.string else -1)
            for name in ("pos", "heads", "relations")
            if (values := getattr(reading, name)) is not None
        }
        if not (reading.score_roles and self.decoder):
            return outputs
        is_predicate = (choose_predicates(batch, reading.predicate_odds) == 1) & mask
        frames = tf.cast(tf.where(is_predicate), tf.int32)
        tags, confidences = self.decoder.decode(
            reading.score_roles(frames), frames[:, 1], tf.gather(mask, frames[:, 0])
        )
        chances = tf.ones_like(mask, tf.float32)
        if reading.predicate_odds is not None:
            chances = tf.where(batch.predicates < 0, tf.sigmoid(reading.predicate_odds), chances)
        # Each sentence's frames move to the front of its row; the extra last frame is padding.
        counts = tf.reduce_sum(tf.cast(is_predicate, tf.int32), 1)
        slots = tf.range(tf.maximum(tf.reduce_max(counts), 0))
        rows = tf.cumsum(counts, exclusive=True)[:, None] + slots
        rows = tf.where(slots < counts[:, None], rows, tf.shape(frames)[0])

        def by_sentence(values: tf.Tensor, filler: Any) -> tf.Tensor:
            padding = [[0, 1], [0, 0]][: values.shape.rank]
            return tf.gather(tf.pad(values, padding, constant_values=filler), rows)

        outputs["predicates"] = by_sentence(frames[:, 1], -1)
        outputs["predicate_scores"] = by_sentence(tf.gather_nd(chances, frames), 0.0)
        outputs["tags"] = Vocabulary(self.decoder.labels.tags).to_strings(by_sentence(tags, -1))
        outputs["confidences"] = by_sentence(confidences, 0.0)
        if reading.name_rolesets:
            outputs["rolesets"] = by_sentence(reading.name_rolesets(frames), "")
        return outputs


def token_mask(batch: Batch) -> tf.Tensor:
    """Returns bool `[batch, tokens]`, false at padding."""
    return tf.sequence_mask(batch.lengths, tf.shape(batch.words)[1])


def predicates_of(batch: Batch) -> tf.Tensor:
    """Returns int32 `[frames, 2]`: the sentence and the position of each given predicate."""
    return tf.cast(tf.where(batch.predicates == 1), tf.int32)


def choose_predicates(batch: Batch, odds: tf.Tensor | None) -> tf.Tensor:
    """Returns the batch's predicate flags, with what is unknown decided by `odds`."""
    if odds is None:
        return batch.predicates
    return tf.where(batch.predicates >= 0, batch.predicates, tf.cast(odds > 0, tf.int32))


def with_parse(batch: Batch, reading: Reading) -> Batch:
    """Returns `batch` with as much of a parse as `reading` has."""
    parse = {name: getattr(reading, name) for name in ("heads", "relations")}
    return batch._replace(**{name: values for name, values in parse.items() if values is not None})
