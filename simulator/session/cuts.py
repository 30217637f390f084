"""What each cut cost, kept beside the timeline so that going back to a cut shows it again."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from simulator.core.analysis.quality import quality
from simulator.core.arrays import Mask
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import Cut
from simulator.core.state import State
from simulator.core.timeline import Timeline
from simulator.scenario.document import Scenario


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
class CutReport:
    before: State
    settings: Pruning
    item: int
    lost: Mask
    place: int  # In the ranking, from 1 for the lowest,
    among: int  # out of this many.
    stages: tuple[Stage, ...]

    @classmethod
    def of(cls, made: Cut) -> "CutReport":
        ranking = made.ranking
        stages = [Stage.of("before", made.before), Stage.of("cut", made.bare)]
        if made.repair != "none":
            stages.append(Stage.of(made.repair, made.repaired))
        place, among = ranking.place(made.item), len(ranking.order)
        report = cls(made.before, ranking.settings, made.item, made.lost, place, among, (*stages,))
        return report.retrained(made.retrained) if made.retrained else report

    @property
    def untrained(self) -> tuple[Stage, ...]:
        """The stages before any training."""
        return tuple(stage for stage in self.stages if stage.name not in {"retrained", "now"})

    def retrained(self, state: State, name: str = "retrained") -> "CutReport":
        return replace(self, stages=(*self.untrained, Stage.of(name, state)))


@dataclass(frozen=True)
class Press:
    """How a press of Retrain, or one that made a series of cuts, ended."""

    start: State
    end: State
    settings: Pruning
    taken_back: float | None = None  # What one more cut cost Auto-prune.


@dataclass(frozen=True, eq=False)
class CutNote:
    """What a timeline keeps about one of its cuts."""

    after: State
    report: CutReport | None = None
    press: Press | None = None


def note_of(timeline: Timeline, state: State) -> CutNote | None:
    """About the cut that made this network, unless training or new points have changed it since."""
    note = timeline.notes.get(state.progress.cuts)
    if not isinstance(note, CutNote) or note.after.problem.data is not state.problem.data:
        return None
    return note if np.array_equal(note.after.weights, state.weights) else None


def present_report(timeline: Timeline) -> CutReport | None:
    note = note_of(timeline, timeline.state)
    return note.report if note else None


def present_press(timeline: Timeline) -> Press | None:
    """The one that ended on the present network, if one did."""
    note = note_of(timeline, timeline.state)
    return note.press if note and note.press and alike(note.press.end, timeline.state) else None


def reports_along(timeline: Timeline) -> dict[int, CutReport]:
    """A run's cuts on its present points, by `progress.cuts`."""
    data = timeline.state.problem.data
    return {
        cuts: note.report
        for cuts, note in timeline.notes.items()
        if isinstance(note, CutNote) and note.report and note.after.problem.data is data
    }


def last_report(timeline: Timeline) -> CutReport | None:
    """The latest cut, ending on the present network even if that has been trained since."""
    if report := present_report(timeline):
        return report
    report = reports_along(timeline).get(timeline.state.progress.cuts)
    return report.retrained(timeline.state, "now") if report else None


def alike(one: State, other: State) -> bool:
    """The timeline copies a state to give it a tick, and the copy is the same network."""
    return one.problem is other.problem and np.array_equal(one.weights, other.weights)


def moment(state: State) -> tuple[int, int]:
    return state.progress.cuts, zlib.crc32(state.weights.tobytes())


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
