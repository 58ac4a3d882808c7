"""Rewrites lisa_tf/bundled/english.json.gz from the bundled model's lexicon and subwords.

python bin/make/english.py
"""

import gzip
import json

from lisa_tf.corpus.propbank.lexicon import Lexicon
from lisa_tf.documents.english import ENGLISH
from lisa_tf.storage.finding import BUNDLED, BUNDLED_FOLDERS
from lisa_tf.storage.saved import read_manifest


def main() -> None:
    config = read_manifest(BUNDLED_FOLDERS[BUNDLED])["model"]["config"]
    lexicon = Lexicon.from_config(config["lexicon"]["config"])
    subwords = config["embedder"]["config"]["parts"][0]["config"]["splitter"]["config"]["pieces"]
    words = {subword for subword in subwords if subword.isalpha()} | {*lexicon.lemmas.values()}
    facts = {
        "lemmas": lexicon.lemmas,
        "other_words": sorted(words - lexicon.lemmas.keys()),
        "functions": {roleset.name: roleset.roles for roleset in lexicon.rolesets if roleset.roles},
    }
    text = json.dumps(facts, sort_keys=True, separators=(",", ":"))
    ENGLISH.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
