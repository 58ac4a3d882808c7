"""The training step holds a network and its losses, and nothing that a GPU would wait for."""

import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers, models
from lisa_tf.corpus.propbank.frame_files import frame_lexicon
from lisa_tf.pretrained import load_elmo, load_transformer

CRF = models.Decoding(crf=True)


def flagship(weights):
    transformer = load_transformer(weights / "bert", layers=1, fine_tune=True)
    inputs = layers.Concatenation([transformer, layers.Spelling(4, 16)])
    return tiny_models.tiny_flagship(
        inputs=inputs, decoding=CRF, lexicon=frame_lexicon(support.FRAMES)
    )


FAMILIES = {
    "flagship": flagship,
    "lisa": lambda _: tiny_models.tiny_lisa(pos_heads=[(1, 1)], relation_heads=[(1, 0)]),
    "guessed-rolesets": lambda _: tiny_models.tiny_flagship(),
    "bilstm": lambda weights: models.BiLstm(
        support.LABELS, load_elmo(weights / "elmo"), layers.Pattern(support.LABELS, 4), 4, 1
    ),
    "parser": lambda _: tiny_models.tiny_parser(),
}


def operations(function, *args):
    graph = tf.function(function, autograph=False).get_concrete_function(*args).graph
    bodies = [body.graph for body in graph._functions.values()]
    return [operation for part in (graph, *bodies) for operation in part.get_operations()]


@pytest.mark.parametrize("name", FAMILIES)
def test_a_step_has_no_string_and_no_tree_search(name, weights):
    model = FAMILIES[name](weights)
    example = model.prepare(tiny_models.training_batch(support.TRAIN[:3]))
    held = operations(model.step_losses, example)
    assert not [op.name for op in held if any(out.dtype == tf.string for out in op.outputs)]
    assert not [op.name for op in held if "SpanningTree" in op.type or "PyFunc" in op.type]
