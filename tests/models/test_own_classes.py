"""Users' own classes, made of Keras's layers, in our training step and our saved format."""

import keras
import numpy as np
import pytest
import safetensors.numpy
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers, models
from lisa_tf.checksums import write_checksums
from lisa_tf.errors import ModelError
from lisa_tf.export.onnx import add_light_form
from lisa_tf.features.batch import Totals
from lisa_tf.layers.dropout import dropout_seed
from lisa_tf.models.naming import named_variables
from lisa_tf.training import Optimization
from lisa_tf.training.feeding import distribute
from lisa_tf.training.step import Trainer

register = keras.saving.register_keras_serializable("tests")
SENTENCES = [sentence for sentence in support.TRAIN if sentence.frames][:4]


class OnRelations(layers.SyntaxEncoder):
    def encode(self, forest, relations, frames):
        return self.mix(tf.gather(self.relation_vectors(relations), frames[:, 0]))


@register
class AllFromKeras(OnRelations):
    def make_weights(self):
        self.dense = keras.layers.Dense(4)
        self.convolution = keras.layers.Conv1D(4, 3, padding="same")
        self.places = keras.layers.Embedding(50, 4)
        self.attention = keras.layers.MultiHeadAttention(2, 2, use_bias=False)
        self.stack = keras.Sequential([keras.layers.Dense(4, "gelu"), keras.layers.Dense(4)])
        self._norms = [keras.layers.BatchNormalization(), keras.layers.LayerNormalization()]

    def mix(self, states):
        states = self.convolution(self.dense(states)) + self.places(tf.range(tf.shape(states)[1]))
        return self._norms[1](self._norms[0](self.stack(self.attention(states, states))))


def bilstm(syntax):
    return models.BiLstm(support.LABELS, layers.Spelling(4, 16), syntax, 4, 1, 4, 1.0, 0, 0, 0)


def one_update(model, batches, strategy=None):
    strategy = strategy or tf.distribute.get_strategy()
    rounds = len(batches) // strategy.num_replicas_in_sync
    feed = distribute([batches], strategy, model=model)
    return Trainer(model, Optimization(), strategy).step(feed, rounds, 1, 1.0)


def test_every_weight_of_kerass_layers_is_trained_saved_packed_and_needed(tmp_path):
    model = tiny_models.shaken(bilstm(AllFromKeras(support.LABELS, 4)))
    before = [weight.numpy() for weight in model.syntax.weights]
    one_update(model, [SENTENCES])
    for old, weight in zip(before, model.syntax.weights, strict=True):
        # Batch normalization cancels the bias before it, which so gets no gradient.
        assert (weight.numpy() != old).any() or weight is model.syntax.stack.layers[1].bias

    models.save_model(model, tmp_path)
    for saved, loaded in zip(model.weights, models.load_model(tmp_path).weights, strict=True):
        np.testing.assert_array_equal(loaded.numpy(), saved.numpy())
    add_light_form(tmp_path)  # It checks the form against Keras.

    arrays = safetensors.numpy.load_file(tmp_path / "weights.safetensors")
    del arrays["syntax.attention._query_dense._kernel"]
    safetensors.numpy.save_file(arrays, tmp_path / "weights.safetensors")
    (tmp_path / "checksums.json").unlink()
    write_checksums(tmp_path)
    with pytest.raises(ModelError, match=r"lacks the weight syntax\.attention\._query_dense"):
        models.load_model(tmp_path)


def test_a_variable_that_keras_does_not_track_is_refused():
    model = bilstm(None)
    model.gain = tf.Variable(1.0)
    with pytest.raises(ModelError, match=r"gain is a tf\.Variable"):
        named_variables(model)


class Regularized(OnRelations):
    def make_weights(self):
        half = keras.initializers.Constant(0.5)
        self.dense = keras.layers.Dense(4, None, True, half, kernel_regularizer="l2")

    def mix(self, states):
        self.add_loss(3 + 0 * tf.reduce_mean(states))
        return self.dense(states)


def test_regularizers_and_added_losses_count_once_however_an_update_is_split(mirrored):
    expected = 0.01 * 16 * 0.5**2 + 3
    model = bilstm(Regularized(support.LABELS, 4))
    with tf.GradientTape() as tape:
        loss = tiny_models.losses_of(model, SENTENCES)["regularization"]
    assert float(loss) == pytest.approx(expected)
    np.testing.assert_allclose(tape.gradient(loss, model.syntax.dense.kernel), 0.01, rtol=1e-5)
    with mirrored.scope():
        model = bilstm(Regularized(support.LABELS, 4))
    measures = one_update(model, [[sentence] for sentence in SENTENCES], mirrored)
    assert measures["regularization"] == pytest.approx(expected)
    assert measures["loss"] == pytest.approx(expected + measures["roles"])


def test_a_mean_over_a_batch_without_predicates_is_no_loss():
    bare = next(sentence for sentence in support.TRAIN if not sentence.frames)
    model = bilstm(Regularized(support.LABELS, 4))
    losses = tiny_models.losses_of(model, [bare], Totals.of([bare, bare]))
    assert float(losses["regularization"]) == pytest.approx(0.01 * 16 * 0.5**2 / 2)


class Dropping(OnRelations):
    def __init__(self, labels, drop):
        super().__init__(labels, 64)
        self.drop, self.masks = drop, []

    def mix(self, states):
        self.masks.append(self.drop(tf.ones([64])))
        return states


@pytest.mark.parametrize("kind", [layers.Dropout, keras.layers.Dropout])
def test_dropout_in_a_syntax_encoder_depends_on_the_step_and_the_replica_alone(kind, mirrored):
    syntax = Dropping(support.LABELS, kind(0.5))
    model = bilstm(layers.Combination([syntax]))
    example = model.prepare(tiny_models.training_batch(SENTENCES[:1]))

    def mask_at(step):
        with dropout_seed(tf.constant([step, 0], tf.int64)):
            model.step_losses(example)
        return syntax.masks[-1]

    first, second, again = (mask_at(step).numpy().tolist() for step in (1, 2, 1))
    assert syntax.masks[0].numpy().all()  # Building the model was not training.
    assert set(first) == {0, 2}
    assert first == again != second
    of_replicas = mirrored.experimental_local_results(mirrored.run(mask_at, [1]))
    assert [mask.numpy().tolist() == first for mask in of_replicas] == [True, False]


def test_a_syntax_encoder_may_ask_whether_it_is_training():
    class Asking(layers.SyntaxEncoder):
        def encode(self, forest, relations, frames, training):
            modes.append(training)
            return tf.gather(self.relation_vectors(relations), frames[:, 0])

    modes = []
    tiny_models.losses_of(bilstm(Asking(support.LABELS, 4)), SENTENCES[:1])
    assert modes == [False, True]


@register
class Deeper(models.BiLstm):
    def __init__(self, *args, gain=1, **kwargs):
        super().__init__(*args, **kwargs)
        self.gain = gain


def test_the_arguments_that_a_subclass_passes_on_are_saved(tmp_path):
    models.save_model(
        Deeper(support.LABELS, layers.Spelling(4, 16), None, 4, depth=1, gain=2), tmp_path
    )
    loaded = models.load_model(tmp_path)
    assert (type(loaded), loaded.units, loaded.depth, loaded.gain) == (Deeper, 4, 1, 2)


def test_methods_that_would_be_skipped_are_refused():
    with pytest.raises(TypeError, match=r"Shouted\.embed would not run"):
        type("Shouted", (layers.Spelling,), {"embed": lambda *_: None})
    with pytest.raises(ModelError, match="Ensemble cannot be trained"):
        tiny_models.losses_of(models.Ensemble([bilstm(None)]), SENTENCES)
