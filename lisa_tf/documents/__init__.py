"""The first stage: from files and raw text to documents, and from those to sentences."""
