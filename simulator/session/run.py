"""One chapter's run, and the rivals that are drawn beside it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from simulator.core.arrays import Vector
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

    @property
    def state(self) -> State:
        return self.transport.timeline.state

    @property
    def racers(self) -> int:
        return sum(rival.racing for rival in self.rivals)

    def copy(self) -> "Run":
        return replace(self, transport=Transport(self.transport.timeline.copy()))

    def edit(self, state: State) -> None:
        self.transport.settle()
        self.transport.timeline.edit(state)

    def restart(self, state: State) -> None:
        """Begin a new timeline."""
        self.transport = Transport(Timeline(state))
        self.race_on()

    def start_from(self, weights: Vector) -> None:
        """Begin again from other weights, and so must the racers that have the same shape."""
        problem = self.state.problem

        def moved(rival: Rival) -> Rival:
            theirs = rival.timeline.state.problem
            if not rival.racing or theirs.network.sizes != problem.network.sizes:
                return rival
            return replace(rival, timeline=Timeline(State.start(theirs, weights)))

        self.rivals = tuple(map(moved, self.rivals))
        self.restart(State.start(problem, weights))

    def add_rivals(self, new: Iterable[Rival]) -> None:
        self.stop_racing()
        self.rivals = (*self.rivals, *new)[-MOST_RIVALS:]

    def stop_racing(self) -> None:
        self.rivals = tuple(replace(rival, racing=False) for rival in self.rivals)

    def race_on(self) -> None:
        """Bring the racers level with this run."""
        for rival in self.rivals:
            if rival.racing:
                rival.keep_up(self.state)
