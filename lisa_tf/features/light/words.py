"""Features of words: from the strings of a batch to the integers that a network reads.

Each class is made from its entry in a model's description, and returns arrays by name.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import tokenizers

from lisa_tf.features.light.fingerprint import fingerprint64
from lisa_tf.features.light.re2 import compile_re2
from lisa_tf.features.light.word_cache import remembered
from lisa_tf.features.rules.pieces import MAX_CHARACTERS, MAX_PIECES, capacity_and_stride
from lisa_tf.features.rules.spelling import AFFIXES, SHAPES

Sentences = Sequence[Sequence[str]]
Arrays = dict[str, np.ndarray]


def of_each_word(function: Callable[[str], Any], words: Sentences, mask: np.ndarray) -> np.ndarray:
    """Returns int64 `[batch, tokens, ...]`, with -1 at padding."""
    values = np.array(list(map(function, chain.from_iterable(words))), np.int64)
    padded = np.full(mask.shape + values.shape[1:], -1)
    padded[mask] = values
    return padded


class Lookup:
    """A `Vocabulary`: `ids` `[batch, tokens]`, with -1 for unknown words."""

    def __init__(self, entries: Sequence[str], lowercase: bool = False) -> None:
        self._fold: Callable[[str], str] = str.lower if lowercase else str
        # Of equal entries, the first is found.
        numbers = range(len(entries) - 1, -1, -1)
        self._ids = dict(zip(map(self._fold, reversed(entries)), numbers, strict=True))

    def id_of(self, word: str) -> int:
        """Returns one word's id."""
        return self._ids.get(self._fold(word), -1)

    def __call__(self, words: Sentences, mask: np.ndarray) -> Arrays:
        return {"ids": of_each_word(self.id_of, words, mask)}


class Spellings:
    """For `Spelling`: `ids` `[batch, tokens, 5]`, the hashes of a word's shape and affixes."""

    def __init__(self, buckets: int) -> None:
        self._buckets = buckets
        self._shapes = [(compile_re2(pattern), symbol) for pattern, symbol in SHAPES]
        self._affixes = list(map(compile_re2, AFFIXES))
        self._remembered = remembered(self._hash)

    def __call__(self, words: Sentences, mask: np.ndarray) -> Arrays:
        return {"ids": of_each_word(self._remembered, words, mask)}

    def _hash(self, word: str) -> tuple[int, ...]:
        shape, lowercase = word, word.lower()
        for pattern, symbol in self._shapes:
            shape = pattern.sub(symbol, shape)
        matches = (pattern.match(lowercase) for pattern in self._affixes)
        texts = [shape, *(match[1] if match else lowercase for match in matches)]
        return tuple(fingerprint64(f"{n}:{text}") % self._buckets for n, text in enumerate(texts))


class Pieces:
    """For `Transformer`: the pieces of all windows, end to end, and how to lay them out.

    Args:
        tokenizer: The JSON of a tokenizer from the `tokenizers` library.
        start: The id that opens a window.
        end: The id that closes it.
        unknown: The id for a word that has no other pieces.
        size: The most pieces in a window; `Windows` says how a longer sentence is cut.

    Returns:
        ids, positions: `[pieces]`.
        grid: `[windows, longest]`: which of the pieces stands at each place, for attention.
        mask: Likewise: 1 where one does.
        places: `[pieces]`: where each stands in the flattened grid.
        firsts: `[words]`: which of the pieces starts each word.
        words: `[batch, tokens]`: which of those words stands at each place of the batch.
    """

    def __init__(self, tokenizer: str, start: int, end: int, unknown: int, size: int) -> None:
        self._tokenizer = tokenizers.Tokenizer.from_str(tokenizer)
        self._start, self._end, self._unknown = start, end, unknown
        self._capacity, self._stride = capacity_and_stride(size)
        self._remembered = remembered(self.split)

    def split(self, word: str) -> tuple[int, ...]:
        """Returns the ids of a word's pieces."""
        ids = self._tokenizer.encode(word[:MAX_CHARACTERS], add_special_tokens=False).ids
        return tuple(ids[:MAX_PIECES] or [self._unknown])

    def __call__(self, words: Sentences, mask: np.ndarray) -> Arrays:
        capacity, stride = self._capacity, self._stride
        ids: list[int] = []
        sizes, firsts = [], []
        for sentence in words:
            split = list(map(self._remembered, sentence))
            pieces = list(chain.from_iterable(split))
            overflow = max(len(pieces) - capacity, 0)
            starts = [*range(0, overflow, stride), overflow]
            size = min(len(pieces), capacity) + 2
            # A word is read in the window whose middle is nearest to it.
            offsets = np.cumsum([0, *map(len, split[:-1])])
            nearest = np.minimum(
                np.maximum(offsets - capacity // 2 + stride // 2, 0) // stride, len(starts) - 1
            )
            firsts.append(len(ids) + nearest * size + offsets - np.take(starts, nearest) + 1)
            for start in starts:
                ids += [self._start, *pieces[start : start + capacity], self._end]
                sizes.append(size)
        is_piece = np.arange(max(sizes)) < np.array(sizes)[:, None]
        return {
            "ids": np.array(ids),
            "positions": np.nonzero(is_piece)[1],
            "grid": _numbered(is_piece),
            "mask": is_piece.astype(np.int32),
            "places": np.flatnonzero(is_piece),
            "firsts": np.concatenate(firsts),
            "words": _numbered(mask),
        }


def _numbered(mask: np.ndarray) -> np.ndarray:
    """Numbers the true places from 0, row by row. Padding repeats the number before it."""
    return np.cumsum(mask).reshape(mask.shape) - 1
