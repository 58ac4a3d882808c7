"""PropBank's frame files: fetching them, and reading a lexicon out of them."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from lisa_tf.corpus.datasets.archives import Source
from lisa_tf.corpus.datasets.places import cache_folder
from lisa_tf.corpus.propbank.inflections import inflections_of
from lisa_tf.corpus.propbank.lexicon import Lexicon, Roleset, heads_of
from lisa_tf.corpus.propbank.meanings import INDEX
from lisa_tf.errors import ConfigError, CorpusError
from lisa_tf.files import StrPath, atomic_directory

FRAMES = Source(
    "propbank/propbank-frames",
    "c66e0ccf28b53f00051b187db83e937b5bee2e32",
    "--source",
    r"frames/[\w-][\w.-]*\.xml",
    "frames",
)

# Senses from 90 to 99 are AMR's abstract concepts, which no word of a text has.
_NAME = re.compile(r"\S+\.(?!9\d$)(\d+|LV)")
_LIGHT_VERB_PHRASE = "l"


def fetch_frames(source: Path | None = None) -> Path:
    """Copies the frame files into the cache, from a folder, an archive or else GitHub."""
    target = cache_folder() / "frames"
    with tempfile.TemporaryDirectory() as scratch, atomic_directory(target) as partial:
        is_bare = source and source.is_dir() and any(source.glob("*.xml"))
        folder = source if source and is_bare else FRAMES.open(source, Path(scratch)) / "frames"
        for path in folder.glob("*.xml"):
            shutil.copyfile(path, partial / path.name)
        meanings = {element.get("id"): _read_meaning(element) for element in read_rolesets(partial)}
        (partial / INDEX).write_text(json.dumps(meanings), encoding="utf-8")
        if not meanings:
            cure = f"Pass a copy of {FRAMES.url}."
            raise CorpusError("no frame file there holds a roleset", cure, source)
    return target


def read_rolesets(folder: StrPath | None = None) -> Iterator[Any]:
    """Yields the `<roleset>` elements in a folder of frame files; by default the fetched ones."""
    paths = sorted(Path(folder or cache_folder() / "frames").glob("*.xml"))
    if not paths:
        raise ConfigError("there are no frame files", "Fetch them with `lisa data frames`.", folder)
    # check.xml and rend.xml are malformed, yet all of their rolesets can be read.
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    for path in paths:
        root = etree.fromstring(path.read_bytes() or b" ", parser)
        for element in () if root is None else root.iter("roleset"):
            if _NAME.fullmatch(element.get("id", "")):
                yield element


def frame_lexicon(folder: str | None = None) -> Lexicon:
    """The lexicon of a folder of frame files; by default those that `lisa data frames` fetched."""
    rolesets = list({r.name: r for r in map(_read_roleset, read_rolesets(folder))}.values())
    heads = {
        (head, pos)
        for roleset in rolesets
        for alias, pos in roleset.aliases
        for head, _ in heads_of(alias)
    }
    return Lexicon(rolesets, inflections_of(heads))


def _read_meaning(element: Any) -> dict[str, str]:
    roles = {role.get("n", ""): role.get("descr", "") for role in element.iterfind("roles/role")}
    texts = {**roles, "name": element.get("name", "")}
    return {key: " ".join(text.split()) for key, text in texts.items()}


def _read_roleset(element: Any) -> Roleset:
    roles = {
        int(role.get("n")): re.sub(r"\W", "", role.get("f", "")).upper()
        for role in element.iterfind("roles/role")
        if re.fullmatch("[0-9]", role.get("n", ""))
    }
    aliases = []
    for alias in element.iterfind("aliases/alias"):
        spelling, pos = "_".join((alias.text or "").lower().split()), alias.get("pos", "")
        if pos == _LIGHT_VERB_PHRASE:  # In "take a walk", the roleset is the noun's.
            spelling, pos = spelling.partition("_")[2], "n"
        if spelling and len(pos) == 1 and pos.isalpha():
            aliases.append((spelling, pos))
    return Roleset(element.get("id"), roles, tuple(dict.fromkeys(aliases)))
