"""Finds and reads what training saves, without TensorFlow."""
