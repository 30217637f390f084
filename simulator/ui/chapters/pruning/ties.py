"""Lines that run together, drawn so that each shows and none leaves its true values."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from simulator.core.arrays import Matrix
from simulator.ui.drawing.clipping import joined, segments_of


def stripes(lines: list[Matrix], width: float) -> list[Matrix]:
    """Lines of rows (x, y) take turns along a stretch that they share, about `width` of x each."""
    drawn: list[list[list[float]]] = [[] for _ in lines]
    turns: dict[tuple[int, ...], int] = defaultdict(int)
    for (x0, y0, x1, y1), sharers in _sharers([segments_of(line) for line in lines]).items():
        count = max(round(abs(x1 - x0) / width), 1) if len(sharers) > 1 else 1
        for start, end in pairwise(np.linspace((x0, y0), (x1, y1), count + 1).tolist()):
            drawn[sharers[turns[sharers] % len(sharers)]].append(start + end)
            turns[sharers] += 1
    # Each line runs from right to left, but its shared stretches were met in another's order.
    return [joined(np.array(sorted(ends, reverse=True)).reshape(-1, 4)) for ends in drawn]


def markers(lines: list[Matrix]) -> list[Matrix]:
    """Each line's points, less those where it is another's turn to be marked."""
    marked: list[list[tuple[float, ...]]] = [[] for _ in lines]
    for turn, (point, sharers) in enumerate(_sharers(lines).items()):
        marked[sharers[turn % len(sharers)]].append(point)
    return [np.array(points).reshape(-1, 2) for points in marked]


def _sharers(tables: list[Matrix]) -> dict[tuple[float, ...], tuple[int, ...]]:
    """Each row, and the tables that have it."""
    found: dict[tuple[float, ...], tuple[int, ...]] = defaultdict(tuple)
    for index, rows in enumerate(tables):
        for row in rows.tolist():
            found[tuple(row)] += (index,)
    return found
