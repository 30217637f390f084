"""A chapter is a choice of controls and views over the one simulator."""

from simulator.ui.chapters.backprop import BackpropChapter
from simulator.ui.chapters.chapter import Chapter
from simulator.ui.chapters.delta import DeltaChapter
from simulator.ui.chapters.filter import FilterChapter
from simulator.ui.chapters.optimisers import OptimisersChapter
from simulator.ui.chapters.perceptron import PerceptronChapter
from simulator.ui.chapters.pruning import PruningChapter

CHAPTER_VIEWS: dict[str, type[Chapter]] = {
    "perceptron": PerceptronChapter,
    "delta": DeltaChapter,
    "optimisers": OptimisersChapter,
    "backprop": BackpropChapter,
    "pruning": PruningChapter,
    "filter": FilterChapter,
}
