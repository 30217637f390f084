"""Repeated trials of a session's experiment, for the page, the command line and Python alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from simulator.core.arrays import Matrix, Vector
from simulator.core.changes import suited, with_settings
from simulator.core.declaration import LARGEST_SEED, declared, quote, setting
from simulator.core.errors import InputError
from simulator.core.features import RAW
from simulator.core.optimisers import OPTIMISERS
from simulator.core.presets import PRESETS
from simulator.core.pruning.work import within
from simulator.core.state import State
from simulator.core.trials import MEASURES, Outcome, Statistics, band, trial
from simulator.scenario.sections import SECTIONS, setting_named
from simulator.session.session import Session
from simulator.tables import to_csv

MOST_RUNS, MOST_VALUES = 10_000, 8
_EMPTY = "off"  # The value of a setting whose box is left empty.
_NOT_COMPARED = {"training.rule", "training.surface", "training.stop_epochs", "data.preset"}


@dataclass(frozen=True)
class Repeats:
    vary: str = setting(
        "weights",
        "New each run",
        "The weight seed picks the starting weights and the order; the data seed picks the points.",
        choices={"weights": "Weights", "data": "Points", "both": "Both", "none": "Nothing"},
    )
    runs: int = setting(
        20, "Runs", "How many times, for each value.", bounds=(1, MOST_RUNS), whole=True
    )
    epochs: int | None = setting(
        None, "Epochs at most", "Where a run is cut short.", bounds=(1, 10**6), whole=True
    )


PLAN = declared(Repeats)


@dataclass(frozen=True)
class Plan(Repeats):
    key: str = ""  # A setting to compare, such as `training.rate`,
    values: tuple[Any, ...] = ()  # and its values.


@dataclass(frozen=True)
class Run:
    group: int  # Which of the plan's values it used.
    number: int
    weight_seed: int
    data_seed: int | None
    outcome: Outcome


def read_values(key: str, text: str) -> tuple[Any, ...]:
    """Values as typed, between the widest gaps: semicolons, else spaces, else commas."""
    declaration = setting_named(key)
    gap = ";" if ";" in text else r",?\s+" if " " in text.strip() else ","
    words = filter(None, map(str.strip, re.split(gap, text)))
    return tuple(declaration.parse(key, "" if word == _EMPTY else word) for word in words)


def value_text(value: Any) -> str:
    """A setting's value as `read_values` reads it."""
    if isinstance(value, tuple):
        return ",".join(map(value_text, value)) or _EMPTY
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else _EMPTY if value is None else str(value)


def point_source(session: Session) -> tuple[str, Any]:
    """The section that makes the session's points and its settings, or None if nothing does."""
    if session.view.chapter == "filter":
        return "filter", session.options["filter"]
    recipe = None if session.state.problem.on_surface else session.recipe
    return "data", recipe if recipe and PRESETS[recipe.preset].settings else None


def comparable(session: Session) -> list[str]:
    """The settings whose values can be compared."""
    section, source = point_source(session)
    sections = ["training", "model", *([section] if source else [])]
    keys = (f"{name}.{key}" for name in sections for key in declared(SECTIONS[name]))
    idle = _NOT_COMPARED | _idle(session)
    return [key for key in keys if key not in idle and not key.endswith(".seed")]


def _idle(session: Session) -> set[str]:
    """Settings that would make no difference to this experiment."""
    problem = session.state.problem
    training, rule = problem.training, problem.training.rule
    descends = rule in {"delta", "backprop"}
    applies = {
        "model.hidden model.activation": rule == "backprop",
        "model.features": problem.data.inputs.shape[1] == len(RAW),
        "training.optimiser training.loss training.l1 training.l2": descends,
        "training.momentum": OPTIMISERS[training.optimiser].uses_momentum,
        "training.damping": OPTIMISERS[training.optimiser].solves,
        "training.anneal_epochs": training.final_rate is not None,
        "training.batch training.reduction training.order training.loss": not problem.on_surface,
        "model.output model.bias model.start model.features model.scaling": not problem.on_surface,
        "training.tie": rule == "perceptron",
        "training.conditioning": training.surface == "quadratic",
        "data.gap": session.recipe and "gap" in PRESETS[session.recipe.preset].settings,
    }
    return {key for keys, matters in applies.items() if not matters for key in keys.split()}


def usual_epochs(state: State) -> int:
    """An epoch of random mistakes is over in a moment, so many more of them are allowed."""
    training = state.problem.training
    return training.stop_epochs or (1000 if training.order == "random-mistake" else 100)


class Trials:
    """Run n adds n − 1 to the seeds that vary, so any of them can be played again in the page.

    It copies what it needs from the session at once, and never changes it.
    """

    def __init__(self, session: Session, plan: Plan) -> None:
        self._start = session.start_again()
        self._section, self._source = point_source(session)
        self.plan = plan = self._checked(plan, comparable(session))
        self.epochs = plan.epochs or usual_epochs(self._start)
        self.values = plan.values or (None,)
        self.total = plan.runs * len(self.values)
        self.runs: list[Run] = []
        for group in range(len(self.values)):  # So that a bad value is refused before any work.
            self._opening(group, 0)

    def work(self) -> Iterator[float]:
        """Gives the fraction done every few ms. Values take turns, so a stop leaves each some."""
        while len(self.runs) < self.total:
            index, group = divmod(len(self.runs), len(self.values))
            start, data_seed = self._opening(group, index)
            share = len(self.runs) / self.total, (len(self.runs) + 1) / self.total
            outcome = yield from within(trial(start, self.epochs), *share)
            self.runs.append(Run(group, index + 1, start.problem.model.seed, data_seed, outcome))

    def run(self) -> "Trials":
        """Do all that is left."""
        for _ in self.work():
            pass
        return self

    @property
    def measures(self) -> list[str]:
        """Those of `MEASURES` that any run has."""
        return [name for name in MEASURES if any(name in run.outcome.measures for run in self.runs)]

    def column(self, measure: str, group: int = 0) -> Vector:
        """A measure for each run of one value; NaN where the run diverged or it does not apply."""
        if measure not in MEASURES:
            raise InputError(f"The measures are {', '.join(MEASURES)}, not {quote(measure)}.")
        found = [outcome.measures.get(measure, np.nan) for outcome in self._outcomes(group)]
        return np.array(found, dtype=float)

    def statistics(self, measure: str, group: int = 0) -> Statistics | None:
        values = self.column(measure, group)
        return Statistics.of(values[np.isfinite(values)])

    def endings(self, group: int = 0) -> Counter[str]:
        return Counter(outcome.status for outcome in self._outcomes(group))

    def within_bound(self, group: int = 0) -> int:
        """The runs that made no more updates than their own (R/γ)²."""
        bounds = self.column("bound", group)
        return int((self.column("updates", group) <= bounds * (1 + 1e-9)).sum())

    def band(self, group: int = 0) -> Matrix | None:
        curves = [outcome.curve for outcome in self._outcomes(group) if len(outcome.curve)]
        return band(curves) if curves else None

    def summary(self) -> list[dict[str, Any]]:
        """For each value: how its runs ended, and the statistics of each measure."""
        measures, groups = self.measures, []
        for group, value in enumerate(self.values):
            endings = self.endings(group)
            found = {name: self.statistics(name, group) for name in measures}
            groups.append(
                {"value": value, "runs": endings.total(), "endings": dict(endings)}
                | {name: asdict(figures) for name, figures in found.items() if figures}
                | ({"within_bound": self.within_bound(group)} if found.get("bound") else {})
            )
        return groups

    def csv(self) -> str:
        """A row for each run."""
        measures, compared = self.measures, [self.plan.key] if self.plan.key else []
        rows = (
            [
                *(value_text(self.values[run.group]) for _ in compared),
                *(run.number, run.weight_seed, run.data_seed, run.outcome.status),
                *(run.outcome.measures.get(name) for name in measures),
            ]
            for run in sorted(self.runs, key=lambda run: run.group)
        )
        return to_csv([*compared, "run", "weight_seed", "data_seed", "status", *measures], rows)

    def _outcomes(self, group: int) -> list[Outcome]:
        if not 0 <= group < len(self.values):
            raise InputError(f"The values are numbered 0 to {len(self.values) - 1}, not {group}.")
        return [run.outcome for run in self.runs[group :: len(self.values)]]

    def _checked(self, plan: Plan, keys: Sequence[str]) -> Plan:
        settings = {name: PLAN[name].check(name, getattr(plan, name)) for name in PLAN}
        if plan.vary in {"data", "both"} and not self._source:
            raise InputError("Fresh points need a data set that is drawn at random.")
        if bool(plan.key) != bool(plan.values):
            raise InputError("To compare a setting, give both the setting and its values.")
        if len(plan.values) > MOST_VALUES:
            raise InputError(f"Compare at most {MOST_VALUES} values, not {len(plan.values)}.")
        values = tuple(setting_named(plan.key).check(plan.key, value) for value in plan.values)
        if plan.key and plan.key not in keys:
            raise InputError(
                f"{plan.key} does not apply to this experiment, or cannot be compared."
            )
        if plan.vary == "none":
            settings["runs"] = 1
        return replace(plan, values=values, **settings)

    def _opening(self, group: int, index: int) -> tuple[State, int | None]:
        """The start of one run, and the seed of its points."""
        plan, start, source = self.plan, self._start, self._source
        section, _, name = plan.key.partition(".")
        of_points = {name: self.values[group]} if section == self._section else {}
        changes = {plan.key: self.values[group]} if plan.key and not of_points else {}
        if plan.vary in {"data", "both"}:
            of_points["seed"] = (source.seed + index) % (LARGEST_SEED + 1)
        if plan.vary in {"weights", "both"}:
            changes["model.seed"] = (start.problem.model.seed + index) % (LARGEST_SEED + 1)
        problem = with_settings(start, changes).problem
        if of_points:
            source = replace(source, **of_points)
            problem = suited(source.make(), problem.model, problem.training)
        if problem.obstacle:
            raise InputError(problem.obstacle)
        same_shape = problem.network.sizes == start.problem.network.sizes
        fresh = not same_shape or "model.seed" in changes or "model.start" in changes
        fresh &= not problem.on_surface
        return State.start(problem) if fresh else start.edited(problem), source and source.seed
