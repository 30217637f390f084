"""Display."""

from simulator.ui.feature import Feature


class Display(Feature):
    name = "display"
