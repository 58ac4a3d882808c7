"""The same decoding as in `graph`, with NumPy, for the light runtime."""
