"""The pruning chapter."""

from simulator.ui.chapters.backprop import BackpropChapter


class PruningChapter(BackpropChapter):
    """An overgrown network."""
