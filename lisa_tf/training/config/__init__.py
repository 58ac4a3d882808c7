"""From gin files and flags to an `Experiment`. Nothing outside this package imports gin.

experiment.py   Parses the files and flags, and makes the `Experiment`. Start here.
registry.py     The names that gin files may use.
bindings.py     Reads gin text as plain data.
effect.py       Works out which bindings an experiment reads.
conditions.py   The settings that are read only together with others.
mistakes.py     Explains what is wrong with a binding.
"""
