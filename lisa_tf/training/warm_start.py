"""Starts a new model from the weights of a trained one, which may have another design."""

import logging
import math

import numpy as np

from lisa_tf.layers.embedders.transformer import Transformer
from lisa_tf.models.model import Model
from lisa_tf.models.naming import named_parts, named_variables

logger = logging.getLogger(__name__)


def copy_matching_weights(old: Model, new: Model) -> None:
    """Copies each weight that has the same name and shape in both.

    A transformer with fewer layers copies evenly spaced ones, including the first and the last.
    """
    sources, parts = named_variables(old), dict(named_parts(old))
    for name, layer in named_parts(new):
        deeper = parts.get(name)
        if isinstance(layer, Transformer) and isinstance(deeper, Transformer):
            depth = min(len(layer.blocks), len(deeper.blocks))
            for number, origin in enumerate(np.linspace(0, len(deeper.blocks) - 1, depth)):
                block = named_variables(deeper.blocks[round(origin)])
                sources |= {f"{name}.blocks.{number}.{key}": v for key, v in block.items()}
    copied = 0
    for name, variable in named_variables(new).items():
        if name in sources and sources[name].shape == variable.shape:
            variable.assign(sources[name].numpy())
            copied += math.prod(variable.shape)
    logger.info("The warm start gave %s of %s weights.", f"{copied:,}", f"{new.count_params():,}")
