"""Splits words into the subword pieces that a pretrained transformer reads, in the graph."""
