"""The papers' optimizers, on TensorFlow's fused kernels: one operation for each variable.

Keras's Adam lacks the Nesterov momentum that LISA uses.
"""

from dataclasses import dataclass

import tensorflow as tf

from lisa_tf.errors import ConfigError

Slots = tuple[tf.Variable, tf.Variable]


@dataclass(frozen=True)
class Adam:
    """Kingma and Ba's, with LISA's defaults."""

    beta1: float = 0.9
    beta2: float = 0.98
    epsilon: float = 1e-12
    nesterov: bool = False

    def __post_init__(self) -> None:
        if not (0 <= self.beta1 < 1 and 0 <= self.beta2 < 1 and self.epsilon > 0):
            cure = "Keep beta1 and beta2 from 0 to below 1, and epsilon above 0."
            raise ConfigError(f"{self} cannot converge", cure)

    def update(
        self,
        weight: tf.Variable,
        slots: Slots,
        gradient: tf.Tensor,
        rate: tf.Tensor,
        step: tf.Tensor,
    ) -> None:
        """Takes step `step`, counted from 1, on this replica's copy of `weight`."""
        tf.raw_ops.ResourceApplyAdam(
            var=weight.handle,
            m=slots[0].handle,
            v=slots[1].handle,
            beta1_power=self.beta1**step,
            beta2_power=self.beta2**step,
            lr=rate,
            beta1=float(self.beta1),
            beta2=float(self.beta2),
            epsilon=float(self.epsilon),
            grad=gradient,
            use_nesterov=self.nesterov,
        )


@dataclass(frozen=True)
class Adadelta:
    """Zeiler's, with the defaults of He et al."""

    rho: float = 0.95
    epsilon: float = 1e-6

    def update(
        self,
        weight: tf.Variable,
        slots: Slots,
        gradient: tf.Tensor,
        rate: tf.Tensor,
        step: tf.Tensor,
    ) -> None:
        """Takes a step on this replica's copy of `weight`."""
        tf.raw_ops.ResourceApplyAdadelta(
            var=weight.handle,
            accum=slots[0].handle,
            accum_update=slots[1].handle,
            lr=rate,
            rho=float(self.rho),
            epsilon=float(self.epsilon),
            grad=gradient,
        )
