"""Shares each turn of Play between training and drawing, so that frames come evenly."""

from time import perf_counter

from simulator.session.session import Session
from simulator.ui.screen import Detail

_TURN = 0.0162  # Seconds: with the usual overruns, a frame at 60 a second.
_SLOW_TURN = 0.047  # Training keeps its share only while that leaves 20 frames a second.
_QUICK_TURN = 0.022  # After longer turns, one more in hand could keep Pause waiting too long.
_SHARE = 6  # Training's time, for each second of all else.
_MOST_WORK, _MOST_WORK_ALONE = 0.04, 0.06  # In one turn, however slow its frame.
_LONG_TURN = 0.05  # After this, a frame's long work waits for the next turn.
# The plane is drawn for every frame. The other plots and the text come this many seconds apart,
_INTERVALS = {Detail.CAPTIONS: 0.19, Detail.WORKING: 0.38, Detail.CONTROLS: 1.5}
_MOST_STRETCH = 3  # or up to this many times as far, when frames too are further apart.


class Pacer:
    def __init__(self, *, alone: bool) -> None:
        """`alone` if no other visitor uses this thread, so that waiting for the page is waste."""
        self._alone = alone
        self._due = dict.fromkeys(_INTERVALS, 0.0)
        self._usual = 0.003  # Seconds that have lately passed between two spells of training.
        self._asked = self._trained = 0.0
        self._drawing: float | None = None  # The last frame's seconds, if more was due at once.

    def begin(self) -> None:
        self._asked = perf_counter()
        if self._drawing is not None:
            lost = self._asked - self._trained if self._alone else self._drawing
            # A rare slow frame, such as a chapter's first, must not set the pace of the next ones.
            self._usual += (min(lost, 5 * self._usual) - self._usual) / 16

    def detail(self, session: Session) -> Detail:
        """How much of the page the next frame should write."""
        if session.playing:
            least = Detail.AXES if session.transport.rushing else Detail.WORKING
        elif session.job:
            least = Detail.AXES if session.is_moving else Detail.CAPTIONS
        else:
            least = Detail.CONTROLS
        return max([least, *(kind for kind, due in self._due.items() if self._asked > due)])

    def budget(self) -> float:
        """Training fills what drawing leaves of a frame, and keeps a share when drawing is slow."""
        usual = self._usual
        share = min(_SHARE * usual, _SLOW_TURN - usual) if self._alone else 0  # Others would wait.
        most = _MOST_WORK_ALONE if self._alone else _MOST_WORK
        return max(_TURN - usual, share, min(usual, most))

    @property
    def is_late(self) -> bool:
        """Whether this turn's commands have left no time for training."""
        return perf_counter() > self._asked + _LONG_TURN

    @property
    def deadline(self) -> float:
        """For long work in this turn's frame. A little is always done."""
        return max(self._asked + _LONG_TURN, self._trained + _TURN / 2)

    def trained(self) -> None:
        self._trained = perf_counter()

    def drew(self, detail: Detail, *, goes_on: bool) -> None:
        now = perf_counter()
        self._drawing = now - self._trained if goes_on else None
        stretch = min((self.budget() + self._usual) / _TURN, _MOST_STRETCH)
        for kind, interval in _INTERVALS.items():
            if kind <= detail:
                self._due[kind] = now + interval * stretch

    @property
    def may_ask_ahead(self) -> bool:
        """Whether the page may ask for the next turn but one."""
        is_quick = self._alone or perf_counter() - self._asked < _QUICK_TURN
        return is_quick and self._drawing is not None
