"""A teacher labels plain text, and a student learns from that: what `lisa distil` runs."""
