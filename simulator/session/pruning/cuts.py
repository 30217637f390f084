"""What each cut cost, kept beside the timeline so that going back to a cut shows it again."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from simulator.core.analysis.quality import quality
from simulator.core.arrays import Mask
from simulator.core.data.dataset import Dataset
from simulator.core.learning.timeline import Timeline
from simulator.core.model.changes import coded_for
from simulator.core.model.state import State
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import Cut
from simulator.scenario.document import Scenario

_MEASURED: WeakKeyDictionary[State, tuple[Dataset, State]] = WeakKeyDictionary()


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
    """About the cut that made this network, unless it or its points have changed since."""
    note = timeline.notes.get(state.progress.cuts)
    if not isinstance(note, CutNote) or note.after.problem.data is not state.problem.data:
        return None
    same_model = note.after.problem.model == state.problem.model
    return note if same_model and np.array_equal(note.after.weights, state.weights) else None


def present_report(timeline: Timeline) -> CutReport | None:
    note = note_of(timeline, timeline.state)
    return note.report if note else None


def present_press(timeline: Timeline) -> Press | None:
    """The one that ended on the present network, if one did."""
    note = note_of(timeline, timeline.state)
    return note.press if note and note.press and alike(note.press.end, timeline.state) else None


def notes_along(timeline: Timeline) -> list[CutNote]:
    """Of the cuts made in the present network, in order."""
    line = _lineage(timeline, _is_same_network)
    notes = map(timeline.notes.get, range(line[0].progress.cuts + 1, line[-1].progress.cuts + 1))
    return [note for note in notes if isinstance(note, CutNote)]


def reports_along(timeline: Timeline) -> dict[int, CutReport]:
    """The present network's cuts on its present points, by `progress.cuts`."""
    data = timeline.state.problem.data
    return {
        note.after.progress.cuts: note.report
        for note in notes_along(timeline)
        if note.report and note.after.problem.data is data
    }


def last_report(timeline: Timeline) -> CutReport | None:
    """The latest cut, ending on the present network even if that has been trained since."""
    if report := present_report(timeline):
        return report
    report = reports_along(timeline).get(timeline.state.progress.cuts)
    return report.retrained(timeline.state, "now") if report else None


def points_changed(timeline: Timeline) -> bool:
    """Whether a cut that led here was made on other points."""
    now = timeline.state
    cut = (edit for edit in timeline.edits if 0 < edit.progress.cuts <= now.progress.cuts)
    notes = (timeline.notes.get(edit.progress.cuts) for edit in cut)
    made = (note.after.problem.data for note in notes if isinstance(note, CutNote))
    return any(data is not now.problem.data for data in made)


def alike(one: State, other: State) -> bool:
    """The timeline copies a state to give it a tick, and the copy is the same network."""
    ours, theirs = ((s.problem.data, s.problem.model, s.problem.training) for s in (one, other))
    return ours == theirs and np.array_equal(one.weights, other.weights)


def moment(state: State) -> tuple[int, int]:
    return state.progress.cuts, zlib.crc32(state.weights.tobytes())


def on_points(state: State, data: Dataset) -> State:
    """The same network, to be measured on these points. One that cannot take them is left alone."""
    problem = state.problem
    if problem.data is data or _columns(problem.data) != _columns(data):
        return state
    if state not in _MEASURED or _MEASURED[state][0] is not data:
        if problem.data.same_points(data):
            return state
        fits = (problem.data.low, problem.network.sizes[-1]) == (data.low, data.targets.shape[1])
        points = data if fits else coded_for(problem.model, data, problem.data.low)
        _MEASURED[state] = data, replace(state, problem=replace(problem, data=points))
    return _MEASURED[state][1]


def sizes_visited(timeline: Timeline) -> list[State]:
    """The present network as it last was at each size, the unpruned one first."""
    line = _lineage(timeline, _is_same_network)
    by_cut = {state.progress.cuts: state for state in line}
    return list({state.parameters: state for state in by_cut.values()}.values())


def earlier_sizes(timeline: Timeline) -> tuple[State, ...]:
    """What the present network was cut from."""
    now = timeline.state
    return tuple(
        state
        for state in sizes_visited(timeline)
        if state.progress.cuts < now.progress.cuts and state.parameters != now.parameters
    )


def timeline_of(scenario: Scenario) -> Timeline:
    """With each of its earlier networks one cut before the next."""
    first, *rest = *scenario.earlier, scenario.state
    timeline = Timeline(first, scenario.curve)
    if scenario.start is not None:
        timeline.origin = State.start(scenario.state.problem, scenario.start)
    for state in rest:
        timeline.cut(state)
    return timeline


def before_cuts(timeline: Timeline) -> State:
    """The present network just before its first cut. Another activation or shape is a new one."""
    line = _lineage(timeline, _is_same_network)
    cuts = line[0].progress.cuts
    if timeline.state.progress.cuts == cuts:
        return timeline.state
    return next(state for state in reversed(line) if state.progress.cuts == cuts)


def unpruned(timeline: Timeline) -> State:
    """That network on the present points, so that its figures can stand beside the present ones."""
    return on_points(before_cuts(timeline), timeline.state.problem.data)


def is_changed_since_cut(timeline: Timeline) -> bool:
    """Whether the network was given another activation or shape after the run's last cut."""
    cuts = timeline.state.progress.cuts
    return timeline.edits[0].progress.cuts < cuts == before_cuts(timeline).progress.cuts


def chosen_shape(timeline: Timeline) -> tuple[int, ...]:
    """The hidden layers as they were last chosen, before any cuts in them."""
    return _lineage(timeline, is_only_cut)[0].problem.model.hidden


def is_only_cut(timeline: Timeline, earlier: State, later: State) -> bool:
    """Whether cuts account for any difference between the hidden layers of two states of a run."""
    was, now = earlier.problem.model.hidden, later.problem.model.hidden
    if later.progress.cuts == earlier.progress.cuts:
        return was == now
    note = timeline.notes.get(later.progress.cuts)
    if isinstance(note, CutNote):  # An edit just after a cut takes its place among the edits.
        return note.after.problem.model.hidden == now
    return len(was) == len(now) and all(old >= new for old, new in zip(was, now, strict=True))


def _is_same_network(timeline: Timeline, earlier: State, later: State) -> bool:
    was, now = earlier.problem, later.problem
    same_model = was.model is now.model or replace(was.model, hidden=now.model.hidden) == now.model
    same_columns = _columns(was.data) == _columns(now.data)
    return same_model and same_columns and is_only_cut(timeline, earlier, later)


def _lineage(timeline: Timeline, follows: Callable[[Timeline, State, State], bool]) -> list[State]:
    """The edits around the present, then the run's end, for as long as each follows the last."""
    line: list[State] = []
    for state in (*timeline.edits, timeline.furthest):
        if line and not follows(timeline, line[-1], state):
            if state.progress.tick > timeline.tick:
                break
            line = []
        line.append(state)
    return line


def _columns(data: Dataset) -> tuple[int, int]:
    return data.inputs.shape[1], data.classes or -data.targets.shape[1]
