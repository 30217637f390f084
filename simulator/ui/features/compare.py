"""Compare."""

from simulator.ui.feature import Feature


class Compare(Feature):
    name = "compare"
