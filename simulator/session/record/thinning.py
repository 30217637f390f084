"""Ever smaller copies of the open chapter, for a link. Each shows less, and nothing else."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

import numpy as np

from simulator.core.arrays import Array
from simulator.core.filter.signals import Sound
from simulator.core.learning.timeline import Timeline
from simulator.core.model.state import Reading, Score, State
from simulator.scenario.chapters import SHARING
from simulator.scenario.links import LONGEST_LINK, LinkTooLongError
from simulator.session.comparison.compared import ComparedRun
from simulator.session.comparison.labels import landmarks
from simulator.session.pruning.cuts import CutNote, earlier_sizes
from simulator.session.run import Run
from simulator.session.transport import Transport
from simulator.session.undo import RESULTS
from simulator.session.workspace import Workspace

T = TypeVar("T")
_DIGITS = 5


@dataclass(frozen=True)
class Thinning:
    """With no `samples`, all of the run is there."""

    samples: int = 0  # Of each curve. The run then goes back no further than its cuts.
    rounded: bool = False  # All but the present weights and scores.
    replayed: bool = False

    @property
    def leaves_out(self) -> str:
        if not self.samples:
            return ""
        fewer = "points and digits" if self.rounded else "points"
        return f"To stay short it has fewer {fewer} of each curve, and no earlier steps."


THINNINGS = (
    Thinning(),
    Thinning(replayed=True),
    *(Thinning(samples) for samples in (80, 40)),
    *(Thinning(samples, rounded=True) for samples in (60, 40, 30, 20, 12)),
)


def thinned(workspace: Workspace, thinning: Thinning) -> Workspace:
    chapter, run = workspace.view.chapter, workspace.run
    # The results of many runs are too long for a link, but their plans make them again.
    owners = tuple(f"{owner}." for owner in (chapter, "data", *RESULTS))
    choices = {key: v for key, v in workspace.choices.items() if key.startswith(owners)}
    points, study = workspace.points, workspace.study
    if thinning.samples:
        run = _Thinner(thinning).run(run, keeps_edits=chapter not in SHARING)
    return Workspace(
        _options_in_use(workspace),
        workspace.recipe,
        {chapter: run},
        points,
        workspace.points_chosen,
        {},
        choices,
        study=study if study and study.start.problem.data is workspace.run.latest_points else None,
    )


def _options_in_use(workspace: Workspace) -> dict[str, Any]:
    """The student's own signal goes only with a run on it, and only if a link can hold it."""
    settings, data = workspace.options["filter"], workspace.run.state.problem.data
    if not (isinstance(data, Sound) and data.recording is settings.recording):
        return workspace.options | {"filter": settings.holding(None)}
    if data.recording.channels.nbytes > LONGEST_LINK:
        raise LinkTooLongError
    return workspace.options


class _Thinner:
    def __init__(self, thinning: Thinning) -> None:
        self._samples, self._rounds = thinning.samples, thinning.rounded
        self._for_show: Callable[[State], State] = cache(self._rounded_state)

    def run(self, run: Run, *, keeps_edits: bool) -> Run:
        """A filter's curves are worked out from its edits, so those `keeps_edits`."""
        shorter = self._edits_only if keeps_edits else self._present_only

        def compared_run(each: ComparedRun) -> ComparedRun:
            return replace(each, timeline=shorter(each.timeline, each.racing))

        transport = Transport(shorter(run.timeline, True))
        transport.part = run.transport.part
        return replace(run, transport=transport, compared=tuple(map(compared_run, run.compared)))

    def _edits_only(self, timeline: Timeline, _goes_on: bool) -> Timeline:
        edits, states = timeline.edits, (timeline.state, timeline.furthest)
        samples = edits
        if isinstance(timeline.state.problem.data, Sound):  # Its curve is read from its samples.
            by_tick = {
                each.progress.tick: each
                for each in (*_evenly(timeline, self._samples // 2), *edits)
            }
            samples = [by_tick[tick] for tick in sorted(by_tick)]
        short = Timeline.restored(edits, samples, [], *states, timeline.trace)
        short.origin, short.before = timeline.origin, timeline.before
        short.hand_set = timeline.hand_set
        return short

    def _present_only(self, timeline: Timeline, goes_on: bool) -> Timeline:
        now = (self._to_go_on if goes_on else self._pinned)(timeline.state)
        if earlier := earlier_sizes(timeline):
            marked = (each for each in landmarks(timeline) if isinstance(each, State))
            kept = _in_order([*marked, *_spread(earlier, self._samples // 2)], now)
            short = self._sizes_only(timeline, kept, now)
        else:
            short = Timeline(now, self._readings(timeline))
            kept_ticks = {now.progress.tick, *(each.progress.tick for each in short.before)}
            short.hand_set = timeline.hand_set & kept_ticks
        short.origin = timeline.origin if goes_on else short.origin
        return short

    def _sizes_only(self, timeline: Timeline, earlier: Sequence[State], now: State) -> Timeline:
        """Each of a pruned network's earlier sizes is then one Back from the next."""
        edits = [
            self._with_tick(self._for_show(state), now.progress.tick - len(earlier) + index)
            for index, state in enumerate(earlier)
        ]
        edits.append(now)
        short = Timeline.restored(edits, edits, [], now, now, None)
        kept = {
            each.weights.tobytes(): edit
            for each, edit in zip((*earlier, timeline.state), edits, strict=True)
        }
        notes = (timeline.notes.get(edit.progress.cuts) for edit in edits)
        short.notes = {
            note.after.progress.cuts: self._note(note, kept)
            for edit, note in zip(edits, notes, strict=True)
            if isinstance(note, CutNote) and note.after.problem.model == edit.problem.model
        }
        short.hand_set = frozenset(
            edit.progress.tick
            for each, edit in zip((*earlier, now), edits, strict=True)
            if each.progress.tick in timeline.hand_set
        )
        return short

    def _note(self, note: CutNote, kept: dict[bytes, State]) -> CutNote:
        def shown(state: State) -> State:
            return kept.get(state.weights.tobytes()) or self._for_show(state)

        report, press = note.report, note.press
        return CutNote(
            shown(note.after),
            report and replace(report, before=shown(report.before)),
            press and replace(press, start=shown(press.start), end=shown(press.end)),
        )

    def _readings(self, timeline: Timeline) -> tuple[Reading, ...]:
        """Evenly spread, with the best test loss and each change of the settings."""
        now = timeline.state
        past = [each for each in timeline.curve if each.progress.tick < now.progress.tick]
        wanted = [*_spread(past, self._samples), *_milestones([*past, now]), *landmarks(timeline)]
        # Format 1's readings have no ticks to tell them apart.
        saved = [each for each in timeline.before if each in wanted]
        states = _in_order([each for each in wanted if isinstance(each, State)], now)
        readings = (*saved, *map(Reading.of, states))
        return tuple(
            replace(
                each, train=self._rounded_score(each.train), test=self._rounded_score(each.test)
            )
            for each in readings
        )

    def _to_go_on(self, state: State) -> State:
        if not self._rounds:
            return state
        memory = {name: _narrowed(values, "f4") for name, values in state.memory.items()}
        return replace(state, memory=memory).scored(state.known_scores)

    def _pinned(self, state: State) -> State:
        """Only its boundary is drawn: three digits will do if no point changes sides."""
        coarse, problem = self._rounded_state(state, "f2"), state.problem
        sets = (rows for rows in (problem.train, problem.test) if len(rows))
        same = (np.array_equal(state.guesses(rows), coarse.guesses(rows)) for rows in sets)
        return (
            coarse
            if problem.model.hidden and problem.data.classes and all(same)
            else self._for_show(state)
        )

    def _rounded_state(self, state: State, kind: str = "f4") -> State:
        """Its scores stay those of the weights as they were."""
        weights = _narrowed(state.weights, kind) if self._rounds else state.weights
        short = replace(state, weights=weights, memory={}, best=None)
        return short.scored({"train": state.train, "test": state.test})

    def _rounded_score(self, score: Score | None) -> Score | None:
        return (
            replace(score, loss=float(f"{score.loss:.{_DIGITS}g}"))
            if score and self._rounds
            else score
        )

    @staticmethod
    def _with_tick(state: State, tick: int) -> State:
        return replace(state, progress=replace(state.progress, tick=tick)).scored(
            state.known_scores
        )


def _narrowed(values: Array, kind: str) -> Array:
    """To the digits of a narrower kind of number, unless they are out of its range."""
    with np.errstate(over="ignore"):
        narrow = values.astype(kind).astype(float)
    return narrow if np.isfinite(narrow).all() else values


def _in_order(states: Iterable[State], now: State) -> list[State]:
    """Those before now. Of several at one tick, the last that is given."""
    by_tick = {each.progress.tick: each for each in states}
    return [by_tick[tick] for tick in sorted(by_tick) if tick < now.progress.tick]


def _evenly(timeline: Timeline, most: int) -> list[State]:
    """A few samples, about as many ticks apart."""
    gap = timeline.furthest.progress.tick // most + 1
    return list({each.progress.tick // gap: each for each in reversed(timeline.samples)}.values())


def _milestones(curve: Sequence[State | Reading]) -> Iterable[State | Reading]:
    tested = {each: each.test.loss for each in curve if each.test}
    return [min(tested, key=tested.__getitem__)] if tested else []


def _spread(items: Sequence[T], most: int) -> list[T]:
    places = np.linspace(0, len(items) - 1, min(len(items), most)).round().astype(int)
    return [items[place] for place in places.tolist()]
