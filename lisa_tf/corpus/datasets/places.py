"""Remembers where `lisa data` put a corpus, so that experiments can find it."""

import os
from pathlib import Path

import platformdirs

from lisa_tf.errors import ConfigError
from lisa_tf.files import write_atomically


def cache_folder() -> Path:
    """Returns the folder for downloads and records: `$LISA_HOME`, or one in the user's cache."""
    return Path(os.environ.get("LISA_HOME") or platformdirs.user_cache_path("lisa_tf"))


def remember(name: str, folder: Path) -> None:
    """Records the folder of a corpus."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    write_atomically(cache_folder() / f"{name}.path", str(folder.resolve()))


def find_split(name: str, split: str) -> str:
    """Returns the path of the "train", "dev" or "test" file of the corpus that was built last."""
    path = split_if_built(name, split)
    if not path:
        cure = f"Build the open corpus with `lisa data {name} DIR`, or pass --train_files FILE."
        raise ConfigError("there is nothing to train on", cure)
    return path


def split_if_built(name: str, split: str) -> str | None:
    """Returns the same, or `None` if there is no such file."""
    if not (folder := folder_of(name)):
        return None
    paths = (folder / f"{split}.{suffix}" for suffix in ("bio", "conll09"))
    return next((str(path) for path in paths if path.exists()), None)


def folder_of(name: str) -> Path | None:
    """Returns the folder in which a corpus was built last, if it ever was."""
    record = cache_folder() / f"{name}.path"
    return Path(record.read_text("utf-8")) if record.exists() else None
