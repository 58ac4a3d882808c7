"""Ways in for pipelines that were written for other tools."""
