"""The best tree for a parser's scores, as `decoding/graph/trees.py` finds it with TensorFlow.

The search is our own: `ufal.chu_liu_edmonds` is under the GPL, and NetworkX makes an object of
every arc, of which a sentence may have 250,000.
"""

import numpy as np


def best_trees(logits: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Returns the heads of the best tree with one root for `[batch, dependent, head]` logits.

    A root is scored as its own head. Heads count from 1, with 0 for the root and -1 at padding.
    """
    own = np.arange(logits.shape[1])
    mask = own < lengths[:, None]
    best = np.where(mask[:, None], logits, -np.inf).argmax(2)
    heads = np.where(mask & (best != own), best + 1, 0)
    # Nine times in ten, each word's best head makes a tree already.
    is_tree = ~_ends_in_a_cycle(heads).any(1) & ((mask & (heads == 0)).sum(1) == 1)
    for row in np.flatnonzero(~is_tree & (lengths > 0)):
        length = lengths[row]
        heads[row, :length] = _best_tree(logits[row, :length, :length])
    return np.where(mask, heads, -1)


def _ends_in_a_cycle(heads: np.ndarray) -> np.ndarray:
    """Marks the words that never reach a root, which pointer jumping leaves at a head above 0."""
    above = np.concatenate([np.zeros_like(heads[:, :1]), heads], 1)
    rows = np.arange(len(heads))[:, None]
    for _ in range(heads.shape[1].bit_length()):
        above = above[rows, above]
    return above[:, 1:] != 0


def _best_tree(logits: np.ndarray) -> np.ndarray:
    logits = np.nan_to_num(logits.astype(np.float64), nan=-1e9, posinf=1e9, neginf=-1e9)
    scores = np.full((len(logits) + 1,) * 2, -np.inf)  # Node 0 is above the root.
    scores[1:, 0], scores[1:, 1:] = logits.diagonal(), logits
    np.fill_diagonal(scores[1:, 1:], -np.inf)
    heads = _best_forest(scores)
    if np.count_nonzero(heads == 0) > 1:
        # When a root costs more than any arc can gain, the best forest has only one.
        scores[1:, 0] -= len(logits) * np.ptp(logits) + 1
        heads = _best_forest(scores)
    return heads


def _best_forest(scores: np.ndarray) -> np.ndarray:
    """Chu-Liu/Edmonds: contracts each cycle of best heads to a node, and then expands them."""
    shrunk = []
    while cycle := _find_cycle((heads := scores.argmax(1)).tolist()):
        rest = np.delete(np.arange(len(scores)), cycle)
        # [cycle, rest]: what a member loses by leaving the cycle for a head outside it.
        leaving = scores[cycle][:, rest] - scores[cycle, heads[cycle]][:, None]
        joining = scores[rest][:, cycle]
        shrunk.append((heads, np.array(cycle), rest, leaving.argmax(0), joining.argmax(1)))
        smaller = np.full((len(rest) + 1,) * 2, -np.inf)  # The cycle is its last node.
        smaller[:-1, :-1] = scores[rest][:, rest]
        smaller[-1, :-1], smaller[:-1, -1] = leaving.max(0), joining.max(1)
        scores = smaller
    for larger, members, rest, leavers, joined in reversed(shrunk):
        outer, of_cycle = heads[:-1], heads[-1]
        larger[rest] = np.where(outer == len(rest), members[joined], rest.take(outer, mode="clip"))
        larger[members[leavers[of_cycle]]] = rest[of_cycle]
        heads = larger
    return heads[1:]


def _find_cycle(heads: list[int]) -> list[int]:
    reached_from = {0: 0}
    for start in range(1, len(heads)):
        path, node = [], start
        while node not in reached_from:
            reached_from[node] = start
            path.append(node)
            node = heads[node]
        if reached_from[node] == start:
            return path[path.index(node) :]
    return []
