"""Sentences in, something to look at out."""
