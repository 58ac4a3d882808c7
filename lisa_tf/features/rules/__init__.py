"""The rules and tables that the `graph` and `light` features share."""
