"""Scores for coreference, entity types and speakers."""
