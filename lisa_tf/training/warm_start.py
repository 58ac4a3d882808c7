"""Starts a new model from the weights of a trained one, which may have another design."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lisa_tf.corpus import Sentence
from lisa_tf.layers.embedders.transformer import Transformer
from lisa_tf.models.model import Model
from lisa_tf.models.naming import named_parts, named_variables
from lisa_tf.training.pruning import moments_of, prune_into

logger = logging.getLogger(__name__)


def copy_matching_weights(old: Model, new: Model, sentences: Sequence[Sentence]) -> None:
    """Copies each weight that has the same name and shape in both.

    A transformer with fewer layers copies evenly spaced ones, including the first and the last.
    One with narrower feed-forward layers copies the units that matter most on `sentences`.
    """
    sources, parts = named_variables(old), dict(named_parts(old))
    for name, layer in named_parts(new):
        larger = parts.get(name)
        if isinstance(layer, Transformer) and isinstance(larger, Transformer):
            depth = min(len(layer.blocks), len(larger.blocks))
            origins = [round(origin) for origin in np.linspace(0, len(larger.blocks) - 1, depth)]
            moments = moments_of(larger, sentences) if _is_narrower(layer, larger) else None
            for number, origin in enumerate(origins):
                block = named_variables(larger.blocks[origin])
                if moments:
                    prune_into(layer.blocks[number], larger.blocks[origin], moments[origin])
                    own = named_variables(layer.blocks[number])
                    block |= {key: own[key] for key in own if key.startswith(("widen", "narrow"))}
                sources |= {f"{name}.blocks.{number}.{key}": v for key, v in block.items()}
    copied = 0
    for name, variable in named_variables(new).items():
        if name in sources and sources[name].shape == variable.shape:
            variable.assign(sources[name].numpy())
            copied += math.prod(variable.shape)
    logger.info("The warm start gave %s of %s weights.", f"{copied:,}", f"{new.count_params():,}")


def _is_narrower(new: Transformer, old: Transformer) -> bool:
    """Whether they have one design, but for their depth and the new one's fewer hidden units."""
    own, other = new.architecture, old.architecture
    is_alike = replace(own, layers=other.layers, hidden=other.hidden) == other
    return is_alike and own.hidden < other.hidden
