"""Rewrites lisa_tf/bundled/english.json.gz from the bundled model's lexicon and from WordNet 3.0.

Usage: python bin/make/english.py WORDNET

WORDNET is the folder of its database, which Debian's wordnet-base puts in /usr/share/wordnet.
"""

import gzip
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from lisa_tf.corpus.propbank.lexicon import NOUN, VERB, Lexicon
from lisa_tf.documents.english import ENGLISH
from lisa_tf.storage.finding import BUNDLED, BUNDLED_FOLDERS
from lisa_tf.storage.saved import read_manifest

# WordNet's numbers for noun.act, noun.event and noun.process.
EVENT_FILES = {"04", "11", "22"}
ANIMAL_FILE, PERSON_FILE = "05", "18"
# WordNet files these under animals, or counts their animal sense first.
HUMANS = {
    *("human", "humans", "humanity", "humankind", "mankind"),
    *("female", "male", "young", "queen", "giant"),
}
# Its sentence frames for "somebody ----s something" and the like, and for "somebody ----s".
WITH_AN_OBJECT, WITHOUT_ONE = {"08", "09", "10", "11"}, {"01", "02", "04", "22"}
POS_NUMBERS = {"noun": "1", "verb": "2"}


def rows_of(path: Path) -> Iterator[list[str]]:
    """Yields the fields of each line of a database file, without its licence and its glosses."""
    lines = path.read_text().splitlines()
    return (line.partition(" | ")[0].split() for line in lines if not line.startswith(" "))


def shares(folder: Path, pos: str, test: Callable[[list[str]], bool]) -> dict[str, float]:
    """Returns the share of each lemma's uses whose synset passes a test."""
    passes = {fields[0]: test(fields) for fields in rows_of(folder / f"data.{pos}")}
    counts = {}
    for key, sense, count in rows_of(folder / "cntlist.rev"):
        lemma, _, kind = key.partition("%")
        if kind.startswith(POS_NUMBERS[pos]):
            counts[lemma, int(sense)] = int(count)
    found = {}
    for fields in rows_of(folder / f"index.{pos}"):
        lemma, synsets = fields[0], fields[-int(fields[2]) :]
        # Most senses were never counted. Earlier ones are the commoner, so they get more.
        weights = [counts.get((lemma, n), 0) + 1 / n for n in range(1, len(synsets) + 1)]
        passed = sum(w for w, synset in zip(weights, synsets, strict=True) if passes[synset])
        found[lemma] = passed / sum(weights)
    return found


def frames_of(synset: list[str]) -> set[str]:
    """A verb's synset has its words, its pointers, and then its frames, each as "+ FRAME WORD"."""
    after_words = 4 + 2 * int(synset[3], 16)
    return set(synset[after_words + 4 * int(synset[after_words]) + 3 :: 3])


def main(wordnet: str) -> None:
    """Writes the file."""
    config = read_manifest(BUNDLED_FOLDERS[BUNDLED])["model"]["config"]
    lexicon = Lexicon.from_config(config["lexicon"]["config"])
    subwords = config["embedder"]["config"]["parts"][0]["config"]["splitter"]["config"]["pieces"]
    words = {subword for subword in subwords if subword.isalpha()} | {*lexicon.lemmas.values()}
    aliases = {tuple(alias) for roleset in lexicon.rolesets for alias in roleset.aliases}
    events = shares(Path(wordnet), "noun", lambda synset: synset[1] in EVENT_FILES)
    takes = shares(Path(wordnet), "verb", lambda synset: bool(frames_of(synset) & WITH_AN_OBJECT))
    alone = shares(Path(wordnet), "verb", lambda synset: bool(frames_of(synset) & WITHOUT_ONE))
    transitive = [verb for verb in takes if takes[verb] > alone[verb] and alone[verb] < 0.5]
    animals = shares(Path(wordnet), "noun", lambda synset: synset[1] == ANIMAL_FILE)
    people = shares(Path(wordnet), "noun", lambda synset: synset[1] == PERSON_FILE)
    known = (words | lexicon.lemmas.keys()) - HUMANS
    facts = {
        "lemmas": lexicon.lemmas,
        "other_words": sorted(words - lexicon.lemmas.keys()),
        "functions": {roleset.name: roleset.roles for roleset in lexicon.rolesets if roleset.roles},
        "event_shares": {n: round(s, 2) for n, s in events.items() if (n, NOUN) in aliases},
        "animals": sorted(n for n in known if animals.get(n, 0) > max(0.35, people.get(n, 0))),
        "transitive": sorted(verb for verb in transitive if (verb, VERB) in aliases),
    }
    text = json.dumps(facts, sort_keys=True, separators=(",", ":"))
    ENGLISH.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
