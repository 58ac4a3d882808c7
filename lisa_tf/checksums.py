"""Records the SHA-256 of a folder's files, so that a damaged copy is refused."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from lisa_tf.errors import ModelError
from lisa_tf.files import files_under, read_json, write_atomically

CHECKSUMS = "checksums.json"


def checksum(path: Path) -> str:
    """Returns a file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_checksums(directory: Path, name: str = CHECKSUMS) -> None:
    """Records the checksum of every file under `directory`, in the file `name` there."""
    sums = {p.relative_to(directory).as_posix(): checksum(p) for p in files_under(directory)}
    (directory / name).write_text(json.dumps(sums, indent=1), encoding="utf-8")


def update_checksums(directory: Path, folder: str) -> None:
    """Records a new `folder` within `directory`. Other files, such as a card, stay unrecorded."""
    recorded = read_json(directory / CHECKSUMS)
    sums = {name: own for name, own in recorded.items() if not name.startswith(f"{folder}/")}
    for path in files_under(directory / folder):
        sums[path.relative_to(directory).as_posix()] = checksum(path)
    write_atomically(directory / CHECKSUMS, json.dumps(sums, indent=1, sort_keys=True))


def verify_checksums(
    directory: Path, name: str = CHECKSUMS, only: Iterable[str] | None = None
) -> None:
    """Raises a `ModelError` that names the first file, or first of `only`, that has changed."""
    record = read_json(directory / name)
    for relative in only or record:
        path, expected = directory / relative, record.get(relative)
        if not path.is_file():
            raise ModelError("the file is missing", "Copy the model again, whole.", path)
        if checksum(path) != expected:
            cause = "the file was changed or cut short after it was saved (its checksum differs)"
            raise ModelError(cause, "Copy the model again, whole.", path)
