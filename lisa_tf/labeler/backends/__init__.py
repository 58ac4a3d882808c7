"""The ways to run a model: ONNX Runtime, live Keras, a SavedModel, or a server."""
