"""Hand-written ONNX for a transformer's layers, which are most of the work of labelling."""

import numpy as np
import tensorflow as tf

from lisa_tf.export.onnx.tracing import Tracer, replaces
from lisa_tf.export.onnx.values import Stage, op
from lisa_tf.layers import SelfAttention, Transformer
from lisa_tf.ops import NEVER, project


@replaces(Transformer.run_layers)
def _transformer(t: Tracer, layer: Transformer, number: str, training: bool) -> list[tf.Tensor]:
    """Runs the same layers with no padding outside attention.

    `Pieces`, whose `number` it gets, describes the inputs.
    """
    ids, positions, places, firsts = (
        t.input(Stage.WORDS, f"{number}.{name}", [None])
        for name in ("ids", "positions", "places", "firsts")
    )
    grid, of_words = (t.input(Stage.WORDS, f"{number}.{n}", [None] * 2) for n in ("grid", "words"))
    mask = t.tensor(t.input_value(Stage.WORDS, f"{number}.mask", np.int32).cast(), [None] * 2)
    *blocks, last = layer.blocks
    windows = _Windows(t, grid, mask, last.attention.num_heads)
    every_piece = windows.outputs_at(places)

    # [pieces, width]: all windows end to end.
    rows = layer.norm(layer.pieces(ids) + layer.positions(positions))
    states = [tf.gather(rows, firsts)]
    for block in blocks:
        mixed = windows.attend(block.attention, rows, every_piece)
        rows = block.after_attention(rows, mixed, False)
        states.append(tf.gather(rows, firsts))
    # Only each word's first piece is read, so the last layer drops the others after attending.
    mixed = windows.attend(last.attention, rows, tf.gather(every_piece, firsts))
    states.append(last.after_attention(states[-1], mixed, False))
    return [tf.gather(own, of_words) for own in states]


class _Windows:
    """Attention within the windows of a batch, whose layout all layers share.

    One gather both pads the pieces and sorts them by head, and one more undoes that. On sentences,
    this takes about half the time of padding for ONNX Runtime's `MultiHeadAttention`.

    Args:
        grid, mask: `[windows, longest]`, as `Pieces` makes them.
    """

    def __init__(self, t: Tracer, grid: tf.Tensor, mask: tf.Tensor, heads: int) -> None:
        self._tracer = t
        self._heads = heads
        # [windows, heads, longest]: indices into a projection seen as `[pieces * heads, size]`.
        self._by_head = grid[:, None] * heads + tf.range(heads)[:, None]
        # [windows, 1, from, to]. Broadcasting it over `from` in each layer would be much slower.
        penalty = (1 - mask) * NEVER
        self._penalty = tf.tile(penalty[:, None, None], [1, 1, tf.shape(grid)[1], 1])

    def outputs_at(self, places: tf.Tensor) -> tf.Tensor:
        """Returns `[places, heads]`: where the heads' outputs are, for places in the flat grid."""
        numbers = tf.reshape(tf.range(tf.size(self._by_head)), tf.shape(self._by_head))
        return tf.gather(tf.reshape(tf.transpose(numbers, [0, 2, 1]), [-1, self._heads]), places)

    def attend(self, attention: SelfAttention, rows: tf.Tensor, wanted: tf.Tensor) -> tf.Tensor:
        """Returns the heads' outputs side by side, for `wanted` rows of `outputs_at`."""
        t, size = self._tracer, attention.head_size
        # A key's bias adds the same to all of a query's logits, so it changes no weight.
        plain_keys = project(rows, attention.to_keys.kernel)
        queries, keys, values = (
            t.value(projected).reshape(-1, size).take(t.value(self._by_head))
            for projected in (attention.to_queries(rows), plain_keys, attention.to_values(rows))
        )
        logits = op("FusedMatMul", queries, keys, transB=1, alpha=size**-0.5)
        mixed = op("Softmax", logits + t.value(self._penalty)) @ values
        mixed = mixed.reshape(-1, size).take(t.value(wanted))
        return t.tensor(mixed.reshape(0, -1), [None, self._heads * size])
