"""SavedModels for TF Serving."""

from lisa_tf.export.saved_model import export_model

__all__ = ["export_model"]
