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
from simulator.core.model.changes import with_data
from simulator.core.model.state import State
from simulator.core.work import Work
from simulator.scenario.chapters import CHAPTERS, SHARING, Chapter
from simulator.scenario.document import Scenario
from simulator.scenario.view import View
from simulator.session import notices, starts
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
        self._job: Job | None = None
        self._played_at = 0.0
        self._notice: Callable[[], str] = str
        self._cut_short = ""  # Apart from the notice, which the same press may also give.

    @property
    def job(self) -> Job | None:
        return self._job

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
        told = f"{self._cut_short} {self._notice()}".strip()
        self._cut_short, self._notice = "", str
        return told

    def tell(self, text: str) -> None:
        self._notice = lambda: text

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
        self.pause()  # Only the latest place matters.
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
        self.drop_job()
        self.playing = self.run.can_step
        self._played_at = perf_counter() - 1  # So that the first step comes at once.

    def pause(self) -> None:
        """Make way for another command."""
        self.drop_job()
        self.playing = False

    def stop(self) -> None:
        """As `pause`, but with no notice, since the student asked for it or has been told why."""
        self.playing, self._job = False, None

    def drop_job(self) -> None:
        if self.job and self.job.if_stopped:
            self._cut_short = self.job.if_stopped
        self._job = None

    def reset(self) -> None:
        """Back to the starting weights, with today's points and settings."""
        if not (self.timeline.furthest.progress.tick or self.state.progress.steps):
            self.pause()
            self.transport.settle()
            return
        self.remember("reset")
        if self.timeline.hand_set:
            self.tell(notices.WEIGHTS_DROPPED)
        self.pause()
        self.restart(self.start_again())

    def start_again(self) -> State:
        """The state that Reset would give."""
        return starts.again(self.timeline)

    def restart(self, state: State) -> None:
        self._warn_of_points_ahead()
        self.run.restart(state)

    def set_job(self, job: Job) -> None:
        """It takes the place of Play or of any other job, and `work` does it."""
        self.pause()
        self._job = job

    def begin(self, job: Job) -> None:
        """Do work that is usually brief. Only if it is not does it go on as a job."""
        self.set_job(job)
        self.work(AT_ONCE)

    def begin_aside(self, job: Job) -> None:
        """As `begin`, for work that changes nothing. If it is brief, it interrupts nothing."""
        if job.go_on(AT_ONCE):
            self.set_job(job)

    def work(self, budget: float) -> float | None:
        """Play, or go on with a job. Returns the seconds until more is due, or None if idle."""
        now = perf_counter()
        if self.job and self.job.go_on(budget):
            return 0.0
        self._job = None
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
        self.drop_job()
        run = self.run
        # Worded later, since a chapter may yet adjust the settings to these points.
        self._notice = lambda: notices.new_points(was, run.state, compared, elsewhere)

    def open(self, workspace: Workspace, undo: str = "") -> None:
        """Other work takes this one's place. Undo comes back only if `undo` names the change."""
        self.pause()
        self.history.open(workspace, undo)
        self.tell(workspace.damage)
        workspace.damage = ""

    def open_chapter(self, chapter: str) -> None:
        if chapter != self.view.chapter:
            self.pause()
            run = self.workspace.runs.get(chapter)
            began_on = run and run.preset
            self.workspace.open_chapter(chapter)
            if run is self.run and run.preset != began_on:
                self.tell(notices.ON_OWN_POINTS)

    # Undo

    @contextmanager
    def action(self, *, separate: bool = True) -> Iterator[None]:
        """All that is done within is one step of Undo, or if it fails is not done at all."""
        before = self.playing, self._job, self._notice, self._cut_short
        try:
            with self.history.action(separate=separate):
                yield
        except BaseException:
            self.playing, self._job, self._notice, self._cut_short = before
            raise

    def remember(self, name: str) -> None:
        """Let Undo bring back the open chapter's run as it is now."""
        self.history.remember(name, {self.view.chapter})

    def undo(self) -> None:
        self._take_back(self.history.undo, "Undone", self.history.undo_label)

    def redo(self) -> None:
        self._take_back(self.history.redo, "Redone", self.history.redo_label)

    def _take_back(self, take_back: Callable[[], None], done: str, label: str) -> None:
        self.pause()
        workspace, chapter, self._notice = self.workspace, self.view.chapter, str
        ahead, shown = self.run.has_future, self.state
        take_back()
        if label and ahead and self.state is shown and not self.run.has_future:
            self.tell(f"{done}: {label}, which lay ahead of this moment.")
        if self.workspace is workspace and self.view.chapter != chapter:
            self.tell(notices.taken_back_elsewhere(done, label, self.view.chapter))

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
        self.drop_job()
        self._warn_of_points_ahead()
        racers = len(self.run.racers)
        self.run.edit(state)
        if len(self.run.racers) < racers:
            self.tell(notices.RACER_LEFT)

    @contextmanager
    def _training(self) -> Iterator[None]:
        """Marks any new steps, so that Undo knows whether it would drop them."""
        reached = self.timeline.furthest.progress.tick
        yield
        if self.timeline.furthest.progress.tick > reached:
            self.workspace.training[self.view.chapter] = object()

    def _warn_of_points_ahead(self) -> None:
        if self.run.points_ahead:
            self.tell(notices.POINTS_DROPPED)

    def _require_points(self) -> None:
        if self.view.chapter not in SHARING:
            raise InputError("This chapter learns from signals. Open another to change the points.")
