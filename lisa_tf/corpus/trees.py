"""Dependency trees. Heads count from 1, with 0 for a root."""

from collections.abc import Iterable, Iterator, Sequence


def find_fault(heads: Sequence[int]) -> tuple[int, str] | None:
    """Returns the position and description of what keeps `heads` from being a forest, if any."""
    for word, head in enumerate(heads):
        if not 0 <= head <= len(heads):
            return word, f"word {word + 1} has head {head}, outside 0 to {len(heads)}"
    first_reached_from = [0] * (len(heads) + 1)
    for start in range(1, len(heads) + 1):
        node = start
        while node and not first_reached_from[node]:
            first_reached_from[node] = start
            node = heads[node - 1]
        if node and first_reached_from[node] == start:
            return node - 1, f"the heads form a cycle through word {node}"
    return None


def tree_positions(heads: Sequence[int], predicates: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Yields the steps from each predicate, and from each word, up to their common ancestor.

    Words of different trees meet one step above their roots.
    """
    for predicate in predicates if heads else ():
        node = predicate + 1
        above = {node: 0}
        while node:
            node = heads[node - 1]
            above[node] = len(above)
        for word in range(1, len(heads) + 1):
            node, steps = word, 0
            while node not in above:
                node, steps = heads[node - 1], steps + 1
            yield above[node], steps
