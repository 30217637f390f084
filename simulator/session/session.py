"""Everything that a student can do to their work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from time import perf_counter
from typing import Any

from simulator.core.data.dataset import Dataset
from simulator.core.data.presets import Recipe
from simulator.core.errors import InputError
from simulator.core.learning.timeline import Timeline
from simulator.core.model.changes import with_data, with_settings
from simulator.core.model.state import State
from simulator.core.work import Work
from simulator.scenario.chapters import CHAPTERS, SHARING, Chapter
from simulator.scenario.document import Scenario
from simulator.scenario.view import View
from simulator.session import notices, starts
from simulator.session.comparison.compared import ComparedRun
from simulator.session.comparison.races import racer
from simulator.session.frame import Frame
from simulator.session.history import History
from simulator.session.jobs import AT_ONCE, Job
from simulator.session.run import Run
from simulator.session.settings import change_settings
from simulator.session.transport import Transport
from simulator.session.workspace import Workspace

_MOVING = "Working out the steps"


class Session:
    def __init__(self, work: Scenario | Workspace | None = None) -> None:
        work = work or Workspace.opening()
        self.history = History(Workspace.of(work) if isinstance(work, Scenario) else work)
        self.playing = False
        self.job: Job | None = None
        self._played_at = 0.0
        self._notice: Callable[[], str] = str

    @property
    def workspace(self) -> Workspace:
        return self.history.workspace

    @property
    def options(self) -> dict[str, Any]:
        return self.workspace.options

    @property
    def recipe(self) -> Recipe | None:
        return self.workspace.recipe

    @property
    def view(self) -> View:
        return self.workspace.view

    @property
    def chapter(self) -> Chapter:
        return CHAPTERS[self.view.chapter]

    @property
    def run(self) -> Run:
        return self.workspace.run

    @property
    def transport(self) -> Transport:
        return self.run.transport

    @property
    def timeline(self) -> Timeline:
        return self.transport.timeline

    @property
    def state(self) -> State:
        return self.timeline.state

    @property
    def data(self) -> Dataset:
        return self.state.problem.data

    @property
    def lesson(self) -> Any:
        return self.workspace.lesson

    @lesson.setter
    def lesson(self, place: Any) -> None:
        self.workspace.lesson = place

    def frame(self) -> Frame:
        transport = self.transport
        return Frame(
            self.state,
            transport.trace,
            transport.part,
            transport.timeline,
            self.run.compared,
            self.recipe,
            self.options,
            self.playing,
            self.playing and transport.rushing,
            transport.can_go_back,
            self.history.undo_label,
            self.history.redo_label,
            self.chapter.invitation if self.workspace.on_opening_problem else "",
            self.workspace.choices,
            self.workspace.study,
            own_code=tuple(self.workspace.code.latest.values()),
            moving=self.is_moving,
        )

    def take_notice(self) -> str:
        """What the last commands did beyond what was asked. It is told once."""
        told, self._notice = self._notice(), str
        return told

    def scenario(self) -> Scenario:
        return self.workspace.scenario()

    def run_of(self, chapter: str) -> State | None:
        """Where another chapter's run stands, if it has been opened."""
        run = self.workspace.runs.get(chapter)
        return run.state if run else None

    # The transport

    def step(self) -> None:
        self._move(self.run.step(self.view.unit), notices.STEP_CUT_SHORT)

    def advance(self, steps: int, since: State) -> None:
        """Train for a job, from the run's end or a later state that the job has worked out."""
        self.transport.settle()
        self.timeline.state = since
        with self._training():
            self.timeline.advance(steps)
            self.run.race_on()

    def back(self) -> None:
        self._move(self.run.back(self.view.unit))

    def scrub(self, tick: int, *, exactly: bool = True) -> None:
        self._interrupt()  # Only the latest place matters.
        self._move(self.run.scrub(tick, exactly=exactly))

    @property
    def is_moving(self) -> bool:
        """Whether a long Step, Back or scrub is still under way."""
        return self.job is not None and self.job.label == _MOVING

    @property
    def under_way(self) -> Job | None:
        """What to show the progress of."""
        done = self.transport.slow_step_done if self.playing and not self.job else None
        return self.job if done is None else Job(_MOVING, iter(()), done)

    def _move(self, move: Work[None], if_stopped: str = "") -> None:
        """Along the run. A press that comes during a long one waits its turn."""

        def marked() -> Work[None]:
            while True:
                with self._training():
                    done = next(move, None)
                if done is None:
                    return
                yield done

        if self.job and self.is_moving:
            self.job.work = chain(self.job.work, marked())
        else:
            self.begin(Job(_MOVING, marked(), if_stopped=if_stopped))

    def play(self) -> None:
        self._drop_job()
        self.playing = self.run.can_step
        self._played_at = perf_counter() - 1  # So that the first step comes at once.

    def pause(self) -> None:
        self.playing, self.job = False, None

    def reset(self) -> None:
        """Back to the starting weights, with today's points and settings."""
        if not (self.timeline.furthest.progress.tick or self.state.progress.steps):
            self.pause()
            self.transport.settle()
            return
        self.remember("reset")
        if self.timeline.hand_set:
            self._tell(notices.WEIGHTS_DROPPED)
        self.pause()
        self.restart(self.start_again())

    def start_again(self) -> State:
        """The state that Reset would give."""
        return starts.again(self.timeline)

    def restart(self, state: State) -> None:
        self._warn_of_points_ahead()
        self.run.restart(state)

    def begin(self, job: Job) -> None:
        """Do work that is usually brief. Only if it is not does it go on as a job."""
        self._interrupt()
        self.job = job
        self.work(AT_ONCE)

    def begin_aside(self, job: Job) -> None:
        """As `begin`, for work that changes nothing. If it is brief, it interrupts nothing."""
        if job.go_on(AT_ONCE):
            self._interrupt()
            self.job = job

    def work(self, budget: float) -> float | None:
        """Play, or go on with a job. Returns the seconds until more is due, or None if idle."""
        now = perf_counter()
        if self.job and self.job.go_on(budget):
            return 0.0
        self.job = None
        if not self.playing:
            return None
        view, elapsed, self._played_at = self.view, now - self._played_at, now
        with self._training():
            wait = self.run.play(view.unit, view.speed, elapsed, budget)
        self.playing = wait is not None
        return wait

    # Edits

    def set(self, changes: dict[str, Any], *, sliding: bool = False) -> None:
        """Change settings named as `training.rate`. Nothing changes if any is refused.

        All the values that a slider passes through are one step of Undo.
        """
        with self.action(separate=False):
            change_settings(self, changes, sliding=sliding)

    def edit(self, state: State, undo: str = "") -> None:
        """Replace the present moment. `undo` names the change, unless it continues the last."""
        if undo or self.run.has_future:
            self.remember(undo or "change")
        self.apply(state)

    def cut(self, state: State, undo: str = "") -> None:
        """A change that takes its own place on the timeline. A job may make it, and go on."""
        if undo:
            self.remember(undo)
        self._warn_of_points_ahead()
        if state.parameters != self.state.parameters:  # The racers would have another network.
            self.run.add_compared(())
        self.transport.settle()
        self.timeline.cut(state)

    def edit_points(self, data: Dataset, undo: str = "") -> None:
        """Change the points under a run. Undo puts them back and leaves the learning alone."""
        self._require_points()
        edited = with_data(self.state, data)
        if undo or self.run.has_future:
            self.remember_edit(undo or "change", moves_points=True)
        self.workspace.points_chosen = True
        self.apply(edited)

    def replace_points(self, data: Dataset, recipe: Recipe | None, undo: str) -> None:
        """Start afresh on other data."""
        self._require_points()
        was, compared = self.start_again(), len(self.run.compared)
        elsewhere = [
            name for name, run in self.workspace.runs_elsewhere().items() if run.has_history
        ]
        self.history.remember(undo, SHARING)
        self.workspace.replace_points(data, recipe)
        self.job, run = None, self.run
        # Worded later, since a chapter may yet adjust the settings to these points.
        self._notice = lambda: notices.new_points(was, run.state, compared, elsewhere)

    def open(self, workspace: Workspace, undo: str = "") -> None:
        """Other work takes this one's place. Undo comes back only if `undo` names the change."""
        self.pause()
        self.history.open(workspace, undo)
        self._tell(workspace.damage)
        workspace.damage = ""

    def open_chapter(self, chapter: str) -> None:
        if chapter != self.view.chapter:
            self._interrupt()
            run = self.workspace.runs.get(chapter)
            began_on = run and run.preset
            self.workspace.open_chapter(chapter)
            if run is self.run and run.preset != began_on:
                self._tell(notices.ON_OWN_POINTS)

    # Comparing

    def pin(self, label: str) -> None:
        """Keep this run on the plots, and go back to its start for another."""
        self.remember("pin")
        self.run.add_compared([ComparedRun(label, self.timeline.copy())])
        self.pause()
        self.restart(self.start_again())

    def race(
        self, own: dict[str, Any], others: dict[str, dict[str, Any]], stop_at: int = 0
    ) -> None:
        """Play from the start with `own` settings, beside a labelled racer for each of `others`.

        A pruned network keeps its cuts, and races from where it is.
        A run with no stop of its own has `stop_at` for as long as the race lasts.
        """
        with self.action(separate=False):
            self.remember("race")
            if any(compared_run.is_unnamed for compared_run in self.run.compared):
                self._tell(notices.PINS_DROPPED)
            self.run.keep_compared(())
            pruned = self.state.parameters < self.start_again().parameters
            start = self.state if pruned else self.start_again()
            stop_at = 0 if start.problem.training.stop_epochs else stop_at
            finish = {"training.stop_epochs": stop_at} if stop_at else {}
            leader = with_settings(start, own | finish)
            (self.apply if pruned else self.restart)(leader)
            self.run.add_compared(
                racer(name, leader, start, other) for name, other in others.items()
            )
            self.run.race_stop = stop_at
        self.play()

    def remove_compared_run(self, index: int) -> None:
        compared = self.run.compared
        if 0 <= index < len(compared):
            self.remember("removing a run")
            self.run.keep_compared((*compared[:index], *compared[index + 1 :]))

    def clear_compared(self) -> None:
        if self.run.compared:
            self.remember("clearing the other runs")
            self.run.keep_compared(())

    # Undo

    @contextmanager
    def action(self, *, separate: bool = True) -> Iterator[None]:
        """All that is done within is one step of Undo, or if it fails is not done at all."""
        playing, job, told = self.playing, self.job, self._notice
        try:
            with self.history.action(separate=separate):
                yield
        except BaseException:
            self.playing, self.job, self._notice = playing, job, told
            raise

    def remember(self, name: str) -> None:
        """Let Undo bring back the open chapter's run as it is now."""
        self.history.remember(name, {self.view.chapter})

    def undo(self) -> None:
        self._take_back(self.history.undo, "Undone", self.history.undo_label)

    def redo(self) -> None:
        self._take_back(self.history.redo, "Redone", self.history.redo_label)

    def _take_back(self, take_back: Callable[[], None], done: str, label: str) -> None:
        self._interrupt()
        workspace, chapter, self._notice = self.workspace, self.view.chapter, str
        ahead, shown = self.run.has_future, self.state
        take_back()
        if label and ahead and self.state is shown and not self.run.has_future:
            self._tell(f"{done}: {label}, which lay ahead of this moment.")
        if self.workspace is workspace and self.view.chapter != chapter:
            self._tell(notices.taken_back_elsewhere(done, label, self.view.chapter))

    def remember_edit(self, name: str, *, moves_points: bool = False, grows: bool = False) -> None:
        self.history.remember(
            name,
            {self.view.chapter},
            keeps_learning=True,
            moves_points=moves_points,
            discards=self.run.has_future or grows,
        )

    def apply(self, state: State) -> None:
        """An edit that Undo has already been told of."""
        self._drop_job()
        self._warn_of_points_ahead()
        racers = len(self.run.racers)
        self.run.edit(state)
        if len(self.run.racers) < racers:
            self._tell(notices.RACER_LEFT)

    @contextmanager
    def _training(self) -> Iterator[None]:
        """Marks any new steps, so that Undo knows whether it would drop them."""
        reached = self.timeline.furthest.progress.tick
        yield
        if self.timeline.furthest.progress.tick > reached:
            self.workspace.training[self.view.chapter] = object()

    def _warn_of_points_ahead(self) -> None:
        if self.run.points_ahead:
            self._tell(notices.POINTS_DROPPED)

    def _tell(self, text: str) -> None:
        self._notice = lambda: text

    def _drop_job(self) -> None:
        if self.job and self.job.if_stopped:
            self._tell(self.job.if_stopped)
        self.job = None

    def _interrupt(self) -> None:
        self._drop_job()
        self.pause()

    def _require_points(self) -> None:
        if self.view.chapter not in SHARING:
            raise InputError("This chapter learns from signals. Open another to change the points.")
