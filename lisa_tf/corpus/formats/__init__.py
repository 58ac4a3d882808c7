"""Readers and writers for the file formats of annotated corpora."""
