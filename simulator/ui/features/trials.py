"""Trials."""

from simulator.ui.feature import Feature


class Trials(Feature):
    name = "trials"
