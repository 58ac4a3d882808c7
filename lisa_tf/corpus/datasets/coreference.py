"""Builds the open corpora of coreference, as files that `lisa train linker` finds."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lisa_tf.corpus.coreference import CoreferenceText, open_corpora
from lisa_tf.corpus.coreference.jsonl import write_jsonl
from lisa_tf.corpus.coreference.open_corpora import gum_files
from lisa_tf.corpus.datasets.archives import Source
from lisa_tf.errors import CorpusError
from lisa_tf.files import atomic_directory

NAME = "coreference"
"""Under which `lisa data` remembers the folder."""
GUM_TREES = "gum-train.conllu"
"""GUM's training documents as they came: more tags and trees for a labeller to learn from."""


class _Corpus(NamedTuple):
    source: Source
    read: Callable[[Path, str], Iterator[CoreferenceText]]
    splits: tuple[str, ...] = ("train", "dev")


_GUM_GENRES = "|".join(open_corpora.GUM_DEV_GENRES)
CORPORA = {
    "gum": _Corpus(
        Source(
            "amir-zeldes/gum",
            "72ce5ac14978a324c2fd18d49484e65292cbe316",
            "--gum",
            rf"splits\.md|dep/GUM_(?:{_GUM_GENRES})_\w+\.conllu",
            "dep",
        ),
        open_corpora.read_gum,
    ),
    "litbank": _Corpus(
        Source(
            "dbamman/litbank",
            "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
            "--litbank",
            r"(?:coref|quotations)/tsv/\w+\.(?:ann|txt)",
            "coref/tsv",
        ),
        open_corpora.read_litbank,
    ),
    "tne": _Corpus(
        Source(
            "yanaiela/TNE",
            "cf4a605366c29c39270b972c90421e3aeecf425e",
            "--tne",
            r"(?:train|dev)-(?:v1\.1|from-html)\.jsonl(?:\.gz)?",
            ".",
        ),
        open_corpora.read_tne,
    ),
    "gap": _Corpus(
        Source(
            "google-research-datasets/gap-coreference",
            "83135f26025cdd705c04f77e940d0c9201116b80",
            "--gap",
            r"gap-(?:development|validation)\.tsv",
            ".",
        ),
        open_corpora.read_gap,
    ),
    "winobias": _Corpus(
        Source(
            "uclanlp/corefBias",
            "0bce984dd081bbc10b0622f326727a024c607895",
            "--winobias",
            r"(?:pro|anti)_stereotyped_type[12]\.txt\.dev",
            ".",
        ),
        open_corpora.read_winobias,
        ("pro", "anti"),
    ),
}


def build_coreference(folder: Path, copies: Mapping[str, Sequence[Path]]) -> dict[str, int]:
    """Writes `CORPUS-SPLIT.jsonl` for each corpus, and returns each file's number of documents.

    Args:
        copies: For a corpus, the folders or archives that together hold it. Without any, it is
            downloaded.
    """
    counts = {}
    with atomic_directory(folder) as partial:
        for name, (source, read, splits) in CORPORA.items():
            texts: dict[str, list[CoreferenceText]] = {split: [] for split in splits}
            paths: Sequence[Path | None] = copies.get(name) or (None,)
            for path in paths:
                with tempfile.TemporaryDirectory() as scratch:
                    root = source.open(path, Path(scratch))
                    for split in splits:
                        texts[split] += _read(read, root, split, source, path)
                    if name == "gum":
                        with (partial / GUM_TREES).open("ab") as trees:
                            trees.writelines(map(Path.read_bytes, gum_files(root, "train")))
            for split, found in texts.items():
                write_jsonl(partial / f"{name}-{split}.jsonl", found)
                counts[f"{name}-{split}.jsonl"] = len(found)
    return counts


def _read(
    read: Callable, root: Path, split: str, source: Source, path: Path | None
) -> list[CoreferenceText]:
    cure = f"Fetch {source.url}, and pass it or its unpacked folder with {source.flag}."
    try:
        texts = list(read(root, split))
    except (OSError, LookupError, ValueError, TypeError) as error:
        cause = f"this is not a whole copy of {source.repository} ({error!r})"
        raise CorpusError(cause, cure, path) from error
    if not texts:
        raise CorpusError(f"this has no {split} documents of {source.repository}", cure, path)
    return texts
