"""What rolesets and their numbered roles mean, in the words of the fetched frame files."""

from functools import lru_cache
from pathlib import Path

from lisa_tf.datasets.places import cache_folder
from lisa_tf.files import read_json
from lisa_tf.viz.roles import Meanings

INDEX = "meanings.json"
"""Written beside the frame files, since parsing them all would take seconds."""


def load_meanings() -> Meanings:
    """Returns those that `lisa data frames` fetched; none if it has not been run."""
    path = cache_folder() / "frames" / INDEX
    return _read(path, path.stat().st_mtime_ns) if path.is_file() else Meanings()


@lru_cache(1)
def _read(path: Path, _version: int) -> Meanings:
    return Meanings(read_json(path))
