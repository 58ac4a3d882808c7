"""A linear-chain conditional random field, and its loss."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from lisa_tf.decoding.graph.chain import viterbi
from lisa_tf.keras_base import register
from lisa_tf.layers.viterbi import Viterbi
from lisa_tf.ops import mask_or_all

# No score counts as further below the best than this, so that exp() cannot underflow in float64.
_WIDEST_GAP = 200.0


@register
class Crf(Viterbi):
    """`Viterbi` with learned scores for transitions and for first and last tags.

    It takes the same arguments; `transitions` gives the values to start from.

    Returns:
        The best tags, and the lattice to train on with `CrfLoss`. The lattice packs all scores
        into one tensor, `[batch, tags + 2 + tokens, tags]`, so that the loss needs no reference to
        the layer. Its rows are the transitions, the scores of first and of last tags, and then
        the tokens' scores, which are -inf where masked.
    """

    def build(self, scores_shape: Any) -> None:
        super().build(scores_shape)
        size = len(self.allowed)
        self.pair_scores, self.first_scores, self.last_scores = (
            self.add_weight(shape, "zeros", autocast=False, name=name)
            for name, shape in (("pairs", (size, size)), ("first", (size,)), ("last", (size,)))
        )

    def potentials(self) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        pairs, first, last = super().potentials()
        return pairs + self.pair_scores, first + self.first_scores, last + self.last_scores

    def call(self, scores: tf.Tensor, mask: tf.Tensor | None = None) -> Any:
        mask = mask_or_all(mask, scores)
        pairs, first, last = self.potentials()
        header = tf.concat([pairs, first[None], last[None]], 0)
        rows = tf.where(mask[..., None], tf.cast(scores, tf.float32), -np.inf)
        lattice = tf.concat([tf.tile(header[None], [tf.shape(scores)[0], 1, 1]), rows], 1)
        return viterbi(scores, mask, pairs, first, last), lattice

    def compute_output_spec(self, scores: Any, mask: Any = None) -> Any:
        lattice = keras.KerasTensor((scores.shape[0], None, scores.shape[2]), "float32")
        return super().compute_output_spec(scores), lattice

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        return previous_mask, None


@register
class CrfLoss(keras.losses.Loss):
    """The negative log-likelihood of each sequence of `[batch, tokens]` tags, given a lattice.

    Tags at masked positions are ignored. A sequence that is not allowed has an infinite loss.
    """

    def __init__(self, name: str = "crf_loss", **kwargs: Any) -> None:
        super().__init__(name=name, **kwargs)

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        size = y_pred.shape[-1]
        header, rows = y_pred[0, : size + 2], y_pred[:, size + 2 :]
        mask = tf.reduce_any(rows != -np.inf, -1)
        scores = tf.where(mask[..., None], rows, 0.0)
        potentials = header[:size], header[size], header[size + 1]
        return crf_loss(scores, tf.cast(y_true, tf.int32), mask, *potentials)


def crf_loss(
    scores: tf.Tensor,
    tags: tf.Tensor,
    mask: tf.Tensor,
    transitions: tf.Tensor,
    first: tf.Tensor,
    last: tf.Tensor,
) -> tf.Tensor:
    """Returns `[batch]` negative log-likelihoods; 0 for a sequence that is masked throughout."""
    # An extra tag stands for the start and the end: its row is `first`, and its column `last`.
    edges = tf.concat(
        [tf.concat([transitions, last[:, None]], 1), tf.pad(first, [[0, 1]])[None]], 0
    )
    # A gold path's probability may underflow in float32, which would lose its gradient.
    edges, scores = tf.cast(edges, tf.float64), tf.cast(scores, tf.float64)
    scores -= tf.stop_gradient(tf.reduce_max(scores, -1, keepdims=True))
    scores += tf.stop_gradient(tf.maximum(scores, -_WIDEST_GAP) - scores)
    losses = _log_partition(scores, mask, edges) - _path_score(scores, tags, mask, edges)
    return tf.cast(losses, tf.float32)


def _path_score(scores: tf.Tensor, tags: tf.Tensor, mask: tf.Tensor, edges: tf.Tensor) -> tf.Tensor:
    edge = scores.shape[-1]
    emitted = tf.gather(scores, tf.where(mask, tags, 0), batch_dims=2)
    present_first = tf.argsort(tf.cast(~mask, tf.int32), stable=True)
    path = tf.gather(tf.where(mask, tags, edge), present_first, batch_dims=1)
    path = tf.pad(path, [[0, 0], [1, 1]], constant_values=edge)
    moves = tf.gather_nd(edges, tf.stack([path[:, :-1], path[:, 1:]], -1))
    return tf.reduce_sum(emitted * tf.cast(mask, tf.float64), 1) + tf.reduce_sum(moves, 1)


def _log_partition(scores: tf.Tensor, mask: tf.Tensor, edges: tf.Tensor) -> tf.Tensor:
    """The forward algorithm on rescaled probabilities, so that a step is one matrix product."""
    size = scores.shape[-1]
    weights = tf.exp(edges)
    emissions = tf.pad(tf.exp(tf.transpose(scores, [1, 0, 2])), [[0, 0], [0, 0], [0, 1]])

    def forward(state: tuple[tf.Tensor, ...], step: tuple[tf.Tensor, ...]) -> Any:
        (shares, log_total), (emission, is_present) = state, step
        extended = tf.where(is_present[:, None], (shares @ weights) * emission, shares)
        total = tf.stop_gradient(tf.reduce_sum(extended, 1))
        return tf.ensure_shape(extended / total[:, None], shares.shape), log_total + tf.math.log(
            total
        )

    start = tf.one_hot(tf.fill(tf.shape(mask)[:1], size), size + 1, dtype=tf.float64)
    shares, log_total = tf.foldl(forward, (emissions, tf.transpose(mask)), (start, 0 * start[:, 0]))
    return log_total + tf.math.log(tf.linalg.matvec(shares, weights[:, size]))
