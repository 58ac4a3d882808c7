"""Keeps the output of frozen inputs on disk, so that each sentence is computed once.

An entry is a folder named by a hash of the weights and the sentences, so a stale one is never
found. It is written atomically, and its checksum is verified whenever it is opened.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import tensorflow as tf
from filelock import FileLock

from lisa_tf.checksums import verify_checksums, write_checksums
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import ModelError
from lisa_tf.features.batch import Batch, make_batch
from lisa_tf.features.batching import Batching
from lisa_tf.files import StrPath, atomic_directory, remove_partial_directories
from lisa_tf.layers.embedders.contextual import Contextual
from lisa_tf.progress import progress_bar

logger = logging.getLogger(__name__)

_VERSION = 1
_LAYERS = "layers.float32"
_BATCHING = Batching(tokens=1000)


class FrozenCache:
    """The layers of each of `parts` for each of `sentences`, memory-mapped from `directory`.

    Args:
        repair: The model's `repair`, which its inputs' words go through.
    """

    def __init__(
        self,
        parts: Sequence[Contextual],
        sentences: Iterable[Sentence],
        directory: StrPath,
        repair: Callable[[tf.Tensor], tf.Tensor] = tf.identity,
    ) -> None:
        # Sorted by length, the sentences are computed with little padding and written in order.
        ordered = sorted({s.words for s in sentences}, key=lambda words: (len(words), words))
        self._starts = dict(zip(ordered, np.cumsum([0, *map(len, ordered)]).tolist(), strict=False))
        distinct = list({word for words in ordered for word in words})
        repairs = dict(zip(distinct, repair(tf.constant(distinct, tf.string)).numpy(), strict=True))
        repaired = [tuple(repairs[word].decode() for word in words) for words in ordered]
        self._arrays = [_open(part, repaired, Path(directory)) for part in parts]
        self.specs = tuple(tf.TensorSpec([None, None, *a.shape[1:]]) for a in self._arrays)

    def fill(self, batch: Batch) -> Batch:
        """Returns `batch` with its `cached` layers."""
        cached = tuple(np.zeros(batch.words.shape + a.shape[1:], np.float32) for a in self._arrays)
        for row, length in enumerate(batch.lengths):
            start = self._starts[tuple(batch.words[row, :length])] if length else 0
            for target, array in zip(cached, self._arrays, strict=True):
                target[row, :length] = array[start : start + length]
        return batch._replace(cached=cached)


def _open(part: Contextual, sentences: Sequence[tuple[str, ...]], directory: Path) -> np.ndarray:
    key = hashlib.sha256(f"{_VERSION} {part.fingerprint()}".encode())
    for words in sentences:
        key.update(json.dumps(words).encode())
    home = directory / key.hexdigest()[:32]
    shape = (sum(map(len, sentences)), part.depth, part.width)
    home.mkdir(parents=True, exist_ok=True)
    entry = home / "entry"
    with FileLock(home / "lock"):
        remove_partial_directories(home)
        if not _is_sound(entry):
            logger.info("Caching %.2f GB of frozen layers in %s.", np.prod(shape) * 4e-9, home)
            with atomic_directory(entry) as partial:
                _compute(part, sentences, partial / _LAYERS)
                write_checksums(partial)
    return np.memmap(entry / _LAYERS, "<f4", "r", shape=shape)


def _is_sound(entry: Path) -> bool:
    try:
        verify_checksums(entry)
    except ModelError:
        return False
    return (entry / _LAYERS).is_file()


def _compute(part: Contextual, all_words: Sequence[tuple[str, ...]], path: Path) -> None:
    signature = [tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None], tf.int32)]
    compute = tf.function(part.layers_of, input_signature=signature, autograph=False)
    sentences = [Sentence(words) for words in all_words]
    with path.open("wb") as file, progress_bar("cache", len(sentences), "sentence") as bar:
        for group in _BATCHING.group(sentences, range(len(sentences))):
            batch = make_batch([sentences[index] for index in group])
            layers = compute(batch.words, batch.lengths).numpy().astype("<f4")
            for row, length in zip(layers, batch.lengths, strict=True):
                file.write(row[:length].tobytes())
            bar.update(len(group))
