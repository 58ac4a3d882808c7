"""A classifier of sentences, with the encoder of a trained model as its backbone.

Usage: python docs/examples/backbone.py OUTPUT.keras [MODEL]
"""

import sys

import keras
import tensorflow as tf

from lisa_tf import models

# Model-labelled: each sentence, and whether it gives an order.
EXAMPLES = [
    ("Feed the cat .", 1),
    ("Please close the door .", 1),
    ("Send me the report .", 1),
    ("Mia fed the cat .", 0),
    ("The door was closed .", 0),
    ("He sends a report .", 0),
]


def build(backbone: models.Model) -> keras.Model:
    """Returns a model that gives each sentence a logit. Only its last layer trains."""
    backbone.trainable = False
    words = keras.Input((None,), dtype="string")
    states = backbone(words)  # [batch, tokens, width], with a mask that leaves out the padding.
    return keras.Model(words, keras.layers.Dense(1)(keras.layers.GlobalAveragePooling1D()(states)))


def main(path: str, name: str = "bundled") -> None:
    """Trains the classifier and saves it."""
    model = build(models.load_model(name))
    model.compile(keras.optimizers.Adam(0.05), keras.losses.BinaryCrossentropy(from_logits=True))
    texts, targets = zip(*EXAMPLES, strict=True)
    batch = tf.strings.split(texts).to_tensor(""), tf.constant(targets)
    model.fit(tf.data.Dataset.from_tensors(batch).repeat(40), shuffle=False, verbose=2)
    model.save(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
