import keras
import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models
from descent import PlainDescent

from lisa_tf import layers
from lisa_tf.models.naming import named_variables
from lisa_tf.training import Optimization
from lisa_tf.training.feeding import distribute
from lisa_tf.training.optimizers import Adadelta, Adam
from lisa_tf.training.schedules import InverseSqrt, Triangle
from lisa_tf.training.step import Trainer

GRADIENTS = np.random.default_rng(0).normal(size=(4, 3))


def after_steps(optimizer):
    weight, *slots = (tf.Variable(tf.zeros([3])) for _ in range(3))
    for step, gradient in enumerate(GRADIENTS, 1):
        optimizer.update(
            weight, slots, tf.constant(gradient, "float32"), 0.1, tf.constant(step * 1.0)
        )
    return weight.numpy()


@pytest.mark.parametrize("nesterov", [False, True])
def test_adam_follows_its_equations(nesterov):
    weight = m = v = 0
    for step, g in enumerate(GRADIENTS, 1):
        m, v = 0.9 * m + 0.1 * g, 0.98 * v + 0.02 * g**2
        direction = (0.9 * m + 0.1 * g if nesterov else m) / (1 - 0.9**step)
        weight -= 0.1 * direction / np.sqrt(v / (1 - 0.98**step))
    np.testing.assert_allclose(after_steps(Adam(nesterov=nesterov)), weight, rtol=1e-4)


def test_adadelta_follows_its_equations():
    weight = squares = changes = 0
    for g in GRADIENTS:
        squares = 0.95 * squares + 0.05 * g**2
        change = np.sqrt((changes + 1e-6) / (squares + 1e-6)) * g
        weight, changes = weight - 0.1 * change, 0.95 * changes + 0.05 * change**2
    np.testing.assert_allclose(after_steps(Adadelta()), weight, rtol=1e-4)


def test_schedules_peak_at_the_end_of_their_warm_up():
    paper = [InverseSqrt(100)(step, 1000) for step in (50, 100, 400)]
    assert paper == pytest.approx([0.05, 0.1, 0.05])
    assert InverseSqrt(0, 0.5, 10)(20, 1000) == 0.25
    for total in (20, 20_000):
        factors = [Triangle()(step, total) for step in range(1, total + 1)]
        assert (np.argmax(factors) + 1, max(factors)) == (total // 10, 1)
        assert min(factors) > 0


def test_keras_constraints_hold_after_an_update_and_its_embeddings_get_their_rate(eagerly):
    class Encoder(layers.SyntaxEncoder):
        def make_weights(self):
            self.vectors = keras.layers.Embedding(1, 4)
            self.mix = keras.layers.Dense(4, kernel_constraint=keras.constraints.NonNeg())

        def encode(self, forest, relations, frames, training=False):
            return self.mix(self.vectors(0 * tf.gather(relations, frames[:, 0])))

    model, strategy = (
        tiny_models.tiny_bilstm(Encoder, detector_units=0),
        tf.distribute.get_strategy(),
    )
    before = model.syntax.vectors.embeddings.numpy()
    assert model.syntax.mix.kernel.numpy().min() < 0
    trainer = Trainer(model, Optimization(learning_rate=0.01, embedding_factor=5), strategy)
    trainer.step(distribute([[support.TRAIN[:1]]], strategy), 1, 1, 1.0)
    assert model.syntax.mix.kernel.numpy().min() == 0
    # Adam's first step moves every weight by its learning rate.
    np.testing.assert_allclose(abs(model.syntax.vectors.embeddings.numpy() - before), 0.05, 1e-3)


def test_an_update_is_the_clipped_gradient_of_all_its_batches_on_all_replicas(mirrored):
    strategy = mirrored
    with strategy.scope():
        model = tiny_models.tiny_bilstm()
    twin = tiny_models.tiny_bilstm()
    twin.set_weights(model.get_weights())
    for layer in (*model._flatten_layers(), *twin._flatten_layers()):
        if isinstance(layer, layers.Dropout):
            layer.rate = 0
    update = [support.TRAIN[:3], support.TRAIN[3:4], support.TRAIN[4:6]]
    before = {name: weight.numpy() for name, weight in named_variables(model).items()}
    settings = Optimization(
        PlainDescent(),
        learning_rate=2.0,
        clip_norm=0.5,
        average_decay=0.9,
        embedding_factor=3,
        weight_decay=0.1,
    )
    trainer = Trainer(model, settings, strategy)
    measures = trainer.step(distribute([update], strategy, model=model), len(update), 1, 0.5)

    weights = {name: w for name, w in named_variables(twin).items() if w.trainable}
    with tf.GradientTape() as tape:
        prepared = twin.prepare(tiny_models.training_batch(support.TRAIN[:6]))
        loss = sum(twin.step_losses(prepared).values())
    gradients = [tf.convert_to_tensor(g) for g in tape.gradient(loss, list(weights.values()))]
    clipped, norm = tf.clip_by_global_norm(gradients, 0.5)
    assert norm > 0.5
    assert measures["loss"] == pytest.approx(float(loss), rel=1e-4)
    tables = {"embedder.learned.table", "indicator_vectors.table"}

    def check(share):
        for name, gradient in zip(weights, clipped, strict=True):
            change = 3 * gradient if name in tables else gradient
            if name not in tables and gradient.ndim == 2:
                change += 0.1 * before[name]
            for copy in strategy.experimental_local_results(named_variables(model)[name].value):
                np.testing.assert_allclose(copy, before[name] - share * change, atol=1e-5)

    with trainer.averaged_weights():
        check(0.9)  # At the first step, the average's decay is lowered to a tenth.
    check(1)
