"""Narrows a trained transformer's feed-forward layers, with the least change to their outputs.

It is Optimal Brain Surgeon (Hassibi and Stork 1993), applied to whole hidden units: the unit that
the others can best stand in for is removed, they take over its work, and so on.
"""

from collections.abc import Sequence

import numpy as np

from lisa_tf.corpus import Sentence
from lisa_tf.features.batch import make_batch
from lisa_tf.features.batching import Batching
from lisa_tf.layers.embedders.transformer import Transformer
from lisa_tf.layers.transformer_block import HIDDEN_UNITS, TransformerBlock
from lisa_tf.ops import recording

_SAMPLE_SENTENCES = 2000
_DAMPING = 1e-3  # Of the mean square activation. It keeps rare units from getting huge weights.


def moments_of(transformer: Transformer, sentences: Sequence[Sentence]) -> list[np.ndarray]:
    """Returns, for each block, the mean product of every two hidden units over a sample of text.

    Each is `[units + 1, units + 1]`. The last unit is always 1, and stands for the bias.
    """
    rows = np.random.default_rng(0).permutation(len(sentences))[:_SAMPLE_SENTENCES]
    sample = [Sentence(sentences[row].words) for row in rows]
    size = transformer.architecture.hidden + 1
    sums = [np.zeros((size, size)) for _ in transformer.blocks]
    for group in Batching(tokens=2000).group(sample, range(len(sample))):
        batch = make_batch([sample[index] for index in group])
        with recording(HIDDEN_UNITS) as blocks:
            transformer(batch.words, batch.lengths)
        for total, units in zip(sums, blocks, strict=True):
            units = np.pad(np.asarray(units, np.float32), [(0, 0), (0, 1)], constant_values=1)
            total += units.T @ units
    return [total / total[-1, -1] for total in sums]


def prune_into(narrow: TransformerBlock, wide: TransformerBlock, moments: np.ndarray) -> None:
    """Sets the feed-forward layers of `narrow` from those of `wide`."""
    outgoing = np.vstack([wide.narrow.kernel.numpy(), wide.narrow.bias.numpy()])
    kept, outgoing = choose_units(moments, outgoing, narrow.hidden_size)
    narrow.widen.kernel.assign(wide.widen.kernel.numpy()[:, kept])
    narrow.widen.bias.assign(wide.widen.bias.numpy()[kept])
    narrow.narrow.kernel.assign(outgoing[:-1])
    narrow.narrow.bias.assign(outgoing[-1])


def choose_units(
    moments: np.ndarray, outgoing: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the positions of `count` units, and new weights for them and for the bias.

    Args:
        outgoing: `[units + 1, width]`: the weights from each unit, and last the bias.
    """
    weights, damping = outgoing.astype(np.float64), _DAMPING * np.diag(moments)[:-1].mean()
    inverse = np.linalg.inv(moments + damping * np.eye(len(moments)))
    kept = np.arange(len(moments) - 1)
    while len(kept) > count:
        # How much the squared error would grow without each unit, once the rest are refitted.
        costs = np.square(weights[kept]).sum(1) / inverse[kept, kept]
        unit = kept[costs.argmin()]
        shares = inverse[:, unit] / inverse[unit, unit]
        weights -= np.outer(shares, weights[unit])
        inverse -= np.outer(shares, inverse[unit])
        kept = kept[kept != unit]
    return kept, weights[[*kept, -1]].astype(np.float32)
