"""From sentences to arrays, with NumPy alone."""
