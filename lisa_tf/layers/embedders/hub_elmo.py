"""ELMo as a TF-Hub module."""

import shutil
import tempfile
import warnings
from pathlib import Path
from typing import Any

import tensorflow as tf

from lisa_tf.errors import ModelError
from lisa_tf.files import StrPath, checksum
from lisa_tf.layers.base import register
from lisa_tf.layers.embedders.contextual import Contextual, ScalarMix

GOOGLE_ELMO = "https://tfhub.dev/google/elmo/3"
_OUTPUTS = ("word_emb", "lstm_outputs1", "lstm_outputs2")
_CURE = "Unpack the module elsewhere, and pass the folder with its saved_model.pb: --elmo DIR."


@register
class HubElmo(Contextual):
    """A frozen ELMo module, and a learned mix of its three layers.

    A saved model or an export holds its own copy of the module.

    Args:
        handle: The module's URL or folder.
        units: The output's width. Leave it out: it is measured, and recorded so that a saved
            model can be rebuilt without reaching for `handle`.
    """

    has_assets = True

    def __init__(
        self, handle: StrPath = GOOGLE_ELMO, units: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.handle = str(handle)
        self.mix = ScalarMix(len(_OUTPUTS))
        self._module: _Module | None = None
        self.units = units or self._opened().width

    @property
    def width(self) -> int:
        return self.units

    def layers_of(self, words: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        layers = self._opened().run(words, lengths)
        return tf.ensure_shape(layers, [None, None, self.depth, self.width])

    def fingerprint(self) -> str:
        files = sorted(path for path in self._opened().folder.rglob("*") if path.is_file())
        return " ".join(map(checksum, files))

    def resources(self) -> list[Any]:
        return [self._opened().loaded]

    def save_assets(self, directory: StrPath) -> None:
        """Copies the module into a model that is being saved."""
        _copy_files(self._opened().folder, Path(directory))

    def load_assets(self, directory: StrPath) -> None:
        """Takes the module from a saved model, whose folder may be gone by the next save."""
        self._copy = tempfile.TemporaryDirectory(prefix="lisa_tf-elmo-")
        _copy_files(Path(directory), Path(self._copy.name))
        self._module = _Module(self._copy.name)

    def _opened(self) -> "_Module":
        if self._module is None:
            with tf.init_scope():
                self._module = _Module(self.handle)
        return self._module


class _Module:
    """Keeps the module out of Keras's tracking, and away from gradient tapes."""

    def __init__(self, handle: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            import tensorflow_hub as hub  # It is slow to import, and few models need it.
        try:
            self.folder = Path(hub.resolve(handle))
            self.loaded = hub.load(str(self.folder))
        except Exception as error:  # Its resolvers and TensorFlow's loader share no narrower one.
            cause = f"cannot get the ELMo module {handle} ({str(error).strip().splitlines()[0]})"
            raise ModelError(cause, _CURE) from error
        signature = self.loaded.signatures.get("tokens")
        if signature is None or not set(_OUTPUTS) <= signature.structured_outputs.keys():
            cause = f"the module is not ELMo: it has no signature `tokens` giving {_OUTPUTS}"
            raise ModelError(cause, f"Pass a module like {GOOGLE_ELMO}.", handle)

        # A tape that meets the module's TensorFlow 1 loops crashes. Only a function of its own,
        # with gradients stopped inside it, hides them from an eager tape too.
        specs = [tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None], tf.int32)]

        @tf.function(input_signature=specs, autograph=False)
        def run(words: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
            words = tf.where(tf.sequence_mask(lengths, tf.shape(words)[1]), words, "")
            outputs = signature(tokens=words, sequence_len=tf.maximum(lengths, 1))
            tokens, *lstms = (tf.stop_gradient(outputs[name]) for name in _OUTPUTS)
            return tf.stack([tf.concat([tokens, tokens], -1), *lstms], 2)

        self.run = run
        self.width: int = run(tf.constant([["a"]]), tf.constant([1])).shape[-1]


def _copy_files(source: Path, target: Path) -> None:
    """Copies contents alone: a copy of a read-only folder could not be removed."""
    for path in source.rglob("*"):
        if path.is_file():
            (target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target / path.relative_to(source))
