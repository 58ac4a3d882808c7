"""Encoders of where each word stands in the tree, seen from a predicate (Xia et al. 2019)."""
