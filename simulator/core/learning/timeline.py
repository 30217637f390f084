"""A run that can be wound back: checkpoints and replay, never subtraction.

The state at a tick is the one after every edit made at that tick. Going forwards again redoes the
recorded edits, and a new edit drops the future.
"""

import math
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace

from simulator.core.code import CodeError
from simulator.core.learning.long_step import LongStep, short_steps_ahead
from simulator.core.learning.trace import Trace
from simulator.core.learning.training import Trainer, steps_to_epoch
from simulator.core.model.state import Reading, State
from simulator.core.work import Work, finish, within

MOST_EDITS = 5000
_EDIT_NUMBERS = 10_000_000  # Fewer edits are kept where each holds a large table or network.
_RECENT = 48
_TICKS_AT_ONCE, _WORK_AT_ONCE = 300, 1_000_000  # Long work pauses this often, for a frame.
_ROW_WORK = 20  # What a row costs beside its multiplications, which in a small network is most.
_FRAMES_A_STOP, _MOST_STOPS = 8, 2048
_STOP_NUMBERS = 3_000_000  # Fewer stops are kept of a large network.


def _tick(state: State) -> int:
    return state.progress.tick


class Timeline:
    def __init__(self, state: State, before: tuple[Reading, ...] = ()) -> None:
        self.before = before  # The curve of a run that was saved, which cannot be gone back into.
        self.origin = state  # Where Reset returns to.
        self.edits = [state]
        self.samples = [state]  # Evenly spaced: the learning curve, and checkpoints too.
        self.state = self.furthest = state
        self.notes: Mapping[int, object] = {}  # Whatever is known of a cut, by `progress.cuts`.
        self.hand_set: frozenset[int] = frozenset()  # Ticks at which weights were set by hand.
        self._trace: Trace | None = None
        self._recent: deque[State] = deque(maxlen=_RECENT)
        # Checkpoints between the samples, so that going back in a long run replays little.
        self._stops: list[State] = []
        self._frames = 0
        self._trainer = Trainer(state)
        self._long_step: LongStep | None = None
        self._scoring: tuple[State, Work[None]] | None = None

    @classmethod
    def restored(
        cls,
        edits: list[State],
        samples: list[State],
        checkpoints: list[State],
        state: State,
        furthest: State,
        trace: Trace | None,
    ) -> "Timeline":
        timeline = cls(state)
        timeline.origin, timeline.edits, timeline.samples = edits[0], edits, samples
        timeline.furthest, timeline._stops, timeline._trace = furthest, checkpoints, trace
        return timeline

    def copy(self) -> "Timeline":
        twin = copy(self)
        twin.edits, twin.samples = list(self.edits), list(self.samples)
        twin._recent, twin._stops = self._recent.copy(), list(self._stops)
        return twin

    @property
    def tick(self) -> int:
        return _tick(self.state)

    @property
    def first_tick(self) -> int:
        return _tick(self.edits[0])

    @property
    def curve(self) -> list[State | Reading]:
        """From the start of the run to the furthest that it has been."""
        latest = [] if self.furthest is self.samples[-1] else [self.furthest]
        return [*self.before, *self.samples, *latest]

    @property
    def checkpoints(self) -> list[State]:
        """A few since the last sample, ever closer to the present, so that Back replays little."""
        since = _tick(self.samples[bisect_right(self.samples, self.tick, key=_tick) - 1])
        near = (s for s in (*self._stops, *self._recent) if since < _tick(s) < self.tick)
        spread = {(self.tick - _tick(s)).bit_length() // 2: s for s in sorted(near, key=_tick)}
        return list(spread.values())

    @property
    def can_step(self) -> bool:
        redoes = _tick(self.edits[-1]) > self.tick
        return redoes or not (self.state.progress.finished or self.state.problem.obstacle)

    @property
    def trace(self) -> Trace | None:
        """The step that led here, unless an edit has made its numbers out of date."""
        if self._trace is None:
            return None
        after, now = self._trace.after, self.state
        current = after is now or (
            after.problem.data is now.problem.data
            and after.problem.model == now.problem.model
            and after.problem.training.surface == now.problem.training.surface
            and after.progress.steps == now.progress.steps
            and after.weights.tobytes() == now.weights.tobytes()
        )
        return self._trace if current else None

    def peek(self) -> Trace | None:
        """The step that would come next, without taking it. None if its code will not say."""
        try:
            return self._step(self._trainer_at(self.state))[0]
        except CodeError:
            return None

    def preparing(self) -> Work[None]:
        """Does the long work of the next step, so that taking it is quick."""
        yield from within(self._scoring_last_sample(), 0, 0)
        state = self.state
        if short_steps_ahead(state, 1) or self.next_cut() or not self.can_step:
            return
        if not self._long_step or self._long_step.before is not state:
            self._long_step = LongStep(state)
        yield from self._long_step.taking()

    def next_cut(self) -> State | None:
        """The recorded cut that the next tick redoes, if it does."""
        edit = self._next_edit()
        is_cut = edit and edit.progress.cuts > self.state.progress.cuts
        return edit if edit and is_cut and _tick(edit) == self.tick + 1 else None

    def step_back_limit(self, ticks: int) -> int:
        """The tick that is `ticks` back, or nearer where that would pass over a cut."""
        cuts = self.state.progress.cuts
        last_cut = min(_tick(edit) for edit in self.edits if edit.progress.cuts == cuts)
        return self.tick - 1 if last_cut == self.tick else max(self.tick - ticks, last_cut)

    def edit(self, state: State) -> None:
        """Replace the present moment."""
        tick = self.tick
        state = state.at(replace(state.progress, tick=tick))
        was_sampled = any(_tick(sample) == tick for sample in self.samples)
        for kept in (self.edits, self.samples, self._stops):
            del kept[bisect_left(kept, tick, key=_tick) :]
        self._recent = deque((s for s in self._recent if _tick(s) < tick), maxlen=_RECENT)
        cuts = self.state.progress.cuts
        self.notes = {cut: note for cut, note in self.notes.items() if cut <= cuts}
        self.hand_set = frozenset(each for each in self.hand_set if each <= tick)
        if was_sampled:
            self.samples.append(state)
        if tick == _tick(self.origin):
            self.origin = state
        self._record(state)

    def cut(self, state: State) -> None:
        """Make a change that takes a tick of its own, so that Back takes it back."""
        self.edit(self.state)
        progress = replace(state.progress, tick=self.tick + 1, cuts=self.state.progress.cuts + 1)
        self._trace = None
        self._record(state.at(progress))
        self.samples.append(self.state)

    def note(self, note: object) -> None:
        """Keep something about the latest cut, for as long as that cut is on the timeline."""
        self.notes = {**self.notes, self.state.progress.cuts: note}

    def advance(self, ticks: int) -> None:
        """Go forwards, stopping early where training does."""
        end = self.tick + ticks
        while self.tick < end and self.can_step:
            self._advance_towards(end)
            if self.state.progress.status != "running":
                break
        if self.tick >= _tick(self.furthest):
            self.furthest = self.state
            if ticks > 1:
                self._keep_stop()
        if ticks > 1:
            self._recent.append(self.state)

    def advancing(self, ticks: int) -> Work[None]:
        """As `advance`, a little at a time."""
        start = self.tick
        while ticks > 0:
            done = self.tick - start
            yield from within(self.preparing(), done / ticks, (done + 1) / ticks)
            self.advance(min(self._ticks_at_once(), ticks - done))
            goes_on = self.can_step and self.state.progress.status == "running"
            if not goes_on or self.tick >= start + ticks:
                return
            yield (self.tick - start) / ticks

    def go_to(self, tick: int) -> None:
        finish(self.going_to(tick))

    def going_to(self, tick: int) -> Work[None]:
        """Return to any tick of the run so far, with the working of the step that led to it.

        A twin does the replaying, so that nothing moves unless it gets there.
        """
        tick, twin = max(tick, self.first_tick), self.copy()
        twin.jump_to(tick - 1)
        start = twin.tick
        # Halving the way leaves checkpoints ever closer to here, so the next Back is quick.
        while twin.tick < tick and twin.can_step:
            half = max((tick - twin.tick) // 2, 1)
            ends = ((twin.tick + ahead - start) / (tick - start) for ahead in (0, half))
            yield from within(twin.advancing(half), *ends)
        vars(self).update(vars(twin))

    def jump_to(self, tick: int) -> None:
        """Go at once to the last checkpoint at or before a tick."""
        checkpoints = (*self.edits, *self.samples, *self._stops, *self._recent, self.furthest)
        earlier = (state for state in checkpoints if _tick(state) <= tick)
        self.state, self._trace = max(earlier, key=_tick, default=self.edits[0]), None

    def _advance_towards(self, end: int) -> None:
        if cut := self.next_cut():
            self.state, self._trace = cut, None
            return
        edit = self._next_edit()
        due = max(self._next_sample(), self.tick + 1)
        stop = min(end, due, max(_tick(edit) - 1, self.tick + 1) if edit else end)
        trainer, explains = self._trainer_at(self.state), stop == end
        trainer.advance(stop - self.tick - explains)
        reached = trainer.progress.tick
        if reached > self.tick and trainer.progress.status != "running":
            trainer.load(self.state)  # It ended early: go again, to see its last step.
            trainer.advance(reached - self.tick - 1)
            explains = True
        self._trace, self.state = self._step(trainer) if explains else (None, trainer.state)
        self._long_step = None
        if edit and self.tick == _tick(edit):
            self.state = edit
        if self.tick >= due:
            self._sample()

    def _step(self, trainer: Trainer) -> tuple[Trace | None, State]:
        long = self._long_step
        if long and long.before is trainer.state and long.outcome:
            return long.outcome
        return trainer.step(), trainer.state

    def _next_edit(self) -> State | None:
        index = bisect_right(self.edits, self.tick, key=_tick)
        return self.edits[index] if index < len(self.edits) else None

    def _trainer_at(self, state: State) -> Trainer:
        if self._trainer.state is not state:
            self._trainer.load(state)
        return self._trainer

    def _record(self, state: State) -> None:
        self.edits.append(state)
        self._long_step = None
        self.state = self.furthest = state
        if (spare := len(self.edits) - self._edits_to_keep()) > 0:
            del self.edits[:spare]
            for kept in (self.samples, self._stops):
                del kept[: bisect_right(kept, self.first_tick, key=_tick)]
            self.samples.insert(0, self.edits[0])
            self._recent.clear()

    def _edits_to_keep(self) -> int:
        """Cuts of single weights share one problem, and so one copy of its table."""
        problem = self.state.problem
        copied = 0 if problem.train.paged else problem.data.inputs.size
        table, weights = 4 * copied, 3 * len(self.state.weights)
        if len(self.edits) * (table + weights) <= _EDIT_NUMBERS:
            return MOST_EDITS
        numbers, later = 0, None
        for count, edit in enumerate(reversed(self.edits)):
            numbers += weights + table * (edit.problem is not later)
            later = edit.problem
            if numbers > _EDIT_NUMBERS:
                return min(max(count, 50), MOST_EDITS)
        return MOST_EDITS

    def _keep_stop(self) -> None:
        self._frames += 1
        if self._frames % _FRAMES_A_STOP:
            return
        self._stops.append(self.state)
        most = min(_STOP_NUMBERS // (3 * len(self.state.weights)), _MOST_STOPS)
        if len(self._stops) > most:
            spacing = 2 * (self.tick - self.first_tick) // most + 1
            self._stops = list({_tick(stop) // spacing: stop for stop in self._stops}.values())

    def _ticks_at_once(self) -> int:
        """As many as can be trained, and their samples scored, between two frames."""
        problem = self.state.problem
        work = _WORK_AT_ONCE * problem.network.size // (problem.network.size + _ROW_WORK)
        samples, steps = max(work // self._scoring_work(), 1), max(work // problem.step_work, 1)
        most = min(steps, samples * self._spacing()[0], _TICKS_AT_ONCE)
        return short_steps_ahead(self.state, most) or 1

    def _scoring_work(self) -> int:
        problem = self.state.problem
        return max(0 if problem.train.paged else len(problem.data), 1) * problem.network.size

    def _spacing(self) -> tuple[int, int]:
        """The ticks between samples, and how many samples to aim for."""
        problem = self.state.problem
        most = 128 if problem.model.hidden else 512
        count = min(max(20_000_000 // self._scoring_work(), 48), most)
        unit = problem.steps_per_epoch if problem.model.hidden else 1
        units = (max(self.tick, _tick(self.furthest)) - self.first_tick) // (unit * count)
        return unit << units.bit_length(), count

    def _next_sample(self) -> int:
        last = self.samples[-1]
        spacing, _ = self._spacing()
        if last.problem.model.hidden:  # On the end of an epoch.
            epochs = max(spacing // last.problem.steps_per_epoch, 1)
            return _tick(last) + steps_to_epoch(last, epochs)
        return _tick(last) + spacing

    def _scoring_last_sample(self) -> Work[None]:
        """Goes on from where it was left, since Play asks afresh in each turn."""
        sample = self.samples[-1]
        if not self._scoring or self._scoring[0] is not sample:
            self._scoring = sample, sample.scoring()
        with suppress(CodeError):  # It may be from before the student's code was put aside.
            # A bare `yield from` would close the kept work when a turn drops this generator.
            yield from within(self._scoring[1], 0, 1)

    def _sample(self) -> None:
        state = self.state
        # Within the time that Play allows itself. The newest is left for `preparing` to divide.
        finish(self._scoring_last_sample())
        self.samples.append(state)
        spacing, count = self._spacing()
        if len(self.samples) > 1.25 * count:
            # The best test loss stays, or the epoch at which overfitting began would wander.
            best = min(
                self.samples[:-1], key=lambda each: each.test.loss if each.test else math.inf
            )
            thinned = self.samples[:1]
            for sample in self.samples[1:]:
                # A single neuron's path is drawn, and most of it is covered in the first steps.
                early = (_tick(sample) - self.first_tick) // 8
                least = spacing if sample.problem.model.hidden else min(spacing, early)
                apart = _tick(sample) - _tick(thinned[-1]) >= least
                was_cut = sample.progress.cuts != thinned[-1].progress.cuts
                if apart or was_cut or sample in (state, best):
                    thinned.append(sample)
            self.samples = thinned
