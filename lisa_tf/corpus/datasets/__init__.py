"""Builds open corpora from their public sources."""
