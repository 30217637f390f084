"""The backpropagation chapter."""

from markupsafe import Markup

from simulator.session.frame import Frame
from simulator.ui.chapters.chapter import Chapter
from simulator.ui.views.network_working import network_working


class BackpropChapter(Chapter):
    def working(self, frame: Frame) -> Markup:
        return network_working(frame)
