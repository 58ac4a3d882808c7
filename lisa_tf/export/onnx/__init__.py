"""Makes a model's light form, by tracing its Keras network into ONNX graphs.

network.py      Traces a model, with the light runtime's features in place of its strings.
embedders.py    Those features, for each of our embedders; `splitters.py` has their tokenizers.
tracing.py      Walks a traced TensorFlow graph. It knows nothing of models.
operations.py   The ONNX version of each TensorFlow operation; `indexing.py` has more.
kernels.py      Hand-written ONNX for loops, and for what ONNX Runtime has a faster kernel for.
transformer.py  Likewise, for a transformer's layers.
values.py       ONNX expressions, which `graphs.py` splits into stages and writes.
checking.py     Runs the result against Keras.

tf2onnx would take minutes for a transformer, and cannot share a model's int8 weights or split a
graph where a tree must be searched for.
"""

from lisa_tf.export.onnx.packing import add_light_form

__all__ = ["add_light_form"]
