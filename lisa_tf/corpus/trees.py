"""Checks on dependency trees. Heads count from 1, with 0 for a root."""

from collections.abc import Sequence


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
