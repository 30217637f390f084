"""The perceptron chapter."""

from simulator.ui.chapters.chapter import Chapter


class PerceptronChapter(Chapter):
    """A single layer, with the views that all chapters share."""
