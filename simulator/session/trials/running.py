"""Running and summarising repeated trials, for the page, the command line and Python alike."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from simulator.core.analysis.trials import MEASURES, Outcome, Statistics, band, trial
from simulator.core.arrays import Matrix, Vector
from simulator.core.declaration import LARGEST_SEED, quote
from simulator.core.errors import InputError
from simulator.core.model.changes import suited, with_settings
from simulator.core.model.problem import Problem
from simulator.core.model.state import State
from simulator.core.work import within
from simulator.session.session import Session
from simulator.session.trials.plan import (
    Plan,
    checked,
    draws_points,
    point_source,
    usual_epochs,
    value_text,
)
from simulator.tables import to_csv


@dataclass(frozen=True)
class TrialRun:
    group: int  # Which of the plan's values it used.
    number: int
    weight_seed: int
    data_seed: int | None
    outcome: Outcome


class Trials:
    """Run n adds n − 1 to the seeds that vary, so any of them can be played again in the page."""

    def __init__(
        self, chapter: str, repeated: Problem, start: State, section: str, source: Any, plan: Plan
    ) -> None:
        self.chapter, self.repeated, self.start = chapter, repeated, start
        self.section, self.source, self.plan = section, source, plan
        self.epochs = plan.epochs or usual_epochs(self.start)
        self.values = plan.values or (None,)
        self.total = plan.runs * len(self.values)
        self.runs: list[TrialRun] = []
        # One for each value. Making them now refuses a bad value before any work.
        self.problems = [self._opening(group, 0)[0].problem for group in range(len(self.values))]

    @classmethod
    def of(cls, session: Session, plan: Plan) -> "Trials":
        """It copies what it needs from the session at once, and never changes it."""
        repeated, start = session.state.problem, session.start_again()
        plan = checked(plan, session)
        return cls(session.view.chapter, repeated, start, *point_source(session), plan)

    def work(self) -> Iterator[float]:
        """Gives the fraction done every few ms. Values take turns, so a stop leaves each some."""
        while len(self.runs) < self.total:
            index, group = divmod(len(self.runs), len(self.values))
            start, data_seed = self._opening(group, index)
            share = len(self.runs) / self.total, (len(self.runs) + 1) / self.total
            outcome = yield from within(trial(start, self.epochs), *share)
            self.runs.append(
                TrialRun(group, index + 1, start.problem.model.seed, data_seed, outcome)
            )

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

    def _opening(self, group: int, index: int) -> tuple[State, int | None]:
        """The start of one run, and the seed of its points."""
        plan, start, source = self.plan, self.start, self.source
        section, _, name = plan.key.partition(".")
        of_points = {name: self.values[group]} if section == self.section else {}
        changes = {plan.key: self.values[group]} if plan.key and not of_points else {}
        if plan.vary in {"data", "both"}:
            of_points["seed"] = (source.seed + index) % (LARGEST_SEED + 1)
        if plan.vary in {"weights", "both"}:
            changes["model.seed"] = (start.problem.model.seed + index) % (LARGEST_SEED + 1)
        problem = with_settings(start, changes).problem
        if of_points:
            source = replace(source, **of_points)
            data = source.make() if draws_points(plan) else source.split(problem.data)
            problem = suited(data, problem.model, problem.training)
        if problem.obstacle:
            raise InputError(problem.obstacle)
        same_shape = problem.network.sizes == start.problem.network.sizes
        fresh = not same_shape or "model.seed" in changes or "model.start" in changes
        fresh &= problem.objective.starts_at_random
        return State.start(problem) if fresh else start.edited(problem), source and source.seed
