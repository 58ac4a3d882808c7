"""The folder that a job writes.

part-00007-KEY.parquet   The events of one shard. KEY is a hash of its input.
_errors.csv              The rows and files that could not be read, if there are any.
_SUCCESS                 Present once every shard is there.
_job.json                The inputs, model and settings that the folder belongs to.
_state/KEY.json          What could not be read in that shard.

Readers of Parquet ignore the names that start with "_". Each file appears whole or not at all, so
a shard is done if its file exists, and a crash loses only the shards that were under way.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lisa_tf.documents.finding import JOB_FILE
from lisa_tf.documents.libraries import needing_libraries
from lisa_tf.errors import CorpusError, LisaError
from lisa_tf.files import atomic_file, lock_folder, remove_partial_directories, write_atomically
from lisa_tf.views.event_writers import format_csv

ERRORS = "_errors.csv"

_SUCCESS, _STATE = "_SUCCESS", "_state"
_PART = re.compile(r"part-\d+-(?P<key>[0-9a-f]{16})\.\w+")


class Problem(NamedTuple):
    """A row or a file that could not be read.

    Attributes:
        may_pass: The system refused to read it, and so the next run tries again.
    """

    file: str
    line: int | None
    cause: str
    cure: str
    may_pass: bool = False

    @classmethod
    def of(cls, error: CorpusError) -> "Problem":
        """Returns the record of an error."""
        cause = error.__cause__
        may_pass = isinstance(cause, OSError) and cause.errno is not None
        return cls(str(error.path), error.line, error.cause, error.cure, may_pass)


@dataclass(frozen=True)
class JobFolder:
    """Its `path` is absolute, so that it means the same to every worker."""

    path: Path
    suffix: str

    @contextmanager
    def claim(self, settings: Mapping[str, Any]) -> Iterator[None]:
        """Becomes the only writer, and refuses a folder that holds another job's results."""
        record = self.path / JOB_FILE
        if self.path.is_file() or (not record.exists() and any(self.path.glob("[!.]*"))):
            raise LisaError("this is not an empty folder", "Choose another --output.", self.path)
        cure = "Wait for it to end, or choose another --output."
        with needing_libraries("writing a folder of shards"):
            lock = lock_folder(self.path, LisaError("another job is writing here", cure, self.path))
        with lock:
            if self._parts():
                self._check(settings, record)
            write_atomically(record, json.dumps(settings, indent=1))
            (self.path / _STATE).mkdir(exist_ok=True)
            for folder in (self.path, self.path / _STATE):
                remove_partial_directories(folder)
            yield

    def part(self, number: int, key: str) -> Path:
        """Returns the path of a shard's events."""
        return self.path / f"part-{number:05}-{key}.{self.suffix}"

    def arrange(self, keys: list[str]) -> set[int]:
        """Puts the shards that are still right in their places, and returns their numbers.

        The others are moved out of sight, where they stay until the job ends: if a disk was only
        missing for a while, a later run finds them again.
        """
        found, done = self._parts(), set()
        moves = []
        for number, key in enumerate(keys):
            if key in found and not any(problem.may_pass for problem in self._problems(key)):
                done.add(number)
                moves.append((found[key].pop(0), self.part(number, key)))
                if not found[key]:
                    del found[key]
        moves += [(path, self.path / _STATE / path.name) for path in chain(*found.values())]
        moves = [(old, new) for old, new in moves if old != new]
        if moves or len(done) < len(keys):
            (self.path / _SUCCESS).unlink(missing_ok=True)
        for old, new in moves:
            old.replace(new)
        return done

    def record(self, key: str, problems: list[Problem]) -> None:
        """Notes what a shard could not read. It must be called before the shard's file appears."""
        path = self.path / _STATE / f"{key}.json"
        if problems:
            write_atomically(path, json.dumps(problems))
        else:
            path.unlink(missing_ok=True)

    def finish(self, keys: list[str], problems: Iterable[Problem]) -> int:
        """Lists these problems and those of all shards, and returns how many there are."""
        if absent := [p for n, key in enumerate(keys) if not (p := self.part(n, key)).exists()]:
            cure = "Every worker must see the output folder under the same path."
            raise LisaError("a worker wrote this shard, but it is not here", cure, absent[0])
        wanted = {self.part(number, key) for number, key in enumerate(keys)}
        for path in set(chain(*self._parts().values())) - wanted:
            path.unlink()
        count = 0

        def rows() -> Iterator[dict[str, Any]]:
            nonlocal count
            for problem in chain(problems, *map(self._problems, keys)):
                count += 1
                yield problem._asdict()

        with atomic_file(self.path / ERRORS) as file:
            for line in format_csv(rows(), ("file", "line", "cause", "cure")):
                file.write(line.encode(errors="replace"))
        if not count:
            (self.path / ERRORS).unlink()
        (self.path / _SUCCESS).touch()
        return count

    def _parts(self) -> dict[str, list[Path]]:
        """Returns the files of events, in sight or not, by their keys."""
        found: dict[str, list[Path]] = {}
        for path in chain(sorted(self.path.glob("part-*")), self.path.glob(f"{_STATE}/part-*")):
            if match := _PART.fullmatch(path.name):
                found.setdefault(match["key"], []).append(path)
        return found

    def _problems(self, key: str) -> list[Problem]:
        path = self.path / _STATE / f"{key}.json"
        return [Problem(*row) for row in json.loads(path.read_bytes())] if path.exists() else []

    def _check(self, settings: Mapping[str, Any], record: Path) -> None:
        cure = "Repeat the first command, or choose another --output, or delete the folder."
        try:
            recorded = json.loads(record.read_bytes())
        except ValueError as error:
            raise LisaError("this file is damaged", "Delete the folder.", record) from error
        for name, value in json.loads(json.dumps(settings)).items():
            if recorded.get(name) != value:
                raise LisaError(f"the events here come from another {name}", cure, self.path)
