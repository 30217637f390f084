"""The optimisers chapter."""

from simulator.ui.chapters.chapter import Chapter


class OptimisersChapter(Chapter):
    """A single layer, with the views that all chapters share."""
