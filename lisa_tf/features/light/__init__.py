"""The same features as in `graph`, computed with NumPy for the light runtime."""
