"""Universal PropBank 1.0, in all of its languages but English."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from lisa_tf.corpus.datasets.archives import Source
from lisa_tf.corpus.formats.column_reader import read_columns
from lisa_tf.corpus.formats.conll09 import format_conll09
from lisa_tf.corpus.formats.layouts import LAYOUTS
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.errors import CorpusError
from lisa_tf.files import atomic_directory

UP = Source(
    "UniversalPropositions/UP-1.0",
    "b955f2aa8295834fcd0256c131de641116a8443a",
    "--source",
    r"UP_[\w-]+/\w+-up-(?:train|dev|test)\.conllu",
    ".",
)

_FILE = re.compile(r"(?!en_)(\w+)-up-(train|dev|test)\.conllu(\.[gx]z)?")
# Each language has tags of its own too, but one model for all needs the universal ones.
_LAYOUTS = [replace(layout, pos=(3,)) for layout in LAYOUTS["conllu"] if 8 in layout.marks]


def build_up(folder: Path, source: Path | None = None) -> dict[str, list[Sentence]]:
    """Writes `train`, any `dev`, and a test file for each corpus, and returns what each holds.

    Of a corpus that comes without its training file, the last fifth of dev is held out as its test
    file, and the rest is trained on.
    """
    corpora: dict[str, dict[str, list[Sentence]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(UP.open(source, Path(scratch)).rglob("*")):
            if match := _FILE.fullmatch(path.name):
                sentences = list(read_columns(path, "conllu", layouts=_LAYOUTS))
                corpora.setdefault(match[1], {})[match[2]] = sentences
    _undo_portuguese_swap(corpora.get("pt_bosque", {}))
    files: dict[str, list[Sentence]] = {}
    for name, splits in corpora.items():
        if "train" not in splits:
            whole = splits.get("dev", [])
            cut = len(whole) * 4 // 5
            splits = {"train": whole[:cut], "test": whole[cut:]}
        for split, sentences in splits.items():
            files.setdefault(f"test-{name}" if split == "test" else split, []).extend(sentences)
    if not files.get("train"):
        raise CorpusError(
            "there is no file like de-up-dev.conllu", f"Pass a copy of {UP.url}.", source
        )
    with atomic_directory(folder) as partial:
        for name, sentences in files.items():
            text = "".join(map(format_conll09, sentences))
            (partial / f"{name}.conll09").write_text(text, encoding="utf-8")
    return files


def _undo_portuguese_swap(splits: dict[str, list[Sentence]]) -> None:
    """The repository has the names of the Portuguese training and dev files the wrong way round."""
    # A copy in which someone has already renamed them is left as it is.
    if "train" in splits and len(splits["train"]) < len(splits.get("dev", ())):
        splits["train"], splits["dev"] = splits["dev"], splits["train"]
