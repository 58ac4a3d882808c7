"""Runs a model: the functions that an export serves, and the backend of a live model."""
