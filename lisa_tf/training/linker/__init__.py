"""Trains an entity linker on top of a frozen model."""
