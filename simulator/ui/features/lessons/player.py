"""The lesson player: opens steps, watches for their goals, and plays their solutions.

Setting up and "Show me" take time, so each is a generator of waits. web/page/lessons.js keeps the
clock, and sends `lesson_go_on` as each wait ends.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from markupsafe import Markup

from simulator.core.declaration import quote, read_number
from simulator.core.errors import InputError
from simulator.core.work import Work
from simulator.lessons.actions import ASK_TO_PRESS, Command
from simulator.lessons.catalogue import catalogue, lesson_named
from simulator.lessons.conditions import Conditions
from simulator.lessons.goals import GoalsMet
from simulator.lessons.lesson import GIVEN, Lesson, read_lesson
from simulator.lessons.visit import Visit
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.session.workspace import Workspace
from simulator.ui.commands import obeys
from simulator.ui.controls import button
from simulator.ui.feature import Feature, PageContext
from simulator.ui.features.lessons.banner import banner, toolbar
from simulator.ui.features.lessons.dialogs import lesson_list, own_lessons, ways_out
from simulator.ui.html import Content, command

_POLL, _BEAT = 0.1, 0.6  # Seconds: between looks at a run, and between actions that are watched.
_AT_A_TIME = 20  # Steps of training between looks at the clock.
_PLAIN_TOOLS: tuple[Command, ...] = (
    {"do": "stop_predicting"},
    {"do": "pick_tool", "value": "add"},
    {"do": "pick_class", "value": "0"},
)


class Lessons(Feature):
    name, title = "lessons", "Lessons"

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._records: dict[str, GoalsMet] = {}  # By lesson.
        self._given: dict[str, Lesson] = {}  # Those that came from outside, by name.
        self._ticked: set[str] = set()  # Lessons done unaided, also on earlier days.
        self._earlier: set[str] = set()  # What a lesson's record starts from.
        self._shown: set[str] = set()  # Steps, as "xor/2", whose answers Show me has given.
        self._script: tuple[Visit, Iterator[float]] | None = None
        self._leaving = False
        self._resumed: Visit | None = None  # The address names it too, and must not restart it.

    @property
    def _visit(self) -> Visit | None:
        visit: Visit | None = self.session.lesson
        return visit

    def action(self, frame: Frame) -> Content:
        return button("Lessons", command("list_lessons"), symbol="book")

    def dialog(self, frame: Frame) -> Content:
        visit, (lessons, faults) = self._visit, catalogue()
        if not (visit and self._leaving):
            return [
                lesson_list(lessons, faults, self._ticked, visit.name if visit else ""),
                None if self.context.embedded else own_lessons(visit),
            ]
        following = dict(zip(lessons, list(lessons.items())[1:], strict=False)).get(visit.name)
        record, steps = self._records[visit.name], visit.lesson.steps
        can_tick = (n for n in record.left_to_do if steps[n].again or not self._was_shown(visit, n))
        return ways_out(visit, record, following, next(can_tick, None))

    def shown(self, frame: Frame) -> Frame:
        if visit := self._visit:
            self._check(visit)
        return frame

    def regions(self, frame: Frame) -> dict[str, Markup]:
        if not (visit := self._visit):
            return {}
        ended = frame.status in {"stopped", "converged", "diverged"}
        regions = {"banner": banner(visit, self._records[visit.name], run_ended=ended)}
        if visit.step.toolbar:
            regions["controls"] = toolbar(frame, visit.step.toolbar)
        return regions

    @obeys("list_lessons")
    def do_list_lessons(self) -> None:
        self.context.dialog, self.title, self._leaving = self.name, "Lessons", False

    @obeys("lessons_done")
    def do_lessons_done(
        self, names: list[str], resume: bool = False, shown: Iterable[str] = ()
    ) -> None:
        """Lessons, as "xor", and goals, as "xor/2", that were done unaided on earlier visits.

        `shown` are the goals whose answers Show me gave in this tab, before it was loaded again.
        """
        self._ticked |= set(names)
        if resume:
            self._earlier |= set(names)
            for name, record in self._records.items():
                self._add_earlier(name, record)
        self._shown |= set(shown)
        if (visit := self._visit) and not (visit.watched or visit.met):
            visit.seen = self._was_shown(visit, visit.index)

    @obeys("open_lesson")
    def do_open_lesson(self, name: str, step: int = 1) -> None:
        lesson = self._named(name)
        if not 1 <= step <= len(lesson.steps):
            raise InputError(f"That lesson has steps 1 to {len(lesson.steps)}, not {quote(step)}.")
        visit, resumed, self._resumed = self._visit, self._resumed, None
        if not (visit and visit is resumed and (visit.name, visit.index) == (name, step - 1)):
            self._open(name, lesson, step - 1)

    @obeys("open_given_lesson")
    def do_open_given_lesson(self, lesson: Lesson) -> None:
        """One that is not the site's. It is kept in My work, with the student's place in it."""
        self._given[lesson.given_name] = lesson
        self._open(lesson.given_name, lesson, 0)
        self.session.workspace.as_found = self.session.lesson.is_preview = False

    @obeys("preview_lesson")
    def do_preview_lesson(self, lesson: Lesson, index: int) -> None:
        self._given[lesson.given_name] = lesson
        self._open(lesson.given_name, lesson, index)
        self.session.lesson.is_preview = True

    @obeys("try_solution")
    def do_try_solution(self, lesson: Lesson, index: int, then: Callable[..., None]) -> None:
        """Play a step's solution at full speed, and say whether it `met` the goal."""
        self.do_preview_lesson(lesson, index)
        visit: Visit = self.session.lesson
        set_up = self._script[1] if self._script else ()

        def trying() -> Iterator[float]:
            visit.doing = "preparing"
            yield from set_up
            yield from self._rush(visit.step.solution, visit.step.when)
            then(met=visit.goal_holds(self.session.frame()))

        self._begin(visit, trying())

    @obeys("go_to_step")
    def do_go_to_step(self, value: str) -> None:
        if visit := self._visit:
            self.do_open_lesson(visit.name, int(value))

    @obeys("resume_lesson")
    def do_resume_lesson(
        self, place: dict[str, Any], own_work: Workspace, given: str | None
    ) -> None:
        """Stored work is of this step of a lesson, unless the lesson is no longer there."""
        lesson = read_lesson(given) if given else catalogue()[0].get(place["name"])
        if not lesson or place["step"] not in range(1, len(lesson.steps) + 1):
            return
        if given:
            self._given[place["name"]] = lesson
        visit = self._resumed = Visit(place["name"], lesson, place["step"] - 1, own_work)
        visit.watched, visit.met, visit.answer = place["watched"], place["met"], place["answer"]
        self._begin(visit, iter(()))
        visit.seen = place.get("seen", False)
        if visit.met:
            self._records[visit.name].add(visit.index, watched=visit.aided)

    @obeys("next_step")
    def do_next_step(self) -> None:
        if not (visit := self._visit):
            return
        if visit.is_last:
            self.do_offer_exit()
            return
        following = visit.at(visit.index + 1)
        is_done = visit.met and not visit.is_asked_again and visit.goal_holds(self.session.frame())
        if following.step.scenario or visit.doing or (visit.step.solution and not is_done):
            self._open(visit.name, visit.lesson, following.index)
        else:
            self.session.pause()
            self.session.history.forget()
            self._begin(following, self._prepare(following, following.index))

    @obeys("show_me")
    def do_show_me(self) -> None:
        if (visit := self._visit) and visit.doing == "showing":
            self._stop()
            self.session.stop()
        elif visit and visit.step.solution:
            self._open(visit.name, visit.lesson, visit.index, shows=True)

    @obeys("lesson_go_on")
    def do_lesson_go_on(self) -> None:
        visit, script = self._script or (None, iter(()))
        wait = None
        try:
            wait = next(script, None) if visit is self._visit else None
        finally:
            if wait is None:
                self._stop()
            else:
                self.context.tell_page("lesson-wait", seconds=wait)

    @obeys("answer")
    def do_answer(self, values: dict[str, str]) -> None:
        visit, typed = self._visit, values.get("answer", "").strip()
        if not visit or not visit.step.asks_for_answer or visit.met:
            return
        if (answer := read_number(typed)) is None:
            raise InputError(f"The answer must be a number, not {quote(typed or None)}.")
        visit.answer = answer

    @obeys("add_point")
    def do_add_point(self, x: float, y: float, label: int) -> None:
        data = self.session.data
        if data.inputs.shape[1] > 2 or label > (data.classes or 1):
            raise InputError("That point does not fit these data.")
        self.session.edit_points(data.with_points(np.array([[x, y]]), label), "add")

    @obeys("train_to")
    def do_train_to(self, steps: int) -> None:
        session = self.session

        def training() -> Work[None]:
            while (left := steps - session.state.progress.steps) > 0 and session.run.can_step:
                session.advance(min(left, _AT_A_TIME), session.state)
                yield session.state.progress.steps / steps

        session.begin(Job("Training", training()))

    @obeys("offer_exit")
    def do_offer_exit(self) -> None:
        if (visit := self._visit) and visit.is_preview:
            self.do_exit_lesson()
        elif visit:
            self._stop()
            self.session.pause()
            self.context.dialog, self.title, self._leaving = self.name, visit.lesson.title, True

    @obeys("exit_lesson")
    def do_exit_lesson(self, keep: bool = False) -> None:
        """Go back to the student's own work, or `keep` the lesson's experiment in its place."""
        self.context.dialog = ""
        if not (visit := self._visit):
            return
        if keep:
            experiment = self.session.workspace
            self.session.open(experiment, "leaving the lesson")
            experiment.lesson, experiment.as_found = None, False
        else:
            self.session.open(visit.own_work, "" if visit.is_preview else "leaving the lesson")

    def _named(self, name: str) -> Lesson:
        if name.startswith(GIVEN) and name not in self._given:
            raise InputError("This address does not hold its lesson. Open its link or file again.")
        return self._given.get(name) or lesson_named(name)

    def _open(self, name: str, lesson: Lesson, index: int, *, shows: bool = False) -> None:
        """From the nearest scenario, through the solutions of any steps between."""
        first, workspace = lesson.opening_of(index)
        left, before = self.session.workspace, self._visit
        workspace.as_found = True
        if before and before.name == name:  # A lesson has one entry in My work.
            workspace.name, workspace.as_found = left.name, left.as_found
        self._stop()
        self.session.open(workspace, "Show me" if shows else "")
        visit = Visit(name, lesson, index, before.own_work if before else left)
        visit.is_preview = bool(before and before.name == name and before.is_preview)
        self._begin(
            visit, self._demonstrate(visit, first) if shows else self._prepare(visit, first)
        )

    def _begin(self, visit: Visit, script: Iterator[float]) -> None:
        self._stop()
        self.session.lesson, self._script, self.context.dialog = visit, (visit, script), ""
        visit.seen = self._was_shown(visit, visit.index)
        # Slides alone are done once the last has been reached.
        goals = visit.lesson.goals or (len(visit.lesson.steps) - 1,)
        record = self._records.setdefault(visit.name, GoalsMet(goals))
        if visit.is_last and not (visit.lesson.goals or visit.lesson.is_assignment):
            record.add(visit.index, watched=False)
        self._add_earlier(visit.name, record)
        self._report(visit)
        self.do_lesson_go_on()

    def _add_earlier(self, name: str, record: GoalsMet) -> None:
        for index in record.goals:
            if self._earlier & {name, f"{name}/{index + 1}"}:
                record.add(index, watched=False)

    def _was_shown(self, visit: Visit, index: int) -> bool:
        return f"{visit.name}/{index + 1}" in self._shown

    def _stop(self) -> None:
        if self._script:
            self._script[0].doing, self._script = "", None

    def _prepare(self, visit: Visit, first: int) -> Iterator[float]:
        visit.doing, undos = "preparing", len(self.session.workspace.undos)
        if visit.lesson.steps[first].scenario:
            for plain in _PLAIN_TOOLS:
                self.context.obey(plain)
            yield from self._wait(None)
        for step in visit.lesson.steps[first : visit.index]:
            yield from self._rush(step.setup, None)
            yield from self._rush(step.solution, step.when)
        yield from self._rush(visit.step.setup, None)
        self.session.history.forget(keep=undos)  # Undo stops at the step as it was set up.

    def _demonstrate(self, visit: Visit, first: int) -> Iterator[float]:
        visit.seen = False  # So the other numbers are never shown.
        yield from self._prepare(visit, first)
        visit.doing = "showing"
        for action in visit.step.solution:
            yield _BEAT
            visit.watched = True
            if action["do"] == ASK_TO_PRESS:
                self.context.notice = (
                    f"A lesson never runs code. Read it, then press {action['button']}."
                )
                return
            if action["do"] == "answer":
                self._shown.add(name := f"{visit.name}/{visit.index + 1}")
                self.context.tell_page("answer-shown", name=name)
            self.context.obey(action)
            yield from self._wait(visit.step.when)

    def _rush(self, actions: Iterable[Command], goal: Conditions | None) -> Iterator[float]:
        for action in actions:
            if action["do"] == "set":
                self.context.obey(action)
            elif action["do"] not in {"answer", ASK_TO_PRESS}:
                speed = self.session.view.speed
                self.session.set({"view.speed": "max"})
                self.context.obey(action)
                yield from self._wait(goal)
                self.session.set({"view.speed": speed})

    def _wait(self, goal: Conditions | None) -> Iterator[float]:
        """Until the work in hand ends. Play also ends at the goal."""
        session = self.session
        while session.job or session.playing:
            yield _POLL
            if session.playing and goal and goal.hold(session.frame()):
                session.pause()

    def _check(self, visit: Visit) -> None:
        """A goal is met only at rest, so that its result describes what is on screen."""
        session = self.session
        if visit.met or visit.doing == "preparing" or session.job:
            return
        if not visit.goal_holds(session.frame()):
            return
        if session.playing:
            session.pause()  # The frame that shows the pause will meet the goal.
        else:
            visit.met = True
            self._records[visit.name].add(visit.index, watched=visit.aided)
            self._report(visit)

    def _report(self, visit: Visit) -> None:
        record = self._records[visit.name]
        if record.all_unaided:
            self._ticked.add(visit.name)
        self.context.tell_page(
            "lesson",
            lesson=visit.name,
            step=visit.index + 1,
            steps=len(visit.lesson.steps),
            met=visit.met,
            watched=visit.aided,
            done=record.all_met,
            unaided=record.all_unaided,
        )
