"""Decides each event's negation, status and source.

`stance` has the algebra: what an operator such as "must" or "deny" does to what it governs. `scope`
applies it down a tree, from the root. The other modules each find one kind of operator.
"""
