"""A named-entity tagger from lisa_tf's layers, in plain Keras.

Usage: python docs/examples/tagger.py OUTPUT.keras [ELMO_HANDLE_OR_DIR]
"""

import sys

import keras
import tensorflow as tf

from lisa_tf import layers
from lisa_tf.pretrained import load_elmo

TAGS = ["O", "B-PERSON", "I-PERSON", "B-PLACE", "I-PLACE"]
# Model-labelled: each sentence, with its tags as indices into TAGS and its heads.
EXAMPLES = [
    ("Mia Chen visited New York", [1, 2, 0, 3, 4], [3, 1, 0, 5, 3]),
    ("Omar left Lima", [1, 0, 3], [2, 0, 2]),
    ("we met Omar in Oslo", [0, 0, 1, 0, 3], [2, 0, 2, 5, 2]),
    ("it rained", [0, 0], [2, 0]),
]


def build(embedder: layers.Embedder) -> keras.Model:
    """Returns a model whose first attention head learns to parse, and a CRF on top."""
    words = keras.Input((None,), dtype="string")
    states = keras.layers.Dense(32)(embedder(words))  # The embedder masks the padding, "".
    attention = layers.SelfAttention(4, 8, parse_heads=[0], return_parse=True)
    attended, parse = attention(states)
    states = keras.layers.Add()([states, attended])
    scores = keras.layers.Dense(len(TAGS))(states)
    tags, lattice = layers.Crf(*layers.bio_transitions(TAGS))(scores)
    return keras.Model(words, {"tags": tags, "lattice": lattice, "parse": parse})


def main(path: str, elmo: str | None = None) -> None:
    """Trains the tagger and saves it."""
    texts, tags, heads = zip(*EXAMPLES, strict=True)
    vocabulary = " ".join(texts).split()
    model = build(
        load_elmo(elmo) if elmo else layers.WordEmbedder.from_words(vocabulary, min_count=1)
    )
    model.compile(
        keras.optimizers.Adam(0.02), {"lattice": layers.CrfLoss(), "parse": layers.ParseLoss()}
    )
    words = tf.strings.split(texts).to_tensor("")
    targets = {
        "lattice": tf.ragged.constant(tags).to_tensor(0),
        "parse": tf.ragged.constant(heads).to_tensor(-1),
    }
    model.fit(tf.data.Dataset.from_tensors((words, targets)).repeat(200), shuffle=False, verbose=2)
    model.save(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
