"""Gives a saved model its light form."""

from pathlib import Path

from lisa_tf.checksums import update_checksums
from lisa_tf.export.onnx.checking import IN_FLOAT32, IN_INT8, check_against_keras
from lisa_tf.export.onnx.network import make_light_form
from lisa_tf.models import load_model
from lisa_tf.storage.light_form import write_form
from lisa_tf.storage.saved import LIGHT, SCALE, read_arrays, read_manifest


def add_light_form(directory: Path) -> None:
    """Writes `light/` into the folder of a saved model, whose weights it then shares.

    Raises:
        ModelError: A part of the model has no light form, or the form disagrees with Keras. The
            folder is then unchanged.
    """
    model, arrays = load_model(directory), read_arrays(directory, read_manifest(directory))
    # The noise of 8-bit products could hide a small mistake, so it is first checked without them.
    form = make_light_form(model, arrays, int8_products=False)
    check_against_keras(form, directory, model, IN_FLOAT32)
    if any(name.endswith(SCALE) for name in arrays):
        form = make_light_form(model, arrays)
        check_against_keras(form, directory, model, IN_INT8)
    write_form(directory, form)
    update_checksums(directory, LIGHT)
