"""Runs a model's entity linker beside its backend: light, live, or through an export."""
