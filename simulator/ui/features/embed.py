"""Embed."""

from simulator.ui.feature import Feature


class Embed(Feature):
    name = "embed"
