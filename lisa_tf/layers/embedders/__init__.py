"""The inputs of a model: words in, vectors out."""
