"""Chooses the devices of a run."""

import json
import logging
import os
from typing import Any

import tensorflow as tf

from lisa_tf.errors import ConfigError

logger = logging.getLogger(__name__)

_EXAMPLE = '{"cluster": {"worker": ["a:2222", "b:2222"]}, "task": {"type": "worker", "index": 0}}'


def make_strategy(num_gpus: int | None = None, kind: str | None = None) -> tf.distribute.Strategy:
    """Returns a strategy. For several workers, call this before TensorFlow runs any operation.

    Args:
        num_gpus: How many of this machine's GPUs to use; by default one, or all if mirrored.
        kind: "one", "mirrored" or "multi_worker". By default it is the last if TF_CONFIG is set,
            and otherwise follows from `num_gpus`.
    """
    gpus = tf.config.list_physical_devices("GPU")
    # The original's default of one GPU also runs on a machine that has none.
    if (num_gpus or 0) > max(len(gpus), 1):
        cause = f"--num_gpus is {num_gpus}, but TensorFlow sees {len(gpus)}"
        raise ConfigError(cause, 'Lower it, or install GPU support: pip install ".[cuda]".')
    is_several = (num_gpus or 0) > 1
    if kind == "one" and is_several:
        raise ConfigError(f"--strategy one cannot use {num_gpus} GPUs", "Leave one of them out.")
    if num_gpus is not None and gpus:
        tf.config.set_visible_devices(gpus[:num_gpus], "GPU")
    if kind == "multi_worker" or (kind is None and os.environ.get("TF_CONFIG")):
        return _join_workers()
    if kind == "mirrored" or is_several:
        devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
        return tf.distribute.MirroredStrategy([device.name for device in devices])
    return tf.distribute.get_strategy()


def _join_workers() -> tf.distribute.Strategy:
    cure = f"Start the workers with bin/launch, or give each a TF_CONFIG like {_EXAMPLE}."
    try:
        config: Any = json.loads(os.environ.get("TF_CONFIG", ""))
        jobs, task = config["cluster"], config["task"]
        address = jobs[task["type"]][int(task["index"])]
    except (ValueError, LookupError, TypeError) as error:
        raise ConfigError("TF_CONFIG names no cluster with this task in it", cure) from error
    if odd := set(jobs) - {"chief", "worker"}:
        raise ConfigError(f"TF_CONFIG has the job {min(odd)}; only workers take part", cure)
    logger.info("Waiting at %s for all %d worker(s).", address, sum(map(len, jobs.values())))
    ways = tf.distribute.experimental.CommunicationImplementation
    way = ways.NCCL if tf.config.get_visible_devices("GPU") else ways.AUTO
    options = tf.distribute.experimental.CommunicationOptions(implementation=way)
    try:
        return tf.distribute.MultiWorkerMirroredStrategy(communication_options=options)
    except (tf.errors.OpError, ValueError) as error:
        cause = f"the workers could not meet ({str(error).strip().splitlines()[0]})"
        cure = "Check that all are running, and that each port is free and can be reached."
        raise ConfigError(cause, cure) from error
