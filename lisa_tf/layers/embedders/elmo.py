"""ELMo (Peters et al. 2018) as Keras layers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.words import Characters, characters
from lisa_tf.keras_base import Layer, register
from lisa_tf.layers.basic import Linear
from lisa_tf.layers.embedders.contextual import Contextual, ScalarMix
from lisa_tf.layers.embedders.elmo_characters import CharacterEncoder, ElmoOptions

State = tuple[tf.Tensor, tf.Tensor]


@register
class Elmo(Contextual):
    """The frozen language model and a learned mix of its layers. `lisa_tf.pretrained` loads one.

    Every sentence starts from a zero state, so its vectors do not depend on what came before.
    """

    def __init__(self, options: ElmoOptions, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.options = options
        self.featurize = partial(characters, options.characters)
        self.characters = CharacterEncoder(options)
        self.forward = [_ProjectedLstm(options) for _ in range(options.layers)]
        self.backward = [_ProjectedLstm(options) for _ in range(options.layers)]
        for layer in (self.characters, *self.forward, *self.backward):
            layer.trainable = False
        self.mix = ScalarMix(options.layers + 1)

    @property
    def width(self) -> int:
        return 2 * self.options.projection

    def all_layers(self, features: Characters) -> tf.Tensor:
        return self.run_from(features, None)[0]

    def continue_from(
        self, words: tf.Tensor, lengths: tf.Tensor, states: Sequence[State] | None = None
    ) -> tuple[tf.Tensor, list[State]]:
        """Returns `layers_of` and the LSTMs' last states.

        The reference implementation starts each row of a batch from that row's last states in
        the batch before. Pass them as `states` to do the same.
        """
        return self.run_from(self.featurize(words, lengths), states)

    def run_from(
        self, features: Characters, states: Sequence[State] | None
    ) -> tuple[tf.Tensor, list[State]]:
        """Returns `all_layers` and the LSTMs' last states, given their first or else zeros."""
        codes, rows, lengths = features
        tokens = tf.gather(self.characters.encode(codes), rows)
        directions = []
        last_states: list[State] = []
        for lstms in (self.forward, self.backward):

            def orient(values: tf.Tensor, is_forward: bool = lstms is self.forward) -> tf.Tensor:
                return values if is_forward else tf.reverse_sequence(values, lengths, 1, 0)

            layers = [orient(tokens)]
            for depth, lstm in enumerate(lstms):
                start = states[len(last_states)] if states else None
                outputs, state = lstm.run(layers[-1], lengths, start)
                skips = depth > 0 and self.options.skip_connections
                layers.append(outputs + layers[-1] if skips else outputs)
                last_states.append(state)
            directions.append(orient(tf.stack(layers, 2)))
        return tf.concat(directions, -1)[:, 1:-1], last_states


class _ProjectedLstm(Layer):
    def __init__(self, options: ElmoOptions, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.options = options
        self.from_input = Linear(4 * options.cell)
        self.from_state = Linear(4 * options.cell, use_bias=False)
        self.projection = Linear(options.projection, use_bias=False)
        self.from_input.build((options.projection,))
        self.from_state.build((options.projection,))
        self.projection.build((options.cell,))
        self.built = True

    def run(
        self, inputs: tf.Tensor, lengths: tf.Tensor, start: State | None
    ) -> tuple[tf.Tensor, State]:
        options, batch = self.options, tf.shape(inputs)[0]
        kernels = self.from_state.kernel, self.projection.kernel
        recurrent, projection = (tf.cast(kernel.value, inputs.dtype) for kernel in kernels)
        drives = self.from_input(tf.transpose(inputs, [1, 0, 2]))

        def step(time: tf.Tensor, state: State, outputs: tf.TensorArray) -> Any:
            gate, news, forget, output = tf.split(drives[time] + state[1] @ recurrent, 4, 1)
            cell = tf.sigmoid(forget + 1) * state[0] + tf.sigmoid(gate) * tf.tanh(news)
            cell = _clip(cell, options.cell_clip)
            hidden = _clip(
                (tf.sigmoid(output) * tf.tanh(cell)) @ projection, options.projection_clip
            )
            is_word = (time < lengths)[:, None]
            new_state = tuple(
                tf.ensure_shape(tf.where(is_word, new, old), old.shape)
                for new, old in zip((cell, hidden), state, strict=True)
            )
            return time + 1, new_state, outputs.write(time, hidden)

        sizes = options.cell, options.projection
        start = start or tuple(tf.zeros([batch, size], inputs.dtype) for size in sizes)
        steps = tf.shape(drives)[0]
        loop = (0, tuple(start), tf.TensorArray(inputs.dtype, steps))
        _, state, outputs = tf.while_loop(lambda time, *_: time < steps, step, loop)
        outputs = tf.ensure_shape(outputs.stack(), [None, None, options.projection])
        return tf.transpose(outputs, [1, 0, 2]), state


def _clip(values: tf.Tensor, limit: float | None) -> tf.Tensor:
    return tf.clip_by_value(values, -limit, limit) if limit else values
