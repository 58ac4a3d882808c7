"""Readers for the open corpora that the bundled linkers learn from, each in its own layout.

Each takes the root of a copy of the corpus and "train" or "dev".
"""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from lisa_tf.corpus.coreference.conllu import read_conllu
from lisa_tf.corpus.coreference.records import CoreferenceText, GoldMention, GoldQuotation
from lisa_tf.corpus.coreference.spacing import join_words
from lisa_tf.files import read_lines

GUM_GENRES = (
    *("academic", "bio", "court", "interview", "news", "voyage"),
    *("speech", "textbook", "vlog"),
)
"""The genres of GUM whose licences allow any use. Models are trained on no others."""
GUM_DEV_GENRES = (*GUM_GENRES, "conversation")

# Dev and test of fold 0 in github.com/dbamman/lrec2020-coref, by Project Gutenberg's numbers.
_LITBANK_DEV = ("44", "60", "158", "208", "351", "768", "940", "2814", "6053", "15265")
_LITBANK_TEST = ("238", "271", "711", "730", "1023", "1155", "1661", "2807", "6593", "16357")
_LITBANK_TYPES = {
    **{"PER": "person", "ORG": "organization", "VEH": "object"},
    **dict.fromkeys(("FAC", "GPE", "LOC"), "place"),
}


def read_gum(root: Path, split: str) -> Iterator[CoreferenceText]:
    """GUM marks every mention, with its type."""
    for path in gum_files(root, split):
        yield from read_conllu(path)


def gum_files(root: Path, split: str) -> Iterator[Path]:
    """Yields the CoNLL-U file of each of GUM's documents that may be used."""
    sections = re.split(r"(?m)^## ", (root / "splits.md").read_text("utf-8"))
    listed = "".join(section for section in sections if section.split()[:1] == [split])
    genres = GUM_DEV_GENRES if split == "dev" else GUM_GENRES
    for name, genre in re.findall(r"(GUM_([a-z]+)_\w+)", listed):
        if genre in genres and (path := root / "dep" / f"{name}.conllu").exists():
            yield path


def read_litbank(root: Path, split: str) -> Iterator[CoreferenceText]:
    """LitBank marks people, places, vehicles and organizations, and who speaks each quotation."""
    for path in sorted((root / "coref/tsv").glob("*.ann")):
        number = path.name.partition("_")[0]
        if number not in _LITBANK_TEST and (number in _LITBANK_DEV) == (split == "dev"):
            yield _read_book(path, root / "quotations/tsv" / path.name)


def _read_book(coreference: Path, quotations: Path) -> CoreferenceText:
    lines = coreference.with_suffix(".txt").read_text("utf-8").split("\n")
    text, offsets = join_words([line.split(" ") if line else [] for line in lines])
    rows = [
        line.split("\t")
        for path in (coreference, quotations)
        for line in path.read_text("utf-8").split("\n")
    ]

    def span_of(row: list[str]) -> tuple[int, int]:
        first_line, first, last_line, last = map(int, row[2:6])  # The last word is included.
        return offsets[first_line][first][0], offsets[last_line][last][1]

    chains = {row[1]: row[2] for row in rows if row[0] in ("COREF", "ATTRIB")}
    described = {row[1]: chains.get(row[2]) for row in rows if row[0] in ("COP", "APPOS")}
    mentions = [
        GoldMention(
            *span_of(row), chains.get(row[1], row[1]), _LITBANK_TYPES[row[7]], described.get(row[1])
        )
        for row in rows
        if row[0] == "MENTION"
    ]
    spoken = [
        GoldQuotation(*span_of(row), chains[row[1]])
        for row in rows
        if row[0] == "QUOTE" and row[1] in chains
    ]
    return CoreferenceText(coreference.stem, text, tuple(mentions), tuple(spoken), "other")


def read_tne(root: Path, split: str) -> Iterator[CoreferenceText]:
    """TNE marks the noun phrases of news articles, but never "it" or a possessive pronoun."""
    paths = sorted(root.rglob(f"{split}-*.jsonl*"))  # The last is the newest version.
    for _, line in read_lines(paths[-1]) if paths else ():
        if not line.strip():
            continue
        record = json.loads(line)
        chains = {np: str(chain["id"]) for chain in record["coref"] for np in chain["members"]}
        # The release and the annotation interface name the same things differently.
        is_release = isinstance(record["text"], str)
        start, end = ("first_char", "last_char") if is_release else ("start_index", "end_index")
        mentions = tuple(
            GoldMention(np[start], np[end], chains[np["id"]])
            for np in record["nps"]
            if np["id"] in chains and np[start] < np[end]
        )
        text = record["text"] if is_release else _with_line_breaks(record["text"])
        name = str(record["id" if is_release else "HIT_ID"])
        yield CoreferenceText(name, text, mentions, unmarked="unknown")


def _with_line_breaks(record: dict) -> str:
    """Returns an article's text, with a line break in place of the space after each block."""
    characters = list(record["raw_text"])
    for block in (record["title"], *record["subtitles"], *record["paragraphs"]):
        if characters[block["end_index"] : block["end_index"] + 1] == [" "]:
            characters[block["end_index"]] = "\n"
    return "".join(characters)


def read_gap(root: Path, split: str) -> Iterator[CoreferenceText]:
    """GAP marks one pronoun and two names in each passage. It may refer to neither."""
    name = "gap-development.tsv" if split == "train" else "gap-validation.tsv"
    with (root / name).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            mentions = []
            for column in ("Pronoun", "A", "B"):
                start = int(row[f"{column}-offset"])
                entity = "Pronoun" if row.get(f"{column}-coref") == "TRUE" else column
                mentions.append(GoldMention(start, start + len(row[column]), entity, "person"))
            # The passages have `` and '' for quotation marks. Offsets must stay as they are.
            text = row["Text"].replace("``", ' "').replace("''", '" ')
            yield CoreferenceText(row["ID"], text, tuple(mentions), unmarked="unknown")


def read_winobias(root: Path, kind: str) -> Iterator[CoreferenceText]:
    """WinoBias brackets an occupation and its pronouns. `kind` is "pro" or "anti" stereotypes."""
    for path in sorted(root.rglob(f"{kind}_stereotyped_type?.txt.dev")):
        for line in filter(None, path.read_text("utf-8").split("\n")):
            number, _, marked = line.strip().partition(" ")
            # Each earlier pair of brackets moves a mention two characters to the left.
            mentions = tuple(
                GoldMention(match.start() - 2 * count, match.end() - 2 * count - 2, "1")
                for count, match in enumerate(re.finditer(r"\[.*?\]", marked))
            )
            text = re.sub(r"[\[\]]", "", marked)
            yield CoreferenceText(f"{path.name}:{number}", text, mentions, unmarked="other")
