"""Trials, each from fresh weights to its end, and their statistics."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from simulator.core.analysis.margins import bounds
from simulator.core.arrays import Array, Matrix, Vector
from simulator.core.model.problem import Problem
from simulator.core.runs.many import DIVERGED, Many, Scores
from simulator.core.runs.starts import Starts
from simulator.core.work import Work, within

MEASURES = {
    "updates": "updates",
    "bound": "bound (R/γ)²",
    "epochs": "epochs",
    "train_loss": "training loss",
    "test_loss": "test loss",
    "train_accuracy": "training accuracy",
    "test_accuracy": "test accuracy",
}
ENDINGS = ("limit", "stopped", "converged", "diverged")  # For each of STATUSES.
_CURVE_POINTS, _ENOUGH_EPOCHS = 40, 10
_NO_CURVE = np.empty((0, 3))


@dataclass(frozen=True, eq=False)
class Outcome:
    status: str  # "converged", "stopped" by a stop rule, "diverged", or at the "limit" of epochs.
    measures: dict[str, float]  # Those of MEASURES that apply. A diverged trial has none.
    curve: Matrix  # A row (epoch, training loss, test loss) each; no rows if it is not kept.


@dataclass(frozen=True)
class Statistics:
    count: int
    mean: float
    standard_error: float | None  # Of the mean. One value has none.
    median: float
    least: float
    most: float

    @classmethod
    def of(cls, values: Vector) -> "Statistics | None":
        count = len(values)
        if not count:
            return None
        error = float(values.std(ddof=1)) / math.sqrt(count) if count > 1 else None
        least, median, most = np.quantile(values, (0, 0.5, 1)).tolist()
        return cls(count, float(values.mean()), error, median, least, most)


class Course:
    """Many runs on their way, with their latest scores. A run that has ended keeps its last."""

    def __init__(self, many: Many, epochs: int) -> None:
        self.many, self._steps = many, epochs * many.problem.steps_per_epoch
        self.train, self.test = (Scores(*np.full((2, len(many)), np.nan)) for _ in range(2))

    def go_to(self, epoch: float) -> Work[None]:
        many, runs = self.many, self.many.running
        for steps in many.advance(round(epoch * many.problem.steps_per_epoch)):
            yield steps / self._steps
        for scores, held_out in ((self.train, False), (self.test, True)):
            found = yield from within(many.scores(runs, held_out=held_out), 0, 1 / self._steps)
            scores.loss[runs], scores.accuracy[runs] = found.loss, found.accuracy


def trials(many: Many, epochs: int) -> Work[list[Outcome]]:
    """Train for at most `epochs`, pausing every few milliseconds to give the fraction done."""
    problem, course = many.problem, Course(many, epochs)
    limits = yield from mistake_bounds(many.starts)
    marks = curve_epochs(problem, epochs) if problem.rule.descends else [epochs]
    curves = np.empty((len(many), len(marks), 3))
    for place, epoch in enumerate(marks):
        yield from course.go_to(epoch)
        curves[:, place] = np.stack(
            np.broadcast_arrays(epoch, course.train.loss, course.test.loss), axis=1
        )
    whole, part = np.divmod(many.steps, problem.steps_per_epoch)
    found: dict[str, Array] = {"updates": many.updates, "bound": limits}
    found["epochs"] = whole + part / problem.steps_per_epoch
    for name, scores in (("train", course.train), ("test", course.test)):
        if not problem.rule.corrects_mistakes:  # It lowers no loss.
            found[f"{name}_loss"] = scores.loss
        found[f"{name}_accuracy"] = scores.accuracy
    return outcomes(many.status, found, curves if problem.rule.descends else curves[:, :0])


def outcomes(status: Array, measures: dict[str, Array], curves: Iterable[Matrix]) -> list[Outcome]:
    """From a row of each for every run, in which NaN stands for a measure that does not apply."""
    columns = (values.tolist() for values in measures.values())
    found = []
    for ending, curve, *row in zip(status.tolist(), curves, *columns, strict=True):
        own = {name: x for name, x in zip(measures, row, strict=True) if not math.isnan(x)}
        kept = ({}, _NO_CURVE) if ending == DIVERGED else (own, curve)
        found.append(Outcome(ENDINGS[ending], *kept))
    return found


def mistake_bounds(starts: Starts) -> Work[Vector]:
    """(R/γ)², where the convergence theorem holds: two classes, per sample, from zero. Else NaN."""
    problem, training = starts.problem, starts.problem.training
    free, train = starts.kept & problem.learns, starts.train
    applies = ~starts.weights.any(axis=1) & (
        problem.rule.corrects_mistakes
        and problem.network.sizes[-1] == 1
        and problem.batch_size == 1
        and training.rate > 0
        and training.final_rate is None
        and free.any()
    )
    if not applies.any():
        return np.full(len(starts), np.nan)
    rows = np.where(train.labels[..., None], 1.0, -1.0) * train.inputs[..., free]
    return np.where(applies, (yield from bounds(rows.reshape(-1, *rows.shape[-2:]))), np.nan)


def band(curves: Sequence[Matrix] | Array) -> Matrix:
    """The 10th, 50th and 90th percentiles of trials' curves, as [percentile, point, column]."""
    return np.asarray(np.quantile(curves, (0.1, 0.5, 0.9), axis=0))


def curve_epochs(problem: Problem, epochs: int, points: int = _CURVE_POINTS) -> list[float]:
    """Where to score: at the ends of epochs, as a single run does, or of steps if those are few."""
    parts = 1 if epochs >= _ENOUGH_EPOCHS else problem.steps_per_epoch
    return list((np.unique(np.linspace(0, epochs * parts, points + 1).round()) / parts).tolist())
