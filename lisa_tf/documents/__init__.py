"""The first stage: from files and raw text to sentences."""
