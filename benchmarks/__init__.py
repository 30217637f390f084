"""Measurements of the product. docs/performance.md has the commands and the figures."""
