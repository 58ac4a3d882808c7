"""Readers that turn a file into documents."""
