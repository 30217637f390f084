"""Shares each turn of Play between training and drawing, so that frames come evenly."""

from time import perf_counter

from simulator.session.session import Session
from simulator.ui.screen import Detail

_TURN = 0.0142  # Seconds: with the usual overruns, just under a frame at 60 a second.
QUICK_TURN = 0.022  # After longer turns, one more in hand would keep Pause waiting too long.
_LEAST_WORK, _MOST_WORK = 0.003, 0.04
# The plots are drawn for every frame, but nobody reads text more often than this, in seconds.
_INTERVALS = {Detail.CAPTIONS: 0.07, Detail.WORKING: 0.2, Detail.CONTROLS: 0.5}


class Pacer:
    def __init__(self) -> None:
        self._due = dict.fromkeys(_INTERVALS, 0.0)
        self._took = dict.fromkeys(Detail, 0.004)  # Seconds to draw a frame, by its detail,
        self._usual = 0.004  # and lately, whatever its detail.

    def detail(self, session: Session) -> Detail:
        """How much of the page the next frame should write."""
        if not session.playing:
            least = Detail.CAPTIONS if session.job else Detail.CONTROLS
        else:
            least = Detail.AXES if session.transport.rushing else Detail.WORKING
        return max([least, *(kind for kind, due in self._due.items() if perf_counter() > due)])

    def budget(self, detail: Detail) -> float:
        """Training fills what drawing leaves of a frame, and keeps a share when drawing is slow."""
        if self._usual < 0.6 * _TURN:
            return max(_TURN - self._took[detail], _LEAST_WORK)
        return min(0.9 * self._usual, _MOST_WORK)

    def drew(self, detail: Detail, seconds: float) -> None:
        # A rare slow frame, such as a chapter's first, must not set the pace of the next ones.
        self._took[detail] += (min(seconds, 3 * self._took[detail]) - self._took[detail]) / 4
        self._usual += (min(seconds, 3 * self._usual) - self._usual) / 8
        for kind, interval in _INTERVALS.items():
            if kind <= detail:
                self._due[kind] = perf_counter() + interval
