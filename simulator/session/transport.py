"""Step, Back and Play over a timeline, in the unit that the student chose."""

from copy import copy
from time import perf_counter

from simulator.core.learning.long_step import short_steps_ahead
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.trace import Trace
from simulator.core.learning.training import steps_to_epoch
from simulator.core.work import Work
from simulator.session.phases import parts_in_next_step

Place = tuple[int, int]  # A tick, and the parts of the next step that are on show.
_SLOW_STEP = 0.5  # Seconds.


class Transport:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.part = 0
        self.rushing = False  # Many steps a frame, so that no single one can be followed.
        self._preview: Trace | None = None
        self.way_back: list[Place] = []  # Where each Back came from, for Step to return to.
        self._owed = 0.0
        self._timed_ticks = 1
        self._tick_time = 1.0
        self._step_done = self._step_time = self._last_step_time = 0.0  # Of a long one, in Play.

    def copy(self) -> "Transport":
        twin = copy(self)
        twin.timeline, twin.way_back = self.timeline.copy(), list(self.way_back)
        return twin

    @property
    def trace(self) -> Trace | None:
        """The step on show: the next one while it unfolds, or else the last."""
        if not self.part:
            return self.timeline.trace
        if self._preview is None or self._preview.before is not self.timeline.state:
            self._preview = self.timeline.peek()
        return self._preview

    @property
    def can_go_back(self) -> bool:
        return bool(self.part) or self.timeline.tick > self.timeline.first_tick

    @property
    def slow_step_done(self) -> float | None:
        """How far Play is with a step, if steps are so slow that it would seem to stand still."""
        return self._step_done if max(self._step_time, self._last_step_time) > _SLOW_STEP else None

    def settle(self) -> None:
        """Drop a half-shown step, whose numbers an edit is about to change."""
        self.part, self._owed, self._timed_ticks = 0, 0.0, 1
        self._step_time = self._last_step_time = 0.0
        self.way_back.clear()

    def unfold(self, unit: str, part: int) -> None:
        """Show the next step as far as a part, if it has one."""
        if part and self.timeline.peek():
            self.part = min(part, parts_in_next_step(self.timeline.state, unit) - 1)

    def step(self, unit: str) -> Work[None]:
        timeline = self.timeline
        if self.way_back:
            yield from self._go(unit, self.way_back[-1])
            self.way_back.pop()
        elif unit == "epoch" and not timeline.next_cut():
            yield from timeline.advancing(steps_to_epoch(timeline.state, 1))
        else:
            yield from timeline.preparing()
            self._forward(unit, 1)

    def back(self, unit: str) -> Work[None]:
        if not self.can_go_back:
            return
        timeline, state = self.timeline, self.timeline.state
        left = timeline.tick, self.part
        if self.part:
            self.part -= 1
        elif unit == "epoch":
            whole = state.progress.cursor or state.problem.steps_per_epoch
            yield from timeline.going_to(timeline.step_back_limit(whole))
        else:
            yield from timeline.going_to(timeline.tick - 1)
            if timeline.state.progress.steps < state.progress.steps:
                self.part = parts_in_next_step(timeline.state, unit) - 1
        self.way_back.append(left)

    def scrub(self, tick: int) -> Work[None]:
        self.settle()
        yield from self.timeline.going_to(tick)

    def jump_to(self, tick: int) -> None:
        """To the last checkpoint at or before it, which takes no time."""
        self.settle()
        self.timeline.jump_to(tick)

    def play(self, unit: str, speed: float | str, elapsed: float, budget: float) -> float | None:
        """Go on for `elapsed` seconds' worth, working `budget` seconds at most.

        Returns the seconds until there is more to do, or None when training has stopped.
        """
        self.way_back.clear()
        timeline, deadline, first = self.timeline, perf_counter() + budget, self.timeline.tick
        pace = float("inf") if isinstance(speed, str) else speed
        if isinstance(speed, str):
            self.part, self._owed = 0, pace
        else:
            self._owed = min(self._owed + pace * elapsed, max(pace / 4, 1))
        left = budget
        while self._owed >= 1 and left > budget / 10:
            before, began = timeline.tick, perf_counter()
            if not self._prepare_step(deadline):
                return 0.0
            most = short_steps_ahead(timeline.state, 8 * self._timed_ticks) or 1
            chunk = int(min(max(left / self._tick_time, 1), most))
            self._owed -= self._forward_within(unit if pace < float("inf") else "tick", chunk)
            gone, now = timeline.tick - before, perf_counter()
            if (gone and timeline.state.progress.status != "running") or not timeline.can_step:
                return None
            # A few ticks would time only the overheads, unless they filled the time.
            if gone and (gone >= self._timed_ticks / 4 or now - began > budget):
                self._tick_time = max(now - began, 1e-4) / gone
                self._timed_ticks = gone
            left = deadline - now
        self.rushing = pace >= 100 and (timeline.tick > first or self.rushing)
        return max(1 - self._owed, 0) / pace

    def _prepare_step(self, deadline: float) -> bool:
        """Gives whether it is ready in time."""
        began = perf_counter()
        for done in self.timeline.preparing():
            if (now := perf_counter()) > deadline:
                self._step_done, self._step_time = done, self._step_time + now - began
                return False
        self._step_done, self._step_time, self._last_step_time = 0.0, 0.0, self._step_time
        return True

    def _forward_within(self, unit: str, chunk: int) -> float:
        """Go as far as is owed, but at most `chunk` ticks. Returns the units gone."""
        state = self.timeline.state
        if unit == "tick":
            self.timeline.advance(chunk)
            return 0
        if unit != "epoch":
            units = int(min(self._owed, chunk * parts_in_next_step(state, unit)))
            self._forward(unit, units)
            return units
        whole_epochs = int(min(self._owed, chunk // state.problem.steps_per_epoch + 1))
        self.timeline.advance(min(steps_to_epoch(state, whole_epochs), chunk))
        return max(self.timeline.state.progress.epochs - state.progress.epochs, 0)

    def _forward(self, unit: str, count: int) -> None:
        timeline = self.timeline
        if not timeline.can_step:
            return
        if unit == "epoch":
            timeline.advance(1 if timeline.next_cut() else steps_to_epoch(timeline.state, count))
            return
        parts = parts_in_next_step(timeline.state, unit)
        steps, part = divmod(self.part + count, parts)
        timeline.advance(steps)
        running = not steps or timeline.state.progress.status == "running"
        self.part = min(part, parts_in_next_step(timeline.state, unit) - 1) if running else 0
        if self.part and (timeline.next_cut() or self.trace is None):  # Nothing to unfold.
            self.part = 0
            timeline.advance(1)

    def _go(self, unit: str, place: Place) -> Work[None]:
        tick, part = place
        if tick != self.timeline.tick:
            yield from self.timeline.going_to(tick)
        self.part = 0
        self.unfold(unit, part)
