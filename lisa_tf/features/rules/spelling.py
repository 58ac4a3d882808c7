"""The features of a word's spelling, as patterns in RE2's syntax."""

AFFIXES = (r"(?s)^(.{3}).+$", r"(?s)^.+(.{3})$", r"(?s)^.+(.{2})$", r"(?s)^.+(.)$")
"""Each captures a prefix or a suffix. A word that is too short to match is used whole."""
SHAPES = ((r"[\p{Ll}\p{Lo}]+", "x"), (r"\p{Lu}{2,}", "XX"), (r"\p{Lu}", "X"), (r"\p{N}+", "0"))
"""Replacements that, in turn, make "Xx-0" of "Covid-19"."""
STRAIGHT_QUOTES = (("[\u2018\u2019]", "'"), ("[\u201c\u201d]", '"'))
"""Replacements of curly quotes, which are common in edited text but rare in treebanks."""
