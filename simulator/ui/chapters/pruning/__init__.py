"""The views of the pruning chapter."""
