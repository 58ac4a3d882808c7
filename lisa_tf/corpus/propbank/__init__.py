"""PropBank's frame files: the lexicon of rolesets, its examples, and what each role means."""
