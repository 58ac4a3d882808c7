"""The compiled training step, and the state that it keeps besides the model's."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import tensorflow as tf

from lisa_tf.features.batch import Batch
from lisa_tf.layers.dropout import dropout_seed
from lisa_tf.models.model import Model
from lisa_tf.models.naming import named_variables
from lisa_tf.training.experiment import Optimization


class Trainer:
    """Updates a model that was made in the scope of `strategy`.

    Attributes:
        state: The optimizer's slots and the weights' averages, by name.
    """

    def __init__(
        self,
        model: Model,
        optimization: Optimization,
        strategy: tf.distribute.Strategy,
        seed: int = 0,
    ) -> None:
        self._seed = seed
        # A batch's operations are too small to keep all CPU cores busy, so two batches run at once.
        self._at_once = 1 if tf.config.list_logical_devices("GPU") else 2
        self._pool = ThreadPoolExecutor(self._at_once)
        self._model = model
        self._optimization = optimization
        self._strategy = strategy
        trainable = {id(weight) for weight in model.trainable_weights}
        pretrained = {id(weight) for weight in model.pretrained_weights()}
        variables = {name: v for name, v in named_variables(model).items() if id(v) in trainable}
        self._weights = {name: variable.value for name, variable in variables.items()}
        self._pretrained = {name for name, v in variables.items() if id(v) in pretrained}
        self._constraints = {name: v.constraint for name, v in variables.items() if v.constraint}
        self.state: dict[str, tf.Variable] = {}
        with strategy.scope():
            for name, weight in self._weights.items():
                for slot in ("first", "second"):
                    self.state[f"{name}/{slot}"] = tf.Variable(tf.zeros_like(weight), False)
                if optimization.average_decay:
                    self.state[f"{name}/average"] = tf.Variable(tf.identity(weight), False)
        self._differentiate: Any = None
        self._add = self._compile(_add)
        self._apply = self._compile(self.update)

    def step(self, batches: Any, count: int, step: int, factor: float) -> dict[str, float]:
        """Makes update `step` from each replica's next `count` batches, and returns its losses.

        Args:
            factor: Multiplies the learning rates.
        """
        if self._differentiate is None:
            self._differentiate = self._compile(self.gradients)
            if not tf.config.functions_run_eagerly():
                specs = batches.element_spec, tf.TensorSpec([2], tf.int64)
                self._differentiate = self._differentiate.get_concrete_function(*specs)
        # Dropout masks depend only on the run's seed, the step and the batch, so resuming is exact.
        seeds = [tf.constant([self._seed << 32 | step, n << 20], tf.int64) for n in range(count)]
        total = None
        for start in range(0, count, self._at_once):
            group = seeds[start : start + self._at_once]
            for part in self._pool.map(self._differentiate, [next(batches) for _ in group], group):
                total = part if total is None else self._add(total, part)
        measures = self._apply(total, tf.constant(float(step)), tf.constant(factor, tf.float32))
        first = self._strategy.experimental_local_results(measures)[0]
        # This waits for the device at every step, so that a run stops at the first NaN loss.
        return dict(zip(first, tf.stack(list(first.values())).numpy().tolist(), strict=True))

    @contextmanager
    def averaged_weights(self) -> Iterator[None]:
        """Within this context, the model has the moving average of its weights."""
        weights = self._weights if self._optimization.average_decay else {}
        originals = {name: weight.numpy() for name, weight in weights.items()}
        try:
            for name, weight in weights.items():
                weight.assign(self.state[f"{name}/average"])
            yield
        finally:
            for name, weight in weights.items():
                weight.assign(originals[name])

    def _compile(self, function: Any) -> Any:
        function = tf.autograph.experimental.do_not_convert(function)
        return tf.function(lambda *args: self._strategy.run(function, args), autograph=False)

    def gradients(
        self, batch: Any, seed: tf.Tensor
    ) -> tuple[dict[str, tf.Tensor], dict[str, tf.Tensor]]:
        """Returns one replica's gradients and losses for a batch, which may be prepared already."""
        prepared = self._model.prepare(batch) if isinstance(batch, Batch) else batch
        with tf.GradientTape() as tape, dropout_seed(seed):
            losses = self._model.step_losses(prepared)
            loss = tf.add_n(list(losses.values()))
        gradients = tape.gradient(loss, self._weights)
        # Adam moves every row of a table at every step, so sparse gradients would save little.
        dense = {name: tf.convert_to_tensor(g) for name, g in gradients.items() if g is not None}
        return dense, {"loss": loss, **losses}

    def update(self, total: Any, step: tf.Tensor, factor: tf.Tensor) -> dict[str, tf.Tensor]:
        """Applies a replica's sum of `gradients`, and returns the losses of all replicas."""
        settings = self._optimization
        # An all-reduce across workers needs tensors that are placed on a device.
        total = tf.nest.map_structure(tf.identity, total)
        # Gradients are summed and then clipped, so every replica makes the same update to its copy.
        gradients, losses = tf.distribute.get_replica_context().all_reduce("SUM", total)
        norm = tf.linalg.global_norm(list(gradients.values()))
        scale = tf.minimum(1.0, settings.clip_norm / norm) if settings.clip_norm else 1.0
        decay = tf.minimum(float(settings.average_decay), step / (step + 9))
        for name, gradient in gradients.items():
            weight, rate = self._weights[name], self._rate_of(name) * factor
            if settings.weight_decay and name.endswith("kernel"):
                _subtract(weight, rate * settings.weight_decay, weight)
            slots = self.state[f"{name}/first"], self.state[f"{name}/second"]
            settings.optimizer.update(weight, slots, gradient * scale, rate, step)
            if constraint := self._constraints.get(name):
                tf.raw_ops.AssignVariableOp(resource=weight.handle, value=constraint(weight))
            if settings.average_decay:
                average = self.state[f"{name}/average"]
                _subtract(average, 1 - decay, average - weight)
        return {**losses, "gradient_norm": norm}

    def _rate_of(self, name: str) -> float:
        settings = self._optimization
        if name in self._pretrained:
            return settings.pretrained_learning_rate
        is_embedding = name.endswith(("table", "embeddings"))  # In our layer, and in Keras's.
        return settings.learning_rate * (settings.embedding_factor if is_embedding else 1)


def _subtract(variable: tf.Variable, share: tf.Tensor, of: Any) -> None:
    """Computes `variable -= share * of` on this replica's copy, in one fused operation."""
    tf.raw_ops.ResourceApplyGradientDescent(var=variable.handle, alpha=share, delta=of)


def _add(left: Any, right: Any) -> Any:
    return tf.nest.map_structure(tf.add, left, right)
