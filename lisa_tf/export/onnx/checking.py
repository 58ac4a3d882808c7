"""Runs a light form against the Keras model that it was made from.

It compares scores and not labels, since rounding may tip a close decision either way.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lisa_tf.corpus import Sentence, read_corpus
from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.network import network_outputs
from lisa_tf.export.onnx.tracing import CURE
from lisa_tf.features.batch import make_batch
from lisa_tf.labeler.backends.light import LightBackend
from lisa_tf.models import Model
from lisa_tf.ops import NEVER
from lisa_tf.storage.light_form import LightForm

_SAMPLE = Path(__file__).parents[2] / "bundled/sample-dev.bio"
_SENTENCES = 12


class Tolerance(NamedTuple):
    """At least `share` of each output's values must be within `error` standard deviations."""

    share: float
    error: float


IN_FLOAT32 = Tolerance(0.99, 0.01)
IN_INT8 = Tolerance(0.5, 0.2)


def check_against_keras(
    form: LightForm, directory: Path, model: Model, tolerance: Tolerance
) -> None:
    """Raises a `ModelError` unless a form and the model saved in `directory` agree on a sample."""
    batch = make_batch(_sample_sentences(model))
    frames = np.argwhere(batch.predicates == 1)
    try:
        backend = LightBackend(directory, form)
        encoded = backend.encode(batch)
        found = encoded.known | backend.score_frames(encoded, frames)
    except Exception as error:  # ONNX Runtime's errors have no narrower base class.
        raise ModelError(f"the light form does not run ({str(error)[:300]})", CURE) from error

    tensors = tf.nest.map_structure(tf.constant, batch)
    tensors = tensors._replace(words=model.repair(tensors.words))
    words, inputs = model.featurizer.words(tensors), model.featurizer.inputs(tensors)
    # Both go on from the same trees, since the two searches break ties differently.
    heads = tf.constant(encoded.trees.heads, tf.int32)
    expected = network_outputs(model, words, inputs, lambda *_: heads, tf.cast(frames, tf.int32))

    mask = inputs.mask.numpy()
    masks: dict[str, Any] = dict.fromkeys(("rolesets", "rules", "senses"), ...)
    masks["roles"] = mask[frames[:, 0]]
    # The two pad a predicate's candidates to different lengths. Its best one is compared.
    expected.pop("roleset_logits", None)
    for name, tensor in expected.items():
        is_real = masks.get(name, mask)
        if not _agree(found[name][is_real], tensor.numpy()[is_real], tolerance):
            cause = f"the light form gives other scores than Keras does ({name})"
            raise ModelError(cause, CURE)


def _agree(found: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> bool:
    if expected.dtype.kind != "f":
        return bool(np.mean(found == expected) >= tolerance.share)
    # Masked logits are huge, and would swamp the standard deviation.
    found, expected = (np.maximum(scores, NEVER / 10) for scores in (found, expected))
    deviation = np.std(expected[expected > NEVER / 10])
    is_close = np.abs(found - expected) <= tolerance.error * deviation + 1e-4
    return bool(np.mean(is_close) >= tolerance.share)


def _sample_sentences(model: Model) -> Sequence[Sentence]:
    """Returns sentences with predicates. Every other one has a tree, with the model's relations."""
    relations, sentences = cycle(model.labels.relations or [""]), []
    for number, sentence in enumerate(read_corpus([_SAMPLE])[:_SENTENCES]):
        if number % 2 and not model.abilities.needs_parse:
            sentences.append(replace(sentence, heads=None, relations=None))
        else:
            sentences.append(replace(sentence, relations=tuple(islice(relations, len(sentence)))))
    return sentences
