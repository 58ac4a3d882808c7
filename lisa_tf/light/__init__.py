"""Runs a packed model without TensorFlow: features in Python, ONNX Runtime, decoding in NumPy."""
