"""Opens, runs and copies a TF-Hub ELMo. It takes strings, so it runs as `featurize`."""

import shutil
import tempfile
import warnings
from functools import cached_property
from pathlib import Path

import tensorflow as tf

from lisa_tf.checksums import checksum
from lisa_tf.errors import ModelError
from lisa_tf.features.graph.words import Frozen
from lisa_tf.files import StrPath

GOOGLE_ELMO = "https://tfhub.dev/google/elmo/3"
OUTPUTS = ("word_emb", "lstm_outputs1", "lstm_outputs2")
_CURE = "Unpack the module elsewhere, and pass the folder with its saved_model.pb: --elmo DIR."


class HubModule:
    """The module at a URL or in a folder, which is not opened until it is needed."""

    def __init__(self, handle: str) -> None:
        self._handle = handle

    @classmethod
    def from_copy_of(cls, directory: StrPath) -> "HubModule":
        """Opens a temporary copy of a saved model's module, since that folder may be deleted."""
        copy = tempfile.TemporaryDirectory(prefix="lisa_tf-elmo-")
        _copy_files(Path(directory), Path(copy.name))
        module = cls(copy.name)
        module.opened.temporary = copy
        return module

    def __call__(self, words: tf.Tensor, lengths: tf.Tensor) -> Frozen:
        layers = self.opened.run(words, lengths)
        return Frozen(tf.ensure_shape(layers, [None, None, len(OUTPUTS), self.opened.width]))

    @cached_property
    def opened(self) -> "_Module":
        """The loaded module."""
        with tf.init_scope():
            return _Module(self._handle)

    def fingerprint(self) -> str:
        """Returns the hashes of its files."""
        files = sorted(path for path in self.opened.folder.rglob("*") if path.is_file())
        return " ".join(map(checksum, files))

    def copy_to(self, directory: StrPath) -> None:
        """Writes its files into `directory`."""
        _copy_files(self.opened.folder, Path(directory))


class _Module:
    """Keeps the module out of Keras's tracking, and away from gradient tapes."""

    temporary: tempfile.TemporaryDirectory[str] | None = None  # Deleted with this object.

    def __init__(self, handle: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            import tensorflow_hub as hub  # It is slow to import, and few models need it.
        try:
            self.folder = Path(hub.resolve(handle))
            self.loaded = hub.load(str(self.folder))
        except Exception as error:  # Hub and TensorFlow raise errors of many unrelated types.
            cause = f"cannot get the ELMo module {handle} ({str(error).strip().splitlines()[0]})"
            raise ModelError(cause, _CURE) from error
        signature = self.loaded.signatures.get("tokens")
        if signature is None or not set(OUTPUTS) <= signature.structured_outputs.keys():
            cause = f"the module is not ELMo: it has no signature `tokens` giving {OUTPUTS}"
            raise ModelError(cause, f"Pass a module like {GOOGLE_ELMO}.", handle)

        # A gradient tape crashes on the module's TensorFlow 1 loops. To hide them from an eager
        # tape too, the gradients must be stopped within a `tf.function`.
        specs = [tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None], tf.int32)]

        @tf.function(input_signature=specs, autograph=False)
        def run(words: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
            words = tf.where(tf.sequence_mask(lengths, tf.shape(words)[1]), words, "")
            outputs = signature(tokens=words, sequence_len=tf.maximum(lengths, 1))
            tokens, *lstms = (tf.stop_gradient(outputs[name]) for name in OUTPUTS)
            return tf.stack([tf.concat([tokens, tokens], -1), *lstms], 2)

        self.run = run
        self.width: int = run(tf.constant([["a"]]), tf.constant([1])).shape[-1]


def _copy_files(source: Path, target: Path) -> None:
    """Copies files without their permissions: a read-only copy could not be removed."""
    for path in source.rglob("*"):
        if path.is_file():
            (target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target / path.relative_to(source))
