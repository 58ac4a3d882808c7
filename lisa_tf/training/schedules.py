"""Learning-rate schedules. Each gives a factor for step `step`, from 1, of `total`."""

from dataclasses import dataclass

from lisa_tf.errors import ConfigError


@dataclass(frozen=True)
class InverseSqrt:
    """LISA's: min(step^-0.5, step * warmup_steps^-decay_rate).

    Without warm-up it is decay_rate^(step / decay_steps), or 1 if `decay_steps` is 0.
    """

    warmup_steps: int = 8000
    decay_rate: float = 1.5
    decay_steps: int = 5000

    def __post_init__(self) -> None:
        if min(self.warmup_steps, self.decay_rate, self.decay_steps) < 0:
            raise ConfigError("a setting of InverseSqrt is negative", "Use numbers from 0 up.")
        if not self.warmup_steps and self.decay_steps and self.decay_rate > 1:
            cause = (
                f"without warm-up, a decay_rate of {self.decay_rate} makes the learning rate grow"
            )
            raise ConfigError(cause, "Set decay_rate to 1 or less, or decay_steps to 0.")

    def __call__(self, step: int, total: int) -> float:
        if self.warmup_steps:
            return min(step**-0.5, step * self.warmup_steps**-self.decay_rate)
        return self.decay_rate ** (step / self.decay_steps) if self.decay_steps else 1.0


@dataclass(frozen=True)
class Triangle:
    """Rises to 1 and falls to 0 in straight lines, so that it fits a run of any length.

    Attributes:
        warmup_share: The share of the run that it rises for.
        warmup_steps: The steps that it rises for, in place of `warmup_share`.
    """

    warmup_share: float = 0.1
    warmup_steps: int | None = None

    def __call__(self, step: int, total: int) -> float:
        rise = self.warmup_share * total if self.warmup_steps is None else self.warmup_steps
        return step / rise if step <= rise else (total + 1 - step) / (total + 1 - rise)
