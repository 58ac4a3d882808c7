import numpy as np
import pytest
import tensorflow as tf
import tiny_models

from lisa_tf.layers import Lstm

MASK = np.array([[1, 1, 1, 1], [1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]], bool)


def by_the_equations(lstm, inputs, keep):
    """One sequence and one step at a time, in operations that TensorFlow differentiates itself."""
    size, rows = lstm.units, []
    for sequence, present in zip(inputs, MASK, strict=True):
        h = c = tf.zeros([size])
        outputs = [h] * len(present)
        for time in np.flatnonzero(present)[:: -1 if lstm.backward else 1]:
            own = tf.linalg.matvec(lstm.kernel, sequence[time], True) + lstm.bias
            past = tf.linalg.matvec(lstm.recurrent_kernel, h, True)
            a = tf.reshape(own[: len(past)] + past, [-1, size])
            c = tf.sigmoid(a[1] + 1) * c + tf.sigmoid(a[0]) * tf.tanh(a[3])
            h = tf.sigmoid(a[2]) * tf.tanh(c)
            if lstm.highway:
                h = tf.sigmoid(a[4]) * h + (1 - tf.sigmoid(a[4])) * own[-size:]
            outputs[time] = h = keep * h
        rows.append(tf.stack(outputs))
    return tf.stack(rows)


@pytest.mark.parametrize("highway", [True, False])
@pytest.mark.parametrize("backward", [True, False])
def test_outputs_and_gradients_equal_the_equations_whatever_the_padding(highway, backward):
    """Training has a hand-written gradient, and inference TensorFlow's own."""
    inputs, above = tf.random.normal([4, 4, 5]), tf.random.normal([4, 4, 3])
    lstm = Lstm(3, backward, highway, dropout=0.1)
    lstm.build(inputs.shape)
    tiny_models.shaken(lstm)
    lstm.drop._draw_mask = lambda *_: 0.9

    def with_gradients(function, inputs):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            outputs = function(inputs)
        return [outputs, *tape.gradient(outputs, [inputs, *lstm.weights], above)]

    expected = with_gradients(lambda x: by_the_equations(lstm, x, 0.9), inputs)
    compiled = tf.function(
        lambda x: [
            *with_gradients(lambda x: lstm(x, mask=tf.constant(MASK), training=True), x),
            *with_gradients(lambda x: lstm(x, mask=tf.constant(MASK)), x),
        ],
        input_signature=[tf.TensorSpec([None, None, 5])],
    )
    for found, wanted in zip(compiled(inputs), 2 * expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-5)


def test_one_dropout_mask_serves_a_whole_sequence():
    is_dropped = Lstm(32, dropout=0.5)(tf.random.normal([3, 6, 4]), training=True).numpy() == 0
    assert (is_dropped == is_dropped[:, :1]).all()
    assert len(np.unique(is_dropped[:, 0], axis=0)) == 3


def test_each_gates_matrix_starts_orthonormal():
    lstm = Lstm(4)
    lstm.build((None, None, 6))
    blocks = np.split(lstm.kernel.numpy(), 6, 1) + np.split(lstm.recurrent_kernel.numpy(), 5, 1)
    np.testing.assert_allclose([block.T @ block for block in blocks], [np.eye(4)] * 11, atol=1e-5)
    assert not np.allclose(blocks[0], blocks[1])
