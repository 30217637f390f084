"""Predict."""

from simulator.ui.feature import Feature


class Predict(Feature):
    name = "predict"
