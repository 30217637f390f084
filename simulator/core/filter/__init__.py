"""The adaptive filter: its signals, and its average over many of them."""
