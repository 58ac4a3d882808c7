"""Output layers: each turns the encoder's states into scores for one task."""
