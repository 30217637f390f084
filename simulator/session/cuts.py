"""What each cut cost, kept beside the timeline so that going back to a cut shows it again."""

from dataclasses import dataclass, replace

from simulator.core.analysis.quality import quality
from simulator.core.arrays import Mask
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import Cut
from simulator.core.state import State
from simulator.core.timeline import Timeline
from simulator.scenario.document import Scenario

_MOST_RECORDS = 1000


@dataclass(frozen=True)
class Stage:
    name: str  # before, cut, then fold, refit or correct, then retrained or now
    loss: float
    train: float | None
    test: float | None

    @classmethod
    def of(cls, name: str, state: State) -> "Stage":
        loss = state.train.loss if state.train else 0.0
        return cls(name, loss, quality(state), quality(state, test=True))


@dataclass(frozen=True, eq=False)
class Record:
    before: State
    settings: Pruning
    item: int
    lost: Mask
    place: int  # In the ranking, from 1 for the lowest,
    among: int  # out of this many.
    stages: tuple[Stage, ...]

    @classmethod
    def of(cls, made: Cut) -> "Record":
        ranking = made.ranking
        stages = [Stage.of("before", made.before), Stage.of("cut", made.bare)]
        if made.repair != "none":
            stages.append(Stage.of(made.repair, made.repaired))
        place, among = ranking.place(made.item), len(ranking.order)
        record = cls(made.before, ranking.settings, made.item, made.lost, place, among, (*stages,))
        return record.retrained(made.retrained) if made.retrained else record

    @property
    def untrained(self) -> tuple[Stage, ...]:
        """The stages before any training."""
        return tuple(stage for stage in self.stages if stage.name not in {"retrained", "now"})

    def retrained(self, state: State, name: str = "retrained") -> "Record":
        return replace(self, stages=(*self.untrained, Stage.of(name, state)))


@dataclass(frozen=True)
class Press:
    """How a press of Retrain, or one that made a series of cuts, ended."""

    start: State
    end: State
    settings: Pruning
    taken_back: float | None = None  # What one more cut cost Auto-prune.


class Records:
    """Found by a state's weights, which outlast the changes of settings that replace the state."""

    def __init__(self) -> None:
        self._records: dict[tuple[int, int], Record] = {}

    def add(self, state: State, record: Record) -> None:
        self._records[moment(state)] = record
        if len(self._records) > _MOST_RECORDS:
            del self._records[next(iter(self._records))]

    def of(self, state: State) -> Record | None:
        """The cut that made this network, unless training or new points have changed it since."""
        record = self._records.get(moment(state))
        return record if record and record.before.problem.data is state.problem.data else None

    def along(self, timeline: Timeline) -> dict[int, Record]:
        """A run's cuts on its present points, by `progress.cuts`."""
        edits = (e for e in timeline.edits if e.problem.data is timeline.state.problem.data)
        return {edit.progress.cuts: record for edit in edits if (record := self.of(edit))}

    def last(self, timeline: Timeline) -> Record | None:
        """The latest cut, ending on the present network even if that has been trained since."""
        now = timeline.state
        if record := self.of(now):
            return record
        record = self.along(timeline).get(now.progress.cuts)
        return record.retrained(now, "now") if record else None


def alike(one: State, other: State) -> bool:
    """The timeline copies a state to give it a tick, and the copy is the same network."""
    return one.weights is other.weights and one.problem is other.problem


def moment(state: State) -> tuple[int, int]:
    return state.progress.cuts, hash(state.weights.tobytes())


def sizes_visited(timeline: Timeline) -> list[State]:
    """The last state of the run at each size that it passed through, the unpruned one first."""
    states = sorted(
        [*timeline.samples, *timeline.edits, timeline.furthest], key=lambda s: s.progress.tick
    )
    by_cut = {state.progress.cuts: state for state in states}
    return list({state.parameters: state for state in by_cut.values()}.values())


def earlier_sizes(timeline: Timeline) -> tuple[State, ...]:
    """What the present network was cut from, unless more than its size has changed since."""
    now = timeline.state
    if not now.progress.cuts:
        return ()
    earlier = tuple(
        state
        for state in sizes_visited(timeline)
        if state.progress.cuts < now.progress.cuts and state.parameters != now.parameters
    )
    return earlier if all(_kind(state) == _kind(now) for state in earlier) else ()


def timeline_of(scenario: Scenario) -> Timeline:
    """With each of its earlier networks one cut before the next."""
    first, *rest = *scenario.earlier, scenario.state
    timeline = Timeline(first, scenario.curve)
    if scenario.start is not None:
        timeline.origin = State.start(scenario.state.problem, scenario.start)
    for state in rest:
        timeline.cut(state)
    return timeline


def _kind(state: State) -> object:
    sizes = state.problem.network.sizes
    return replace(state.problem.model, hidden=()), sizes[0], sizes[-1]


def unpruned(timeline: Timeline) -> State:
    """The network as it was just before its first cut."""
    cuts = timeline.edits[0].progress.cuts
    if timeline.state.progress.cuts == cuts:
        return timeline.state
    return next(edit for edit in reversed(timeline.edits) if edit.progress.cuts == cuts)
