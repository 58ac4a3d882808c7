"""MUC, B-cubed and CEAF-e, whose mean F1 is the CoNLL score, as in Pradhan and others (2014)."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

import numpy as np

Chains = Sequence[Collection[Hashable]]


def count_coreference(gold: Chains, predicted: Chains) -> np.ndarray:
    """Returns `[metric, precision or recall, numerator or denominator]` for one document.

    Add these up over a corpus, and pass the sum to `conll_f1`.
    """
    chain_of = {mention: number for number, chain in enumerate(gold) for mention in chain}
    # For each pair of a gold and a predicted chain, the number of mentions that they share.
    shared = Counter(
        (chain_of[mention], number)
        for number, chain in enumerate(predicted)
        for mention in chain
        if mention in chain_of
    )
    sizes = [list(map(len, chains)) for chains in (gold, predicted)]
    links = sum(count - 1 for count in shared.values())
    similarity = _best_matching(
        {(g, p): 2 * count / (sizes[0][g] + sizes[1][p]) for (g, p), count in shared.items()}
    )
    counts = np.zeros((3, 2, 2))
    for column, side in enumerate((1, 0)):  # Precision divides by the predicted chains' sizes.
        own = sizes[side]
        overlap = sum(count**2 / own[pair[side]] for pair, count in shared.items())
        counts[:, column] = (
            (links, sum(own) - len(own)),
            (overlap, sum(own)),
            (similarity, len(own)),
        )
    return counts


def f1_scores(counts: np.ndarray) -> np.ndarray:
    """Returns the F1 of MUC, B-cubed and CEAF-e, from 0 to 1."""
    precision, recall = (counts[..., 0] / np.maximum(counts[..., 1], 1)).T
    return 2 * precision * recall / np.maximum(precision + recall, 1e-12)


def conll_f1(counts: np.ndarray) -> float:
    """Returns the mean of those."""
    return float(f1_scores(counts).mean())


def _best_matching(similarities: dict[tuple[int, int], float]) -> float:
    """Returns the largest total of pairs in which no chain takes part twice."""
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from((g, -1 - p, weight) for (g, p), weight in similarities.items())
    parts = (graph.subgraph(nodes).copy() for nodes in networkx.connected_components(graph))
    pairs = (pair for part in parts for pair in networkx.max_weight_matching(part))
    return sum(graph.edges[pair]["weight"] for pair in pairs)
