"""The gin files that come with the package."""

import importlib.resources
from pathlib import Path

from lisa_tf.errors import ConfigError, suggest
from lisa_tf.files import StrPath


def shipped_configs() -> dict[str, Path]:
    """Returns experiments by name, and the fragments that they are made of as `folder/name`."""
    try:
        root = Path(str(importlib.resources.files("lisa_tf.gin_configs")))
    except ModuleNotFoundError as error:
        cure = "Run `pip install -e .` in its folder."
        raise ConfigError("lisa_tf is not installed, so it has no experiments", cure) from error
    return {
        f"{path.parent.name}/{path.stem}".removeprefix("experiments/"): path
        for path in sorted(root.glob("*/*.gin"))
    }


def describe(path: Path) -> str:
    """Returns a gin file's first line of comment."""
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def find_config(name: StrPath) -> Path:
    """Returns the gin file that `name` is the path or the shipped name of."""
    name, shipped = str(name), shipped_configs()
    if Path(name).is_file():
        return Path(name)
    if name in shipped:
        return shipped[name]
    cure = f"{suggest(Path(name).stem, shipped)}`lisa configs` lists the shipped ones."
    raise ConfigError(f"there is no gin file or experiment {name!r}", cure)
