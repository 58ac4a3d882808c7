"""The papers' error analyses, for any systems' predictions. Nothing here imports TensorFlow."""
