"""The delta chapter."""

from simulator.ui.chapters.chapter import Chapter


class DeltaChapter(Chapter):
    """A single layer, with the views that all chapters share."""
