"""From gin files and flags to an `Experiment`. Nothing outside this package imports gin."""
