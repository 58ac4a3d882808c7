"""Splits words into the pieces that a pretrained transformer reads, in the graph."""
