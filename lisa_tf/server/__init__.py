"""The HTTP server behind `lisa serve`. It needs the `serve` extra."""
