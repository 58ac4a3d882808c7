"""A folder of text that a teacher has labelled, which grows as more is asked for.

origin.json            The teacher and the text, as hashes.
ranked.txt.gz          On each line a genre and a sentence's words, the most useful first.
labelled/N.jsonl.gz    The teacher's labels for those lines, with their runners-up, in shards.

Each file appears whole or not at all, so work that is cut off loses one shard at most.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from lisa_tf.corpus import Sentence
from lisa_tf.corpus.formats.jsonl import from_result
from lisa_tf.corpus.formats.table import format_cell
from lisa_tf.corpus.results import to_result
from lisa_tf.corpus.sentence import RunnerUp
from lisa_tf.errors import ConfigError, CorpusError
from lisa_tf.files import (
    StrPath,
    atomic_text_file,
    read_json,
    read_lines,
    remove_partial_directories,
    write_atomically,
)
from lisa_tf.labeler import Labeler
from lisa_tf.progress import progress_bar

SHARD_WORDS = 25_000
_LOCK = ".lock"


class SilverFolder:
    """Ranks and labels what is still to do, and reads what is done."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self._origin = self.path / "origin.json"
        self._ranked = self.path / "ranked.txt.gz"
        self._labelled = self.path / "labelled"

    @contextmanager
    def claim(self, origin: Mapping[str, Any]) -> Iterator[None]:
        """Locks the folder, and refuses one that was filled from another teacher or text."""
        cure = "Choose another --save_dir or --silver_dir."
        if self.path.is_file() or (any(self.path.glob("[!.]*")) and not self._origin.exists()):
            raise ConfigError("this is not an empty folder", cure, self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / _LOCK):
            recorded = read_json(self._origin) if self._ranked.exists() else origin
            if other := [name for name in origin if recorded.get(name) != origin[name]]:
                cause = f"the labels here come from another {other[0]}"
                raise ConfigError(cause, cure, self.path)
            write_atomically(self._origin, json.dumps(origin, indent=1))
            self._labelled.mkdir(exist_ok=True)
            for folder in (self.path, self._labelled):
                remove_partial_directories(folder)
            yield

    def rank(self, ranking: Callable[[], Iterable[Sentence]]) -> None:
        """Saves the sentences that `ranking` returns, unless a ranking is saved already."""
        if self._ranked.exists():
            return
        with atomic_text_file(self._ranked) as file:
            sentence = None
            for sentence in ranking():
                file.write(" ".join(map(format_cell, [sentence.document, *sentence.words])) + "\n")
            if sentence is None:
                raise CorpusError("the text has no sentence to label", "Check --text.")

    def label(self, teacher: Callable[[], Labeler], words: int | None = None) -> None:
        """Labels the shards that hold the first `words`, or all, and that are not yet there."""
        sizes = [sum(map(len, shard)) for shard in self._shards(words)]
        done = [self._shard_path(number).exists() for number in range(len(sizes))]
        initial = sum(size for size, is_done in zip(sizes, done, strict=True) if is_done)
        with progress_bar("label", sum(sizes), "word", initial, not all(done)) as bar:
            for number, shard in enumerate(self._shards(words)):
                if not done[number]:
                    with atomic_text_file(self._shard_path(number)) as file:
                        file.writelines(map(_format_line, teacher().annotate(shard)))
                    bar.update(sizes[number])

    def read(self, words: int | None = None, probabilities: bool = False) -> Iterator[Sentence]:
        """Yields labelled sentences until they have `words` words, or all."""
        total = 0
        for path in map(self._shard_path, count()):
            if not path.exists():
                return
            for _, line in read_lines(path):
                fields = json.loads(line)
                sentence = from_result(fields)
                if probabilities:
                    sentence = replace(sentence, runners_up=_runners_up_in(fields, path))
                yield sentence
                total += len(sentence)
                if words and total >= words:
                    return

    def _shards(self, words: int | None) -> Iterator[list[Sentence]]:
        """Where a shard ends does not depend on `words`, so asking for more only adds shards."""
        shard: list[Sentence] = []
        size = total = 0
        for _, line in read_lines(self._ranked):
            genre, *tokens = line.split(" ")
            shard.append(Sentence(tuple(tokens), id=genre))
            size += len(tokens)
            if size >= SHARD_WORDS:
                yield shard
                shard, size, total = [], 0, total + size
                if words and total >= words:
                    return
        if shard:
            yield shard

    def _shard_path(self, number: int) -> Path:
        return self._labelled / f"{number:05}.jsonl.gz"


def _format_line(sentence: Sentence) -> str:
    return json.dumps({**to_result(sentence), "runners_up": sentence.runners_up}) + "\n"


def _runners_up_in(fields: Mapping[str, Any], path: Path) -> tuple[RunnerUp, ...]:
    if "runners_up" not in fields:
        cure = "Choose another --silver_dir, or leave out --probabilities."
        raise CorpusError("these labels were saved without probabilities", cure, path)
    return tuple(RunnerUp(*one) for one in fields["runners_up"])
