"""The bidirectional Tree-GRU."""

from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.paths import Forest
from lisa_tf.keras_base import register
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.ops import project, replaceable


@register
class TreeGru(SyntaxEncoder):
    """Runs a GRU over the relations from the leaves up and one from the roots down.

    The two states of each word are projected together, and are the same for every predicate.
    A step takes all the words of one depth in the whole batch.
    """

    def make_weights(self) -> None:
        # Upward, the blocks are: a reset gate and an update gate for each of the left and the
        # right children, the new content's gate, and then the content itself.
        self.up_input = self.linear(1, 6, use_bias=True)
        self.up_gates = self.linear(2, 5)
        self.up_content = self.linear(2)
        # Downward: a reset gate, the parent's gate, the content's gate, and then the content.
        # Left and right children have separate weights: the parent's state fills the first half
        # of the input for a left child, and the second half for a right one.
        self.down_input = self.linear(1, 4, use_bias=True)
        self.down_gates = self.linear(2, 3)
        self.down_content = self.linear(2)
        self.projection = self.linear(2)

    @replaceable
    def encode(self, forest: Forest, relations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        levels = _Levels(forest)
        vectors = self.relation_vectors(tf.gather(tf.reshape(relations, [-1]), levels.order))
        states = tf.concat([self._up(levels, vectors), self._down(levels, vectors)], 1)
        states = tf.gather_nd(self.projection(states), levels.ranks[..., None])
        return tf.gather(states, frames[:, 0])

    def _up(self, levels: "_Levels", vectors: tf.Tensor) -> tf.Tensor:
        drives = levels.split(self.up_input(vectors))
        gates, content = self.up_gates.kernel.value, self.up_content.kernel.value

        def step(depth: tf.Tensor, below: tf.Tensor) -> tf.Tensor:
            slots = 2 * levels.parents.read(depth + 1) + levels.sides.read(depth + 1)
            sums = tf.math.unsorted_segment_sum(below, slots, 2 * levels.sizes[depth])
            children = tf.reshape(sums, [-1, 2 * self.units])
            to_gates, to_content = tf.split(drives.read(depth), [5 * self.units, self.units], 1)
            widths = [2 * self.units, 2 * self.units, self.units]
            resets, updates, write = tf.split(tf.sigmoid(to_gates + children @ gates), widths, 1)
            new = write * tf.tanh(to_content + project(resets * children, content))
            return tf.add_n([new, *tf.split(updates * children, 2, 1)])

        return levels.sweep(step, tf.zeros([0, self.units], vectors.dtype), upward=True)

    def _down(self, levels: "_Levels", vectors: tf.Tensor) -> tf.Tensor:
        drives = levels.split(self.down_input(vectors))
        gates, content = self.down_gates.kernel.value, self.down_content.kernel.value

        def step(depth: tf.Tensor, above: tf.Tensor) -> tf.Tensor:
            parents = tf.gather_nd(
                tf.pad(above, [[1, 0], [0, 0]]), levels.parents.read(depth)[:, None] + 1
            )
            sides = tf.one_hot(levels.sides.read(depth), 2, dtype=above.dtype)[..., None]

            def by_side(states: tf.Tensor) -> tf.Tensor:
                return tf.reshape(sides * states[:, None], [-1, 2 * self.units])

            to_gates, to_content = tf.split(drives.read(depth), [3 * self.units, self.units], 1)
            reset, update, write = tf.split(tf.sigmoid(to_gates + by_side(parents) @ gates), 3, 1)
            return update * parents + write * tf.tanh(
                to_content + by_side(reset * parents) @ content
            )

        return levels.sweep(step, tf.zeros([0, self.units], vectors.dtype), upward=False)


class _Levels:
    """The words of a batch, sorted by depth and cut into levels; the last level is empty.

    Attributes:
        order: The words' flat positions, in that order.
        ranks: `[batch, tokens]`: each word's place in `order`.
        sizes: The number of words in each level.
        parents: For each level, its words' parents' places in the level above; -1 for none.
        sides: For each level, 0 for a left child and 1 for a right one.
    """

    def __init__(self, forest: Forest) -> None:
        depths = tf.reshape(forest.depths - 1, [-1])
        self.order = tf.argsort(depths, stable=True)
        self.ranks = tf.reshape(tf.math.invert_permutation(self.order), tf.shape(forest.depths))
        self._count = tf.shape(forest.lineages)[2]
        self.sizes = tf.math.unsorted_segment_sum(tf.ones_like(depths), depths, self._count + 1)
        places = self.ranks - tf.gather(tf.cumsum(self.sizes, exclusive=True), forest.depths - 1)
        parents = tf.minimum(forest.parents, forest.top - 1)
        # The words of a cycle get no parent here, since their depths do not differ by one.
        is_below = tf.gather(forest.depths, parents, batch_dims=1) == forest.depths - 1
        is_below &= forest.parents < forest.top
        parent_places = tf.where(is_below, tf.gather(places, parents, batch_dims=1), -1)
        sides = tf.cast(tf.range(forest.top) > forest.parents, tf.int32)
        self.parents, self.sides = (
            self.split(tf.gather(tf.reshape(values, [-1]), self.order))
            for values in (parent_places, sides)
        )

    def split(self, values: tf.Tensor) -> tf.TensorArray:
        """Cuts sorted values into levels."""
        return self._new_array(values).split(values, self.sizes)

    def sweep(self, step: Any, empty: tf.Tensor, upward: bool) -> tf.Tensor:
        """Calls `step(depth, previous)` for each level, and returns the sorted states."""

        def body(done: tf.Tensor, previous: tf.Tensor, states: tf.TensorArray) -> Any:
            depth = self._count - 1 - done if upward else done
            level = tf.ensure_shape(step(depth, previous), shape)
            return done + 1, level, states.write(depth, level)

        shape = tf.TensorShape([None, empty.shape[1]])
        start = (0, empty, self._new_array(empty).write(self._count, empty))
        invariants = (tf.TensorShape([]), shape, tf.TensorShape(None))
        _, _, states = tf.while_loop(lambda done, *_: done < self._count, body, start, invariants)
        return tf.ensure_shape(states.concat(), shape)

    def _new_array(self, like: tf.Tensor) -> tf.TensorArray:
        return tf.TensorArray(
            like.dtype,
            self._count + 1,
            infer_shape=False,
            clear_after_read=False,
            element_shape=[None, *like.shape[1:]],
        )
