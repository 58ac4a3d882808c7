"""The training step holds a network and its losses, and nothing that a GPU would wait for."""

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers, models
from lisa_tf.corpus.propbank.frame_files import frame_lexicon
from lisa_tf.layers.dropout import dropout_seed
from lisa_tf.pretrained import load_elmo, load_transformer
from lisa_tf.training import Optimization
from lisa_tf.training.step import Trainer

SEED = np.array([1, 2], np.int64)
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
def test_a_prepared_batch_gives_the_same_losses_with_no_string_or_tree_search(name, weights):
    model, batch = FAMILIES[name](weights), tiny_models.training_batch(support.TRAIN[:3])
    example = model.prepare(batch)
    with dropout_seed(SEED):
        expected = model.compute_losses(batch)
    with dropout_seed(SEED):
        found = model.step_losses(example)
    assert found.keys() == expected.keys()
    np.testing.assert_allclose(list(found.values()), list(expected.values()), rtol=1e-5)

    held = operations(model.step_losses, example)
    assert not [op.name for op in held if any(out.dtype == tf.string for out in op.outputs)]
    assert not [op.name for op in held if "SpanningTree" in op.type or "PyFunc" in op.type]


@pytest.mark.parametrize("name", ["lisa", "flagship"])
def test_a_whole_step_compiles_with_xla(name, weights):
    model = FAMILIES[name](weights)
    for layer in model._flatten_layers():
        if isinstance(layer, layers.Dropout):
            layer.rate *= 1e-9  # XLA draws other numbers, so masks are made but drop nothing.
    trainer = Trainer(model, Optimization(average_decay=0.9), tf.distribute.get_strategy())
    example = model.prepare(tiny_models.training_batch(support.TRAIN[:2]))
    gradients, losses = trainer.gradients(example, tf.constant(SEED))
    before = model.tagger.classifier.kernel.numpy()

    # XLA refuses any operation that has no kernel for a device.
    @tf.function(jit_compile=True, autograph=False)
    def step(example, seed):
        return trainer.update(trainer.gradients(example, seed), tf.constant(1.0), tf.constant(1.0))

    expected = {**losses, "gradient_norm": tf.linalg.global_norm(list(gradients.values()))}
    for task, value in step(example, SEED).items():
        assert float(value) == pytest.approx(float(expected[task]), rel=1e-3), task
    assert (model.tagger.classifier.kernel.numpy() != before).any()
