"""One chapter's run, and the rivals that are drawn beside it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from simulator.core.arrays import Vector
from simulator.core.data import Dataset
from simulator.core.errors import InputError
from simulator.core.filters import Signals
from simulator.core.state import State
from simulator.core.timeline import Timeline
from simulator.session.rivals import MOST_RIVALS, Rival
from simulator.session.transport import Transport


@dataclass
class Run:
    transport: Transport
    began_on: object  # Stands for a data set, through all edits to its points.
    rivals: tuple[Rival, ...] = ()
    pace: dict[str, Any] = field(default_factory=dict)  # Its unit and speed, while it is closed.
    hand_set_at: int = 0  # The tick at which its weights were last typed or dragged.

    @property
    def state(self) -> State:
        return self.transport.timeline.state

    @property
    def racers(self) -> list[Rival]:
        return [rival for rival in self.rivals if rival.racing]

    @property
    def has_history(self) -> bool:
        """Whether it has been trained, or has other runs beside it."""
        return bool(self.rivals or self.transport.timeline.furthest.progress.tick)

    @property
    def points_ahead(self) -> int | None:
        """The tick of the last change to the points, if the run has gone back to before it."""
        timeline, data = self.transport.timeline, self.state.problem.data
        latest = timeline.edits[-1]
        if latest.progress.tick <= timeline.tick or _same_points(latest.problem.data, data):
            return None
        ahead = (edit for edit in timeline.edits if edit.progress.tick > timeline.tick)
        return next(e.progress.tick for e in ahead if e.problem.data is latest.problem.data)

    def copy(self) -> "Run":
        rivals = (replace(r, timeline=r.timeline.copy()) if r.racing else r for r in self.rivals)
        transport = Transport(self.transport.timeline.copy())
        return replace(self, transport=transport, rivals=tuple(rivals))

    def edit(self, state: State) -> None:
        before, timeline = self.state, self.transport.timeline
        self.transport.settle()
        timeline.edit(state)
        if timeline.tick < self.hand_set_at:
            self.hand_set_at = 0
        if state.problem is before.problem and not np.array_equal(state.weights, before.weights):
            self.hand_set_at = timeline.tick
        if not _same_points(before.problem.data, state.problem.data):
            self.stop_racing()
        self._lead(before, afresh=not timeline.tick)

    def restart(self, state: State) -> None:
        """Begin a new timeline, and so do the racers."""
        before = self.state
        self.transport, self.hand_set_at = Transport(Timeline(state)), 0
        self._lead(before, afresh=True)

    def start_from(self, weights: Vector) -> None:
        self.restart(State.start(self.state.problem, weights))

    def add_rivals(self, new: Iterable[Rival]) -> None:
        self.stop_racing()
        self.rivals = (*self.rivals, *new)[-MOST_RIVALS:]

    def stop_racing(self) -> None:
        self.rivals = tuple(replace(rival, racing=False) for rival in self.rivals)

    def race_on(self) -> None:
        """Bring the racers level with this run."""
        for racer in self.racers:
            racer.keep_up(self.state)

    def _lead(self, before: State, *, afresh: bool) -> None:
        """Keep the race fair after a change. A racer that cannot follow stays as it was."""

        def followed(rival: Rival) -> Rival:
            try:
                return rival.following(before, self.state, afresh=afresh)
            except InputError:
                return replace(rival, racing=False)

        self.rivals = tuple(followed(rival) if rival.racing else rival for rival in self.rivals)
        self.race_on()


def _same_points(one: Dataset, other: Dataset) -> bool:
    """A filter's signals are no student's points: they follow from its settings."""
    return one is other or isinstance(one, Signals) or one.same_points(other)
