"""Lessons."""

from simulator.ui.feature import Feature


class Lessons(Feature):
    name = "lessons"
