"""A further task for any model: one object that holds its labels, layers, loss and decoding."""

import re
from typing import Any

import tensorflow as tf

from lisa_tf.corpus.tags import OUTSIDE, is_tag
from lisa_tf.decoding.graph.chain import viterbi
from lisa_tf.decoding.transitions import bio_transitions
from lisa_tf.errors import ConfigError, suggest
from lisa_tf.features.batch import WORD
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.features.labels import Labels
from lisa_tf.keras_base import Layer, Shape, register
from lisa_tf.layers.basic import Linear
from lisa_tf.layers.viterbi import Viterbi
from lisa_tf.models.records import Encoding
from lisa_tf.ops import cross_entropy, zero_padding

# A task's name is also that of its loss and of its scores, so it may not be one of these.
_TAKEN = (
    *("roles", "words", "arcs", "relations", "rolesets", "predicates", "regularization", "loss"),
    *("gradient_norm", "srl", "srl_strict", "semantic", "pos", "parse"),
)


@register
class Head(Layer):
    """Learns a column of the corpus from the encoder's states: a label for each word or frame.

    As it stands it is a linear classifier. A subclass replaces `make_weights` and `call`, and may
    replace `targets`, `loss` and `decode`. A frame's label is that of its predicate's word, so
    heads of both levels score words.

    Args:
        labels: The labels of the training data.
        task: Its name in `Columns.word_extras` or `Columns.frame_extras`, or among the `extras`
            of JSON lines.
        weight: Multiplies its loss.
        layer: Which of LISA's layers it reads, from 0; by default the states that roles read.

    Call arguments:
        states: float `[batch, tokens, width]`, zero at padding.
        mask: bool `[batch, tokens]`, false at padding.

    Returns:
        `[batch, tokens, classes]` logits.

    Attributes:
        level: "word" or "frame", as the training data has it.
        classes: The task's labels, in the order of the logits.
        chain: If those are BIO tags, the transitions that decoding allows; otherwise `None`.
    """

    def __init__(
        self,
        labels: Labels,
        task: str,
        weight: float = 1.0,
        layer: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not re.fullmatch(r"[A-Za-z]\w*", task, re.ASCII) or task in _TAKEN:
            cure = f"Use letters, digits and _, and none of {', '.join(_TAKEN)}."
            raise ConfigError(f"a head cannot have the task {task!r}", cure)
        self.labels = labels
        self.task = task
        self.weight = weight
        self.layer = layer
        self.level, self.classes = _level_and_classes(labels, task)
        self.vocabulary = Vocabulary(self.classes)
        is_bio = self.level == WORD and _are_bio_tags(self.classes)
        self.chain = Viterbi(*bio_transitions(self.classes)) if is_bio else None
        self.make_weights()

    def make_weights(self) -> None:
        """Makes the head's layers."""
        self.classifier = Linear(len(self.classes))

    def build(self, states_shape: Shape) -> None:
        """Does nothing, since each of the head's layers builds itself when it is first called."""

    def call(self, states: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        return self.classifier(states)

    def targets(self, gold: tf.Tensor) -> tf.Tensor:
        """Turns string `[batch, tokens]` labels into ids, with -1 for those that are not known."""
        return self.vocabulary.to_ids(gold)

    def loss(self, logits: tf.Tensor, targets: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        """Returns losses of any shape. Their sum is divided by an update's words or frames."""
        return cross_entropy(logits, targets)

    def decode(self, logits: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        """Returns int32 `[batch, tokens]`: the best classes, or the best legal BIO sequence."""
        if self.chain:
            return viterbi(logits, mask, *self.chain.potentials())
        return tf.argmax(logits, -1, tf.int32)

    def score(self, encoding: Encoding, mask: tf.Tensor, training: bool) -> tf.Tensor:
        """Calls the head on the states that it reads, and returns float32 logits."""
        if self.layer is not None and self.layer not in encoding.layers:
            known = ", ".join(map(str, encoding.layers))
            cure = f"Use one of {known}." if known else "Only LISA has layers to choose from."
            raise ConfigError(f"the head of {self.task} is to read layer {self.layer}", cure)
        states = encoding.states if self.layer is None else encoding.layers[self.layer]
        logits = self(zero_padding(states, mask), mask=mask, training=training)
        if logits.shape.rank != 3 or logits.shape[-1] != len(self.classes):
            cause = f"the head of {self.task} returns logits of shape {logits.shape}"
            raise ConfigError(cause, "Return [batch, tokens, len(self.classes)].")
        return tf.cast(logits, tf.float32)


def _level_and_classes(labels: Labels, task: str) -> tuple[str, list[str]]:
    own = [(level, label) for name, level, label in labels.extras if name == task]
    levels = {level for level, _ in own}
    if not levels:
        cure = suggest(task, {name for name, _, _ in labels.extras})
        cure += f"Name its column, as in Columns.word_extras = {{'{task}': 13}}."
        raise ConfigError(f"the training data has no labels for the task {task!r}", cure)
    if len(levels) > 1:
        raise ConfigError(f"both words and frames have labels for {task!r}", "Rename one of them.")
    if len(own) == 1:
        cause = f"every label for {task!r} in the training data is {own[0][1]!r}"
        raise ConfigError(cause, "Check the number of its column, which counts from 0.")
    return levels.pop(), [label for _, label in own]


def _are_bio_tags(classes: list[str]) -> bool:
    has_starts = all(f"B{tag[1:]}" in classes for tag in classes if tag.startswith("I-"))
    return OUTSIDE in classes and has_starts and all(map(is_tag, classes))
