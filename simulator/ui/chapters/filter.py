"""The filter chapter."""

from simulator.ui.chapters.chapter import Chapter


class FilterChapter(Chapter):
    """A single layer, with the views that all chapters share."""
