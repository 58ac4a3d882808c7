"""TensorFlow's operations against their ONNX versions, beyond those that our own models use."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from lisa_tf.export.onnx.graphs import write_stages
from lisa_tf.export.onnx.tracing import trace
from lisa_tf.export.onnx.values import Stage
from lisa_tf.labeler.backends.onnx_session import Network

UNARY = (tf.abs, tf.math.ceil, tf.nn.elu, tf.floor, tf.nn.relu6, tf.nn.selu, tf.sign, tf.nn.silu)
UNARY += (tf.nn.softplus, tf.nn.softsign, tf.nn.log_softmax, tf.math.is_nan, tf.square)
# `x` is float [3, 4, 5], and `n` is int [3, 4], from -3 to 4.
CASES = {
    "unary": lambda x, n: tf.stack([tf.cast(function(x), tf.float32) for function in UNARY]),
    "integers": lambda x, n: tf.stack([n // 2, n % 3, n // -2, -n, tf.clip_by_value(n, 0, 2)]),
    "division": lambda x, n: tf.math.divide_no_nan(x[..., 0], tf.cast(n, tf.float32)),
    "logic": lambda x, n: tf.where(n > 0, n != 2, ~(n <= -2)) | tf.reduce_all(n > -3, 0),
    "reductions": lambda x, n: tf.reduce_prod(x, [0, -1]) + tf.reduce_mean(x) + tf.reduce_min(x),
    "sums": lambda x, n: tf.cumsum(n, 1, exclusive=True, reverse=True) + tf.size(x),
    "subscripts": lambda x, n: x[1:, None, ::-1, ..., -1, None][:, :, 3:0:-2],
    "computed subscripts": lambda x, n: x[..., tf.shape(n)[0], 1 : tf.shape(n)[1]],
    "slices": lambda x, n: tf.reverse(tf.slice(x, [1, 0, 2], [-1, 2, 2]), [0, 2]),
    "splits": lambda x, n: tf.split(x, [1, -1], -1)[1][..., :2] + tf.split(x, 2, 1)[1][:, :1, :2],
    "padding": lambda x, n: tf.pad(tf.tile(n, [1, 2]), [[0, 1], [2, 0]], constant_values=7),
    "one-hot": lambda x, n: tf.one_hot(n, 3, 0.9, 0.1) + tf.one_hot(n, 3),
    "identity": lambda x, n: tf.eye(tf.shape(n)[1], batch_shape=tf.shape(n)[:1]) @ x,
    "gathers": lambda x, n: tf.gather(x, tf.abs(n) % 4, batch_dims=1) + tf.gather(x, [2], axis=-1),
    "scatter": lambda x, n: tf.scatter_nd(tf.abs(n)[..., None], x, [5, 5]),
    "scatter into": lambda x, n: tf.tensor_scatter_nd_add(x, tf.where(n > 0), x[n > 0]),
    "segments": lambda x, n: tf.math.unsorted_segment_sum(x, n, 5),
    "products": lambda x, n: tf.einsum("bij,bjk->bik", x, tf.matmul(x, x, transpose_a=True)),
}


@pytest.mark.parametrize("name", CASES)
def test_it_gives_what_tensorflow_does(name):
    def run(t):
        x = t.input(Stage.WORDS, "x", [None, None, 5], tf.float32)
        return {"y": CASES[name](x, t.input(Stage.WORDS, "n", [None, None]))}

    graph, _ = write_stages(trace(run, keras.Layer(), {}))["words"]
    x, n = np.random.normal(0, 3, (3, 4, 5)).astype(np.float32), np.random.randint(-3, 5, (3, 4))
    found = Network(graph, {})({"x": x, "n": n})["y"]
    expected = CASES[name](tf.constant(x), tf.constant(n, tf.int32)).numpy()
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4)
