"""The English Web Treebank: UD's words, tags and trees, joined with PropBank's roles."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from lisa_tf.corpus.datasets.archives import Source
from lisa_tf.corpus.formats.bio import format_bio
from lisa_tf.corpus.formats.column_reader import read_columns
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.files import atomic_directory, read_lines

SPLITS = ("train", "dev", "test")
UD = Source(
    "UniversalDependencies/UD_English-EWT",
    "15d613d8447b3478787d4c278730a1e48a945efb",
    "--ud",
    r"LICENSE\.txt|not-to-release/(?:file-lists|sources/\w+)/\w[\w.-]*",
    "not-to-release/file-lists",
)
PROPBANK = Source(
    "propbank/propbank-release",
    "4abade0b53ce4a181e1d98b3518101c1a44d395a",
    "--propbank",
    r"LICENSE|data/google/ewt/\w+/00/\w[\w.-]*\.gold_skel",
    "data/google/ewt",
)
_CREDITS = f"""\
This corpus joins two sources. Both are under CC BY-SA 4.0, and so is this.

Words, tags and trees: UD English-EWT, by Natalia Silveira, Timothy Dozat, Marie-Catherine de
Marneffe, Samuel Bowman, Miriam Connor, John Bauer, Christopher Manning and others.
https://github.com/{UD.repository} at {UD.commit}

Roles and rolesets: the PropBank project.
https://github.com/{PROPBANK.repository} at {PROPBANK.commit}

Changes: `lisa data ewt` paired their sentences, left out those that do not match, and wrote the
rest in the .bio layout.
"""


def build_ewt(folder: Path, ud: Path | None, propbank: Path | None) -> dict[str, Counter[str]]:
    """Writes the splits, licences and credits, and returns what each split holds and lacks."""
    reports: dict[str, Counter[str]] = {split: Counter() for split in SPLITS}
    with tempfile.TemporaryDirectory() as scratch, atomic_directory(folder) as partial:
        ud, propbank = UD.open(ud, Path(scratch, "u")), PROPBANK.open(propbank, Path(scratch, "p"))
        for split, report in reports.items():
            sentences = enumerate(_read_split(ud, propbank, split, report))
            text = "".join(format_bio(sentence, number) for number, sentence in sentences)
            (partial / f"{split}.bio").write_text(text, encoding="utf-8")
        shutil.copyfile(ud / "LICENSE.txt", partial / "LICENSE-UD.txt")
        shutil.copyfile(propbank / "LICENSE", partial / "LICENSE-PropBank.txt")
        (partial / "CREDITS.txt").write_text(_CREDITS, encoding="utf-8")
    return reports


def _read_split(ud: Path, propbank: Path, split: str, report: Counter[str]) -> Iterator[Sentence]:
    for _, line in read_lines(ud / UD.landmark / f"files.{split}"):
        if not line.strip():
            continue
        document = Path(line.strip())
        genre = document.parent.name
        trees = list(read_columns(ud / "not-to-release/sources" / genre / document.name, "conllu"))
        skeleton = propbank / PROPBANK.landmark / genre / "00" / f"{document.stem}.gold_skel"
        if not skeleton.exists():
            report["left out: PropBank lacks the document"] += len(trees)
            continue
        pairs = _pair(trees, list(read_columns(skeleton, "propbank", skeleton=True)))
        report["left out: PropBank has no sentence of that length there"] += len(trees) - len(pairs)
        for tree, roles in pairs:
            differing = sum(a != b for a, b in zip(tree.pos or (), roles.pos or (), strict=False))
            if differing >= 3 and differing > 0.3 * len(tree):
                report["left out: too many tags differ"] += 1
                continue
            report.update(sentences=1, words=len(tree), predicates=len(roles.frames or ()))
            yield replace(tree, frames=roles.frames, document=genre)


def _pair(trees: Sequence[Sentence], roles: Sequence[Sentence]) -> list[tuple[Sentence, Sentence]]:
    """Pairs sentences of equal length. If the counts differ, it aligns the lists of lengths."""
    if len(trees) == len(roles):
        return [pair for pair in zip(trees, roles, strict=True) if len(pair[0]) == len(pair[1])]
    lengths = [[len(sentence) for sentence in side] for side in (trees, roles)]
    runs = SequenceMatcher(None, lengths[0], lengths[1], autojunk=False).get_matching_blocks()
    return [(trees[a + n], roles[b + n]) for a, b, size in runs for n in range(size)]
