"""The Repeated trials dialog: the plan, its progress, and the results so far."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any

from markupsafe import Markup

from simulator.core.declaration import quote
from simulator.core.errors import InputError
from simulator.core.model.changes import with_settings
from simulator.core.model.problem import Problem
from simulator.scenario.sections import setting_named
from simulator.session.frame import Frame
from simulator.session.session import Job
from simulator.session.trials.plan import (
    PLAN,
    Plan,
    caution,
    comparable,
    point_source,
    points_are_edited,
    read_values,
    usual_epochs,
    value_text,
)
from simulator.session.trials.running import Trials
from simulator.session.undo import TRIALS
from simulator.ui.choice import ViewChoice
from simulator.ui.commands import obeys
from simulator.ui.controls import button, dropdown, field, segments, text_box
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import Feature, PageContext
from simulator.ui.features.trials.charts import chart, offered, summary
from simulator.ui.features.trials.terms import terms_of
from simulator.ui.html import Content, command, tag
from simulator.ui.views.data_parts import picture_buttons

_WORK_A_TURN = 0.1  # Seconds. Nothing is animated, so most of the time can go to training.
_SUGGESTED = {"data.size": "10, 100, 1000", "model.hidden": "2; 4; 8; 4,4"}


class TrialsDialog(Feature):
    name, title, place = "trials", "Repeated trials", "curve"
    _vary = ViewChoice("vary", "", choices=PLAN["vary"].choices)  # Empty until it has been chosen.
    _runs = ViewChoice("runs", Plan.runs, bounds=PLAN["runs"].bounds, whole=True)
    _epochs = ViewChoice[int | None]("epochs", None, bounds=PLAN["epochs"].bounds, whole=True)
    _key, _values, _shown = (
        ViewChoice("setting", ""),
        ViewChoice("values", ""),
        ViewChoice("shown", ""),
    )

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._job: Job | None = None
        self._drawn: tuple[object, Picture] = None, Picture()

    @property
    def _plan(self) -> Plan:
        return Plan(self._vary, self._runs, self._epochs, self._key)

    @_plan.setter
    def _plan(self, plan: Plan) -> None:
        self._vary, self._runs, self._epochs, self._key = (
            plan.vary,
            plan.runs,
            plan.epochs,
            plan.key,
        )

    @property
    def _trials(self) -> Trials | None:
        return self.session.workspace.trials

    def action(self, frame: Frame) -> Content:
        if not self.context.names_parts:  # It is then in Compare.
            return None
        return button(
            "Trials",
            command("open", name=self.name),
            symbol="chart",
            style="small",
            hint="Repeat this experiment over many seeds or values of a setting",
            data_part="trials",
        )

    def dialog(self, frame: Frame) -> Content:
        return [tag("div.fields", self._fields(frame)), self._progress(frame), self._results()]

    def dialog_picture(self, frame: Frame, look: Look) -> Picture | None:
        if not self._trials or not (shown := self._showing(self._trials)):
            return None
        key = self._trials, len(self._trials.runs), shown, look
        if key != self._drawn[0]:
            self._drawn = key, chart(self._trials, shown, look)
        return self._drawn[1]

    @obeys("plan_trials")
    def do_plan_trials(self, key: str, value: str) -> None:
        if key in PLAN:
            change: dict[str, Any] = {key: PLAN[key].parse(self._label(key), value)}
            self._plan = replace(self._plan, **change)
        elif key == "setting":
            if value and value not in comparable(self.session):  # The menu was out of date.
                raise InputError("That setting does not apply to this experiment.")
            self._values = _suggested(self.session.frame(), value) if value else ""
            self._plan = replace(self._plan, key=value)
        elif key == "values":
            self._values = value
        else:
            raise InputError(f"Trials have no {quote(key)}.")

    @obeys("run_trials")
    def do_run_trials(self) -> None:
        plan = self._fitting_plan()
        values = read_values(plan.key, self._values) if plan.key else ()
        planned = Trials.of(self.session, replace(plan, values=values))
        if self._trials and self._trials.runs:
            self.session.history.remember("the new trials", {TRIALS})
        self.session.workspace.trials = planned
        self.session.pause()
        self.session.job = self._job = Job("Running trials", _in_stretches(planned.work()))

    @obeys("show_trials")
    def do_show_trials(self, value: str) -> None:
        self._shown = value

    @obeys("download_trials")
    def do_download_trials(self) -> None:
        if self._trials:
            text = self._trials.csv()
            self.context.tell_page("download", name="trials.csv", text=text)

    def _fitting_plan(self) -> Plan:
        """The plan, less what does not apply to the experiment as it now is."""
        plan, seeds = self._plan, self._seeds()
        points_only = "data" in seeds and _ignores_weight_seed(self.session.state.problem)
        usual = "data" if points_only and not points_are_edited(self.session) else next(iter(seeds))
        return replace(
            plan,
            vary=plan.vary if plan.vary in seeds else usual,
            epochs=plan.epochs if self.session.chapter.shares_points else None,
            key=plan.key if plan.key in comparable(self.session) else "",
        )

    def _label(self, key: str) -> str:
        terms = terms_of(self.session.view.chapter, [self.session.state.problem])
        return PLAN[key].label.replace("Epoch", terms.unit.title())

    def _seeds(self) -> dict[str, str]:
        absent = set() if point_source(self.session)[1] else {"data", "both"}
        absent |= set() if self.session.state.problem.objective.starts_at_random else {"weights"}
        labels = dict(PLAN["vary"].choices)
        if not self.session.chapter.shares_points:  # Its taps always start from zero.
            absent, labels["data"] = {"weights", "both"}, "Signals"
        return {name: label for name, label in labels.items() if name not in absent}

    def _fields(self, frame: Frame) -> Iterator[Markup]:
        plan, vary = self._fitting_plan(), PLAN["vary"]
        row = segments("trials-vary", vary.label, self._seeds(), plan.vary, _planning("vary"))
        yield field("trials.vary", vary.label, row, vary.help, "div")
        if plan.vary != "none":
            yield _box("runs", PLAN["runs"].label, str(plan.runs), PLAN["runs"].help)
        if frame.chapter.shares_points:  # Its run is one pass over the signal.
            epochs = str(plan.epochs or usual_epochs(frame.state))
            yield _box("epochs", self._label("epochs"), epochs, PLAN["epochs"].help)
        labels = {key: setting_named(key).label for key in comparable(self.session)}
        yield _menu("Compare", {"": "No setting"} | labels, plan.key, _planning("setting"))
        if plan.key:
            hint = "With a comma and a space between them, or a semicolon."
            yield _box("values", "Values", self._values, hint)

    def _progress(self, frame: Frame) -> Markup:
        results, job = self._trials, self._job
        running = job is not None and self.session.job is job
        do = command("pause" if running else "run_trials")
        go = button("Stop" if running else "Run trials", do, style="primary")
        words = "Each run starts afresh with the present settings. Your own run stays as it is."
        bar = None
        if results:
            done = len(results.runs)
            words = f"{done:,} of {results.total:,} runs done."
            words = f"Stopped: {words}" if not running and done < results.total else words
        if job and running:
            bar = tag("progress", value=f"{job.done:.3f}", aria_label=job.label)
        elif results and results.repeated is not frame.problem:
            words += " The experiment has changed since."
        elif self._fitting_plan().vary == "weights" and _ignores_weight_seed(frame.problem):
            words += " From zero weights in a fixed order, every run is the same: vary the points."
        words = f"{words} {caution(self._fitting_plan(), self.session)}".strip()
        live = "off" if running else "polite"
        return tag("div.row.trials-progress", go, tag("p", words, aria_live=live), bar)

    def _results(self) -> Content:
        results = self._trials
        if not results or not results.runs:
            return None
        shown = self._showing(results)
        menu = _menu("Show", offered(results), shown, command("show_trials")) if shown else None
        save = button(
            "CSV", command("download_trials"), symbol="download", aria_label="Save the runs as CSV"
        )
        saves = tag("div.row.end", picture_buttons("dialog", "the chart") if shown else None, save)
        return [tag("div.fields.trials-head", menu, saves), summary(results, shown)]

    def _showing(self, results: Trials) -> str:
        choices = offered(results)
        return self._shown if self._shown in choices else next(iter(choices), "")


def _in_stretches(work: Iterator[float]) -> Iterator[float]:
    due = perf_counter()
    for done in work:
        if perf_counter() >= due:
            yield done
            due = perf_counter() + _WORK_A_TURN


def _ignores_weight_seed(problem: Problem) -> bool:
    fixed_order = problem.training.order == "listed" or problem.steps_per_epoch == 1
    return problem.model.start == "zero" and fixed_order


def _suggested(frame: Frame, key: str) -> str:
    """A few values worth comparing, to start from."""
    setting, now = setting_named(key), frame.value(key)
    if key in _SUGGESTED:
        return _SUGGESTED[key]
    if setting.most:
        return value_text(now) + ";"
    if isinstance(now, bool):
        return "false, true"
    if not setting.bounds:
        return ", ".join(choice for choice in setting.choices if _works(frame, key, choice))
    if key == "training.batch":
        return "1, 10, all"
    low, high = setting.bounds
    near = (now / 5, now, 5 * now) if now else (setting.stops or (low,))[:8:3]
    values = (min(max(round(value) if setting.whole else value, low), high) for value in near)
    return ", ".join(dict.fromkeys(map(value_text, values)))


def _works(frame: Frame, key: str, choice: str) -> bool:
    try:
        with_settings(frame.state, {key: choice})
    except InputError:
        return False
    return True


def _planning(key: str) -> str:
    return command("plan_trials", key=key)


def _box(key: str, label: str, value: str, hint: str) -> Markup:
    return field(f"trials.{key}", label, text_box(label, value, _planning(key)), hint)


def _menu(label: str, options: Mapping[str, str], chosen: str, do: str) -> Markup:
    select = dropdown(label, options, chosen, do)
    return field(f"trials.{label.lower()}", label, select)
