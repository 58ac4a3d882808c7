"""Writes a trained model for deployment: as a SavedModel, or as ONNX for the light runtime."""

from lisa_tf.export.saved_model.writing import export_model

__all__ = ["export_model"]
