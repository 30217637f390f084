"""What Run, Check and Race do, and what the panel then shows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from markupsafe import Markup

from simulator.coding.exercises import EXERCISES, Exercise
from simulator.coding.program import PATIENCE, SourceProgram
from simulator.coding.verdict import Verdict
from simulator.core.code import NOT_RUNNING, Code, CodeError, check_source
from simulator.core.declaration import quote
from simulator.core.errors import InputError
from simulator.core.model.changes import with_settings
from simulator.core.model.state import State
from simulator.scenario.sections import setting_named
from simulator.session.comparison.actions import start_race
from simulator.session.comparison.labels import changed_settings
from simulator.session.frame import Frame
from simulator.session.own_code import codes_in
from simulator.ui.chrome import heading
from simulator.ui.feature import PageContext
from simulator.ui.features.code.panel import own_step, views
from simulator.ui.html import Content, join, tag
from simulator.ui.views.working import where_we_are

READ_ONLY = (
    "A server never runs a visitor's code, so here it can only be read. To edit and run it, save "
    "this work under Share and open it on the static site, which “perceptron-lab build” makes."
)


@dataclass(frozen=True)
class _Outcome:
    """Of Check, or of a Run that could not start. It is on show until the run moves."""

    exercise: str
    source: str
    verdict: Verdict
    printed: str
    state: State


class Panel:
    def __init__(self, context: PageContext, offered: Callable[[Frame], list[str]]) -> None:
        self._context, self._session, self._offered = context, context.session, offered
        self._outcome: _Outcome | None = None

    def open(self, exercise: str) -> None:
        self._session.set({"code.editing": exercise})

    def edit(self, exercise: str, source: str | None) -> None:
        _exercise(exercise)
        self._session.set({f"code.{exercise}": source, "code.editing": exercise})

    def source_in_use(self, exercise: str) -> str:
        code = _in_use(self._session.frame(), exercise)
        return code.source if code else self._draft(self._session.frame(), exercise)

    def check(self, exercise: str, source: str) -> bool:
        program = self._program(exercise, source)
        self._session.pause()
        verdict = EXERCISES[exercise].check(program)
        self._outcome = _Outcome(exercise, source, verdict, program.printed, self._session.state)
        return verdict.passed

    def run(self, exercise: str, source: str) -> None:
        """From the start, for one step. A run that was waiting for this code stays where it is."""
        session, program = self._session, self._program(exercise, source)
        session.pause()
        self._outcome, entry = None, EXERCISES[exercise]
        try:
            for function in entry.functions:
                program.call(function, [], {})
        except CodeError as error:
            failed = Verdict(False, str(error), line=error.line)
            self._outcome = _Outcome(exercise, source, failed, program.printed, session.state)
            return
        code, before = Code.of(exercise, source), _in_use(session.frame(), exercise)
        was_waiting = before is not None and before == code and not before.is_running
        code.program = program
        session.workspace.run_code(code)
        if was_waiting or not entry.ours:
            session.set({entry.key: code})
            return
        self._start_with(entry, code)
        with suppress(CodeError):  # The panel shows it.
            session.step()

    def race(self, exercise: str) -> None:
        entry, code = _exercise(exercise), _in_use(self._session.frame(), exercise)
        if not (entry.ours and code and code.is_running):
            raise InputError("Press Run first, and then your code can race ours.")
        name = setting_named(entry.key).choices[entry.ours]
        start_race(self._session, {}, {name: {entry.key: entry.ours}})

    def regions(self, frame: Frame, exercise: str | None) -> dict[str, Markup]:
        regions = self._around(frame)
        if not exercise:
            return regions
        source, code = self._draft(frame, exercise), _in_use(frame, exercise)
        editable = self._context.sandbox is not None
        result, line = self._result(frame, exercise, source, code)
        return regions | {
            "code-head": views.head(exercise, self._offered(frame), editable=editable),
            "code-source": views.source(exercise, source, line, editable=editable),
            "code-result": join(
                result if editable else views.read_only(exercise, source, code, READ_ONLY)
            ),
        }

    def _around(self, frame: Frame) -> dict[str, Markup]:
        """In place of what the chapter says, where that would be of our rule or of a live run."""
        regions, rule = {}, frame.problem.training.rule
        if isinstance(rule, Code) and (frame.trace or rule.exercise in frame.chapter.exercises):
            regions = {
                "working-head": heading("Your rule", where_we_are(frame)),
                "working": own_step.working(frame),
                "sentence": join(own_step.sentence(frame)),
            }
        for code in codes_in(frame.problem):
            if not code.is_running:
                stopped = "Your code has stopped: Code says why. Mend it, and press Run."
                regions["sentence"] = join(stopped if code.program else NOT_RUNNING)
                drawn = self._context.pictures.items()
                blank = {"main", "side"} & {plot for plot, p in drawn if not (p.marks or p.overlay)}
                note = tag("p.note.needs-code", "Drawing this needs the code. It comes with Run.")
                regions |= {f"{plot}-overlay": note for plot in blank}
        return regions

    def _result(
        self, frame: Frame, exercise: str, source: str, code: Code | None
    ) -> tuple[Content, int | None]:
        """What stands under the editor, and any line to mark in it."""
        done = self._outcome
        if done and done.exercise == exercise and done.state is frame.state:
            is_current = done.source == source
            shown = views.verdict(done.verdict, done.printed, is_current=is_current)
            return shown, done.verdict.line if is_current else None
        if not code:
            return views.invitation(), None
        program = code.program if isinstance(code.program, SourceProgram) else None
        failure = program and program.failure
        step = own_step.summary(frame) if code is frame.problem.training.rule else None
        shown = views.in_use(code, EXERCISES[exercise], source, program, step)
        return shown, failure.line if failure and code.source == source else None

    def _draft(self, frame: Frame, exercise: str) -> str:
        draft: str | None = getattr(frame.options["code"], exercise)
        if draft is not None:
            return draft
        code = _in_use(frame, exercise)
        return code.source if code else EXERCISES[exercise].starter

    def _program(self, exercise: str, source: str) -> SourceProgram:
        ask, name = self._context.sandbox, self._session.workspace.code.sandbox
        if not ask:
            raise InputError(READ_ONLY)
        if exercise not in self._offered(self._session.frame()):
            raise InputError(f"This chapter has no exercise called {quote(exercise)}.")
        self.edit(exercise, source)
        return SourceProgram(check_source(source), lambda request: ask(name, request, PATIENCE))

    def _start_with(self, entry: Exercise, code: Code) -> None:
        session, was = self._session, self._session.start_again()
        changes: dict[str, object] = {entry.key: code}
        rule = was.problem.training.rule
        if isinstance(rule, Code):  # It would not call another function, so it gives way.
            aside = EXERCISES[rule.exercise]
            changes = {aside.key: aside.ours} | changes
            if getattr(session.options["code"], rule.exercise) is None:
                session.set({f"code.{rule.exercise}": rule.source})
        start = with_settings(was, changes)
        if entry.rate and start.problem.model != was.problem.model:
            start = with_settings(start, {"training.rate": entry.rate})
        session.remember("running your code")
        session.restart(start)
        own = setting_named(entry.key).choices[code]
        if len(changes) > 1:
            self._context.notice = (
                f"{was.problem.rule.label} would not use this, so our rule is back. "
                "Yours is still under Code."
            )
        elif others := [words for words in changed_settings(was, start) if words != own]:
            self._context.notice = f"Changed to suit your code: {', '.join(others)}."


def _exercise(name: str) -> Exercise:
    if name not in EXERCISES:
        raise InputError(f"There is no exercise called {quote(name)}.")
    return EXERCISES[name]


def _in_use(frame: Frame, exercise: str) -> Code | None:
    codes = codes_in(frame.problem, frame.options)
    return next((code for code in codes if code.exercise == exercise), None)
