"""Decoding with TensorFlow operations, for live models and the SavedModel."""
