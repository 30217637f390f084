"""One moment of a run: all that is needed to take the next step, on any machine."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import add

import numpy as np

from simulator.core.arrays import Array, Indices, Mask, Matrix, Vector
from simulator.core.errors import InputError
from simulator.core.learning.optimisers import Memory
from simulator.core.model.problem import Examples, Problem
from simulator.core.time_limit import outcome
from simulator.core.work import Work, finish, within

LARGEST_WEIGHT = 1e12  # A weight vector longer than this has diverged.
STATUSES = ("running", "stopped", "converged", "diverged")
_SETS = ("train", "test")


@dataclass
class Progress:
    tick: int = 0  # The place on the timeline: a step takes one, and so does a cut.
    steps: int = 0
    epochs: int = 0
    cursor: int = 0  # Steps into this epoch.
    updates: int = 0  # Steps, less those in which a perceptron made no mistake.
    cuts: int = 0
    cost: float = 0.0  # Multiplications.
    cycle_error: float = 0.0  # ½Σ(d − y)² so far this epoch, each taken before its update.
    last_cycle_error: float | None = None
    flawless: bool = True  # No mistake and no edit so far this epoch.
    chosen: int | None = None  # A training row to present next, out of turn.
    status: str = "running"  # "stopped" met a stop rule, and may go on.

    @property
    def finished(self) -> bool:
        return self.status in {"converged", "diverged"}


@dataclass(frozen=True)
class Score:
    """How a network does on some rows. The loss is the mean over them, without penalties."""

    rows: int
    loss: float
    mistakes: int | None

    @property
    def accuracy(self) -> float | None:
        return None if self.mistakes is None else 1 - self.mistakes / self.rows


@dataclass(frozen=True, eq=False)
class Reading:
    """A point on a saved learning curve: what a State showed, without the means to go on."""

    epoch: float
    progress: Progress
    train: Score | None
    test: Score | None
    problem: Problem | None = None  # Format 1 kept neither of these.
    parameters: int | None = None

    @classmethod
    def of(cls, state: "State") -> "Reading":
        scores = state.train, state.test
        return cls(state.epoch, state.progress, *scores, state.problem, state.parameters)


@dataclass(frozen=True, eq=False)
class State:
    """Never changed once made, so that it can be kept, shared and returned to."""

    problem: Problem
    weights: Vector
    kept: Mask  # False where a weight has been cut.
    memory: Memory = field(default_factory=dict)
    progress: Progress = field(default_factory=Progress)
    best: Vector | None = None  # A perceptron's weights with the fewest mistakes so far.

    @classmethod
    def start(cls, problem: Problem, weights: Vector | None = None) -> "State":
        weights = problem.starting_weights() if weights is None else weights
        if problem.model.bias == "none":
            weights = np.where(problem.network.is_bias, 0.0, weights)
        if not problem.objective.is_defined(weights):
            place = ", ".join(f"{weight:g}" for weight in weights[1:]).replace("-", "−")
            raise InputError(
                f"The formula or its slope is undefined or too large at ({place}). "
                "Start somewhere else."
            )
        return cls(problem, weights, np.ones(weights.shape[-1], dtype=bool))

    @property
    def layers(self) -> list[Matrix]:
        return self.problem.network.layers(self.weights)

    @cached_property
    def free(self) -> Mask:
        return self.kept & self.problem.learns

    @property
    def parameters(self) -> int:
        """The weights and biases that the network still has."""
        absent = self.problem.network.is_bias & (self.problem.model.bias == "none")
        return int((self.kept & ~absent).sum())

    @property
    def epoch(self) -> float:
        """Epochs done, with the fraction of the present one."""
        return self.progress.epochs + self.progress.cursor / self.problem.steps_per_epoch

    @cached_property
    def train(self) -> Score | None:
        return outcome(self._scoring, self.problem.train)

    @cached_property
    def test(self) -> Score | None:
        return outcome(self._scoring, self.problem.test)

    def scoring(self, sets: tuple[str, ...] = _SETS) -> Work[None]:
        """Works out `train` and `test`, so that reading them is quick."""
        share = 1 / len(sets)
        for index, name in enumerate(sets):
            if name not in vars(self):
                work = self._scoring(getattr(self.problem, name))
                vars(self)[name] = yield from within(work, index * share, (index + 1) * share)

    def _scoring(self, examples: Examples) -> Work[Score | None]:
        return scoring(self.problem, self.weights, examples)

    @property
    def known_scores(self) -> dict[str, Score | None]:
        """Those of `train` and `test` that have been worked out."""
        return {name: vars(self)[name] for name in _SETS if name in vars(self)}

    def scored(self, scores: dict[str, Score | None]) -> "State":
        """With `known_scores` as they were found, perhaps on another machine."""
        vars(self).update(scores)
        return self

    def at(self, progress: Progress) -> "State":
        """The same network at another place on the timeline."""
        return replace(self, progress=progress).scored(self.known_scores)

    def outputs(self, examples: Examples) -> Matrix:
        """A row for each example, in the network's own units."""
        return outcome(self._responding, examples)

    def _responding(self, examples: Examples) -> Work[Matrix]:
        return self.problem.responding(self.weights, examples.inputs)

    def guesses(self, examples: Examples) -> Indices:
        return self.problem.data.classify(self.outputs(examples), self.problem.training.tie)

    def edited(
        self,
        problem: Problem | None = None,
        weights: Array | None = None,
        kept: Mask | None = None,
    ) -> "State":
        """The same moment with something changed by hand, ready to go on."""
        old, new = self.problem, problem or self.problem
        moved = weights is not None or kept is not None or new.model != old.model
        weights = self.weights if weights is None else weights
        if kept is None:
            kept = self.kept if len(weights) == len(self.kept) else np.ones(len(weights), bool)
        same_rows = new.data is old.data and new.training.surface == old.training.surface
        chosen = self.progress.chosen if same_rows else None
        progress = replace(self.progress, status="running", chosen=chosen)
        same_batches = (new.training.batch, new.training.rule) == (
            old.training.batch,
            old.training.rule,
        )
        if not same_batches or progress.cursor >= new.steps_per_epoch:
            progress.epochs += progress.cursor > 0  # Cut short, so that time never runs backwards.
            progress.cursor, progress.cycle_error = 0, 0.0
        progress.flawless = progress.cursor == 0
        same_optimiser = new.training.optimiser == old.training.optimiser
        return State(
            new,
            State.start(new, np.where(kept, weights, 0.0)).weights,
            kept,
            self.memory if same_optimiser and not moved else {},
            progress,
            self.best if new.data is old.data and not moved else None,
        )


def score(problem: Problem, weights: Vector, examples: Examples) -> Score | None:
    return finish(scoring(problem, weights, examples))


def scoring(problem: Problem, weights: Vector, examples: Examples) -> Work[Score | None]:
    if not len(examples) or examples.paged:
        return None
    loss, mistakes = yield from loss_and_mistakes(problem, weights, examples)
    return Score(len(examples), float(loss), None if mistakes is None else int(mistakes))


def loss_and_mistakes(
    problem: Problem, weights: Array, examples: Examples
) -> Work[tuple[Array, Array | None]]:
    """Of one run, or of each row of `weights`."""
    data, losses, wrong = problem.data, [], []
    for rows, sweep in problem.sweeps(weights, len(examples)):
        if rows.start:
            yield rows.start / len(examples)
        inputs, targets = examples.inputs[..., rows, :], examples.targets[..., rows, :]
        with np.errstate(all="ignore"):
            losses.append(sweep.losses(inputs.mT, targets.mT) / len(examples))
        if data.classes and problem.objective.has_points:
            outputs = sweep.outputs.mT
            guesses = data.classify(outputs.reshape(-1, outputs.shape[-1]), problem.training.tie)
            wrong.append(
                (guesses.reshape(outputs.shape[:-1]) != examples.labels[..., rows]).sum(-1)
            )
    return reduce(add, losses), reduce(add, wrong) if wrong else None
