"""What a model reads off a word's letters, as patterns in RE2's syntax."""

AFFIXES = (r"(?s)^(.{3}).+$", r"(?s)^.+(.{3})$", r"(?s)^.+(.{2})$", r"(?s)^.+(.)$")
"""The group of each is an affix. A word that is too short to match is its own."""
SHAPES = ((r"[\p{Ll}\p{Lo}]+", "x"), (r"\p{Lu}{2,}", "XX"), (r"\p{Lu}", "X"), (r"\p{N}+", "0"))
"""Replacements that, in turn, make "Xx-0" of "Covid-19"."""
STRAIGHT_QUOTES = (("[\u2018\u2019]", "'"), ("[\u201c\u201d]", '"'))
"""Edited text has curly quotes throughout, and treebanks have few."""
