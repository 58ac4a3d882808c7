"""The loop of an LSTM, with a hand-written gradient.

The automatic gradient would accumulate that of the recurrent matrix at every time step. Here it is
one large product after the loop. cuDNN's LSTM will not do: it has neither the highway nor the
recurrent dropout that He et al. use.
"""

from typing import Any

import tensorflow as tf


def recur(drives: tf.Tensor, kernel: tf.Tensor, keep: tf.Tensor, training: bool) -> tf.Tensor:
    """Runs an LSTM from a zero state, and returns `[steps, batch, units]`.

    Args:
        drives: `[steps, batch, blocks * units]`: the input, projected for the input, forget and
            output gates and for the new content. A highway adds two blocks: its gate, and the
            value that it carries.
        kernel: `[units, gates * units]`: the recurrent matrix, for all blocks but that value.
        keep: `[batch, units]`: the dropout mask of each output, which the next step reads.
        training: Use the hand-written gradient. A SavedModel cannot hold that, so otherwise
            TensorFlow's automatic one applies.
    """
    units = kernel.shape[0]
    gates = kernel.shape[1] // units
    is_highway = gates == 5

    def run(drives: tf.Tensor, kernel: tf.Tensor) -> Any:
        steps, zeros = tf.shape(drives)[0], tf.zeros_like(keep)

        def new_array() -> tf.TensorArray:
            return tf.TensorArray(drives.dtype, steps, infer_shape=False, clear_after_read=False)

        def forward(time: tf.Tensor, hidden: tf.Tensor, cell: tf.Tensor, *arrays: Any) -> Any:
            own = tf.split(tf.gather(drives, time), gates + is_highway, 1)
            sums = [a + b for a, b in zip(own, tf.split(hidden @ kernel, gates, 1), strict=False)]
            write, forget, show = map(tf.sigmoid, (sums[0], sums[1] + 1, sums[2]))
            content = tf.tanh(sums[3])
            new_cell = forget * cell + write * content
            squashed = tf.tanh(new_cell)
            output = show * squashed
            trace = [write, forget, show, content, cell, squashed]
            if is_highway:
                transform, change = tf.sigmoid(sums[4]), output - own[5]
                output = own[5] + transform * change
                trace += [transform, change]
            output *= keep
            values = [output, *trace] if training else [output]
            arrays = tuple(a.write(time, v) for a, v in zip(arrays, values, strict=True))
            return time + 1, *_like(keep, output, new_cell), *arrays

        # One array for the outputs, and in training one for each value that the gradient needs.
        count = 7 + 2 * is_highway if training else 1
        start = (0, zeros, zeros, *(new_array() for _ in range(count)))
        _, _, _, written, *traces = tf.while_loop(lambda time, *_: time < steps, forward, start)
        outputs = tf.ensure_shape(written.stack(), [*drives.shape[:2], units])

        def gradient(above: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            above = tf.convert_to_tensor(above)
            transposed = tf.transpose(kernel)

            def backward(
                time: tf.Tensor, to_hidden: tf.Tensor, to_cell: tf.Tensor, *arrays: Any
            ) -> Any:
                write, forget, show, content, cell, squashed, *highway = (
                    a.read(time) for a in traces
                )
                to_output = (tf.gather(above, time) + to_hidden) * keep
                to_gate, to_carried = [], []
                if highway:
                    transform, change = highway
                    to_gate = [_through_sigmoid(transform, to_output * change)]
                    transformed = to_output * transform
                    to_output, to_carried = transformed, [to_output - transformed]
                to_cell += _through_tanh(squashed, to_output * show)
                to_sums = tf.concat(
                    [
                        _through_sigmoid(write, to_cell * content),
                        _through_sigmoid(forget, to_cell * cell),
                        _through_sigmoid(show, to_output * squashed),
                        _through_tanh(content, to_cell * write),
                        *to_gate,
                    ],
                    1,
                )
                values = [to_sums, *to_carried]
                arrays = tuple(a.write(time, v) for a, v in zip(arrays, values, strict=True))
                return time - 1, *_like(keep, to_sums @ transposed, to_cell * forget), *arrays

            end = (steps - 1, zeros, zeros, *(new_array() for _ in range(1 + is_highway)))
            _, _, _, *arrays = tf.while_loop(lambda time, *_: time >= 0, backward, end)
            parts = [array.stack() for array in arrays]
            earlier = tf.reshape(outputs[:-1], [-1, units])
            to_kernel = tf.matmul(earlier, tf.reshape(parts[0][1:], [-1, gates * units]), True)
            return tf.ensure_shape(tf.concat(parts, 2), drives.shape), to_kernel

        return outputs, gradient

    kernel = tf.convert_to_tensor(kernel)
    return tf.custom_gradient(run)(drives, kernel) if training else run(drives, kernel)[0]


def _through_sigmoid(output: tf.Tensor, gradient: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.SigmoidGrad(y=output, dy=gradient)


def _through_tanh(output: tf.Tensor, gradient: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.TanhGrad(y=output, dy=gradient)


def _like(model: tf.Tensor, *tensors: tf.Tensor) -> tuple[tf.Tensor, ...]:
    """Gives loop variables back their static shapes."""
    for tensor in tensors:
        tensor.set_shape(model.shape)
    return tensors
