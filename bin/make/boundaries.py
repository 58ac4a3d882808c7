"""Trains the classifier of sentence boundaries, and rewrites lisa_tf/bundled/boundaries.txt.gz.

python bin/make/boundaries.py --ewt UD_English-EWT --gum GUM_FOLDER... --text FOLDER

It learns from the raw text of the training documents of EWT and GUM. Those have few abbreviations,
and no line breaks or emoji, so it also learns from copies of their paragraphs that are wrapped,
run together and altered. `--text` has files of tokenized sentences, one on each line, which only
tell how often each word is written with a capital.
"""

import argparse
import random
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lisa_tf.documents.abbreviations import OTHERS, TITLES
from lisa_tf.documents.boundaries import BOUNDARIES, Splitter
from lisa_tf.documents.boundary_features import Candidates, WordClasses
from lisa_tf.documents.cleaning import clean
from lisa_tf.files import read_lines

Paragraph = list[str]  # Its sentences.


class Example(NamedTuple):
    """A block, and where its sentences start."""

    text: str
    starts: set[int]
    weight: float
    is_original: bool = False


L2, STEPS, SMALLEST_WEIGHT = 1.0, 250, 0.04
UNPUNCTUATED_MARGIN = 0.5  # A wrong cut costs an event its arguments, and so needs more evidence.
EMOJI = ["\U0001f600", "\U0001f44d", "\u2764\ufe0f", "\U0001f622\U0001f622", ":)", ":("]
SHORT_FORMS = {
    "listed": sorted(OTHERS),
    "company": ["Inc", "Ltd", "Corp", "Co", "Jr", "St", "Ave", "al", "etc"],
    "acronym": ["U.S", "U.N", "D.C", "U.S.A", "E.U", "B.A"],
    "time": ["a.m", "p.m", "P.M"],
    "initial": list("ABCEIJKX"),
}
SPEAKERS = ["Anna", "Peter", "Okoye", "Mr. Lee", "Maria Gomez", "Tariq", "Holt"]
FINAL_STOP = re.compile(r"(?<=\w)[.!]$")


def training_files(ewt: Path, gums: list[Path]) -> list[Path]:
    """Leaves out dev and test documents, and GUM's conversations, whose terms are unclear."""
    source = ewt / "not-to-release"
    files = [
        source / "sources" / name
        for name in (source / "file-lists/files.train").read_text().split()
    ]
    for gum in gums:
        train = (gum / "splits.md").read_text().partition("## train")[2].partition("##")[0]
        names = re.findall(r"GUM_(?!conversation)\w+", train)
        files += [path for name in names if (path := gum / f"dep/{name}.conllu").exists()]
    return files


def read_paragraphs(path: Path) -> list[Paragraph]:
    paragraphs: list[Paragraph] = [[]]
    for _, line in read_lines(path):
        if line.startswith(("# newdoc", "# newpar")):
            paragraphs.append([])
        elif line.startswith("# text = "):
            text = " ".join(clean(line.removeprefix("# text = "), is_prose=True).text.split())
            paragraphs[-1] += [text] * bool(text)
    return [paragraph for paragraph in paragraphs if paragraph]


def word_classes(treebanks: list[Path], texts: Iterable[Path]) -> dict[str, str]:
    """See `WordClasses`."""
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    seen: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()

    def count(words: list[str]) -> None:
        if sum(word[0].isupper() for word in words) * 2 < len(words):  # It is no title.
            for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
                if word.isalpha() and (before.isalnum() or before == ","):
                    seen[word.lower()] += 1
                    capitalised[word.lower()] += word[0].isupper()

    for path in treebanks:
        for block in path.read_text(encoding="utf-8").split("\n\n"):
            rows = [line.split("\t") for line in block.splitlines() if line[:1].isdecimal()]
            count([row[1] for row in rows if row[0].isdecimal()])
            for row, following in zip(rows, [*rows[1:], None], strict=False):
                # "don't" and "it's" are rows with no tag, above those of their parts.
                is_clitic = (
                    "-" in row[0]
                    and following
                    and following[4] in ("PRP", "VBP", "VBZ", "VBD", "MD")
                )
                tag = "VBP" if is_clitic else row[4]
                tags[row[1].lower().replace("\u2019", "'")][tag] += 1
    for path in texts:
        for _, line in read_lines(path):
            count(line.split())
    classes = {}
    for word in {w for w, n in seen.items() if n >= 5} | {
        w for w, c in tags.items() if c.total() > 1
    }:
        share = capitalised[word] / max(seen[word], 1)
        tag = tags[word].most_common(1)[0][0] if tags[word].total() > 1 else ""
        if word[0].isalpha():
            classes[word] = f"{(share > 0.04) + (share > 0.3) + (share > 0.8)}{tag}"
    return classes


def joined(sentences: list[str], gaps: Iterable[str], weight: float) -> Example:
    pieces = [sentence + gap for sentence, gap in zip(sentences, gaps, strict=False)]
    return Example("".join(pieces).rstrip(), set(accumulate(map(len, pieces))), weight)


def wrapped(example: Example, rng: random.Random) -> Example:
    """Turns spaces into line breaks: at a fixed column, or raggedly, as in a proportional font."""
    text = example.text
    width = rng.choice([rng.randint(25, 60), rng.randint(60, 80), rng.randint(60, 120)])
    ragged = rng.choice([0, 0.1, 0.25])
    letters, line_start, limit = list(text), 0, width
    for word in re.finditer(r"\S+", text):
        if word.start() and letters[word.start() - 1] == "\n":
            line_start = word.start()
        elif word.end() - line_start > limit and word.start() and text[word.start() - 1] == " ":
            letters[word.start() - 1], line_start = "\n", word.start()
            limit = round(width * (1 - ragged * rng.random()))
    return example._replace(text="".join(letters))


def short_form(rng: random.Random) -> str:
    return rng.choice(rng.choice(list(SHORT_FORMS.values()))) + "."


def altered(sentence: str, classes: WordClasses, rng: random.Random) -> str:
    """Gives a sentence another ending, or puts into it a stop that does not end it."""

    def is_name(word: str) -> bool:
        known = classes.get(word.lower().strip(".,"), "3")
        return known[0] != "0" and known[1:] in ("", "NN", "NNS", "NNP", "NNPS", "JJ")

    words, draw = sentence.split(), rng.random()
    if draw < 0.3 and FINAL_STOP.search(sentence) and len(words) > 3:
        emoji = rng.choice(["", " ", " "]) + rng.choice(EMOJI)
        endings = [emoji, sentence[-1] + emoji, *(f" {short_form(rng)}" for _ in range(3))]
        return sentence[:-1] + rng.choice(endings)
    if draw < 0.45 and len(words) < 12 and sentence[-1] in "?!" and '"' not in sentence:
        speaker = rng.choice([*SPEAKERS, "she", "I", "the man"])
        verb = rng.choice(["asked", "said", "cried", "shouted", "says", "whispered"])
        return f'"{sentence}"' + rng.choice([f" {speaker} {verb}.", f" {verb} {speaker}.", ""])
    places = [n for n in range(1, len(words)) if words[n - 1].isalpha()]
    if draw < 0.5 or not places:
        return sentence
    names = [n for n in places if words[n][0].isupper() and is_name(words[n])]
    if names and draw < 0.62:
        title = rng.choice(sorted(TITLES)).capitalize() + "."
        words.insert(rng.choice(names), rng.choice([title, short_form(rng), short_form(rng)]))
        return " ".join(words)
    n = rng.choice([n for n in places if not words[n].istitle()] or places)
    word = words[n - 1]
    if draw < 0.8:
        words.insert(n, rng.choice([short_form(rng), rng.choice(sorted(TITLES)) + "."]))
    elif draw < 0.9 and len(word) > 6 and words[n].islower():  # An abbreviation that no list has.
        words[n - 1] = rng.choice([word[:4], word[0] + re.sub("[aeiou]", "", word[1:])[:4]]) + "."
    elif draw < 0.94 and word.istitle() and n > 1 and words[n].islower():  # As in "Yahoo! said".
        words[n - 1] += rng.choice("!!?")
    elif 0.94 <= draw < 0.97:
        words.insert(n, rng.choice(EMOJI))
    elif draw >= 0.97:
        words.insert(n, rng.choice([". . .", "..."]))
    return " ".join(words)


def examples_of(
    document: list[Paragraph], classes: WordClasses, rng: random.Random
) -> Iterator[Example]:
    for number, paragraph in enumerate(document):
        spaces = [" "] * len(paragraph)
        plain = joined(paragraph, spaces, 1)
        yield plain._replace(is_original=True)
        yield wrapped(plain, rng)
        if all(sentence[0].isupper() for sentence in paragraph):
            yield joined([altered(sentence, classes, rng) for sentence in paragraph], spaces, 0.8)
        # Paragraphs with no blank line between them, such as a heading and its text.
        run = document[number : number + rng.randint(2, 4)]
        if len(run) > 1 and (len(paragraph) == 1 or rng.random() < 0.3):
            run = [own[:3] for own in run]
            gaps = [gap for own in run for gap in [*[" "] * (len(own) - 1), "\n"]]
            together = joined([sentence for own in run for sentence in own], gaps, 0.7)
            yield wrapped(together, rng) if rng.random() < 0.4 else together
        # A title above its text: the last few words of some sentence, with capitals.
        if all(sentence[0].isupper() for sentence in paragraph) and rng.random() < 0.2:
            words = re.findall(r"[A-Za-z]{4,}", rng.choice(rng.choice(document)))[
                -rng.randint(1, 4) :
            ]
            if (
                title := " ".join(words).title()
                if rng.random() < 0.5
                else " ".join(words).capitalize()
            ):
                yield joined([title, min(paragraph, key=len)], ["\n", ""], 0.7)
        # Notes: a short sentence on each line, with no stop.
        notes = [FINAL_STOP.sub("", sentence) for sentence in paragraph if len(sentence) < 90]
        if len(notes) > 1:
            if rng.random() < 0.3:  # Many leave out their subject.
                notes = [re.sub(r"^(?:I|We|They) (\w)", lambda m: m[1].upper(), n) for n in notes]
            if max(map(len, notes)) < 40 and rng.random() < 0.3:
                notes = [note.lower() for note in notes]
            yield joined(notes[:6], ["\n"] * 6, 0.7)


def train(examples: Iterable[Example], classes: WordClasses) -> dict[str, float]:
    """Fits the weights by Adam on all candidates at once, and drops the smallest."""
    numbers: dict[str, int] = {}
    features, sizes, labels, weights = array("i"), array("i"), array("f"), array("f")
    for text, starts, weight, is_original in examples:
        candidates, first = Candidates(text, classes), 0
        for n in candidates:
            names = candidates.features(n, first)
            is_start = candidates.spans[n][0] in starts
            # Altered copies teach only what the originals lack.
            if is_original or not names[0].startswith("space"):
                features.extend(numbers.setdefault(name, len(numbers)) for name in names)
                sizes.append(len(names))
                labels.append(is_start)
                weights.append(weight)
            first = n if is_start else first
    columns, counts = np.array(features), np.array(sizes)
    edges = np.cumsum(counts) - counts
    is_kept = np.bincount(columns) >= 3
    values, mean, square = np.zeros((3, len(numbers)), np.float32)
    for step in range(1, STEPS + 1):
        scores = np.add.reduceat(values[columns], edges).clip(-30, 30)
        errors = (1 / (1 + np.exp(-scores)) - np.array(labels)) * np.array(weights)
        gradient = (np.bincount(columns, np.repeat(errors, counts)) + L2 * values) * is_kept
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        rate = 0.1 * (1 - step / STEPS) * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        values = (values - rate * mean / (np.sqrt(square) + 1e-8)).astype(np.float32)
        if step == STEPS // 2:  # The second half lets the rest make up for those that are dropped.
            is_kept &= np.abs(values) >= SMALLEST_WEIGHT
        values *= is_kept
    found = {name: round(float(values[n]), 2) for name, n in numbers.items() if is_kept[n]}
    return found | {"space|": round(found.get("space|", 0) - UNPUNCTUATED_MARGIN, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ewt", type=Path, required=True)
    parser.add_argument("--gum", type=Path, nargs="+", required=True)
    parser.add_argument("--text", type=Path, required=True)
    arguments = parser.parse_args()
    files = training_files(arguments.ewt, arguments.gum)
    classes = word_classes(files, sorted(arguments.text.glob("*.txt*")))
    rng = random.Random(0)
    examples = (
        example for path in files for example in examples_of(read_paragraphs(path), classes, rng)
    )
    weights = train(examples, classes)
    Splitter(weights, classes).save(BOUNDARIES)
    print(f"{len(files)} documents, {len(weights):,} weights, {len(classes):,} words")


if __name__ == "__main__":
    main()
