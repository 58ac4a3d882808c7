"""Features computed with TensorFlow operations, for training and the SavedModel."""
