"""Repeating an experiment over many seeds or values."""
