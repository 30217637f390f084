"""Share."""

from simulator.ui.feature import Feature


class Share(Feature):
    name = "share"
