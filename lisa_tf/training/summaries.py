"""Shows a run's configuration in TensorBoard."""

import textwrap

import tensorflow as tf
from tensorboard.plugins.hparams import api as hp

from lisa_tf.training.config.effect import settings_of


def write_config(config: str, name: str, step: int) -> None:
    """Writes `config` for the Text tab, and its settings for the HParams tab, which compares runs.

    Args:
        name: Identifies the run in the HParams table.
    """
    if not config:
        return
    # TensorBoard renders Markdown, in which an indented block is shown as it is.
    tf.summary.text("config", textwrap.indent(config, "    "), step)
    settings = {
        setting: value if isinstance(value, bool | int | float | str) else repr(value)
        for setting, value in settings_of(config).items()
    }
    hp.hparams(settings, trial_id=name)
