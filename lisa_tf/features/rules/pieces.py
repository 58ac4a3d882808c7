"""Limits on how words are cut into a transformer's pieces, and how those are laid out."""

MAX_CHARACTERS = 1000
"""Only this much of a word is read, which bounds the time that one word takes."""
MAX_PIECES = 128
"""Only this many pieces of one word are read, which bounds the memory that a sentence takes."""


def capacity_and_stride(size: int) -> tuple[int, int]:
    """Returns how many of a sentence's pieces fit in a window, and how far apart windows start."""
    capacity = size - 2  # One piece opens the window, and one closes it.
    return capacity, max(capacity // 2, 1)
