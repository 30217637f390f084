"""The perceptron convergence theorem: its verdict on a problem, and whether it covers a run."""

from functools import lru_cache

import numpy as np

from simulator.core.analysis.separability import Verdict, judge, max_margin
from simulator.core.arrays import Matrix, Vector
from simulator.core.learning.timeline import Timeline
from simulator.core.model.problem import Problem
from simulator.core.model.state import State, score

_MOST_WORK, _MOST_WEIGHTS = 10_000_000, 48  # Rows × weights², past which judging would stall.


def verdict_on(state: State) -> Verdict | None:
    """For the inputs as the neuron sees them; None without classes, or for too large a table."""
    problem = state.problem
    frozen = problem.model.bias == "frozen"
    return _verdict(problem, tuple(state.layers[0][:, 0].tolist()) if frozen else ())


def must_err(state: State) -> bool:
    """Whether all weights get some point wrong.

    Points with no margin may yet all be right, if a fixed bias leaves some on the boundary itself.
    """
    verdict = verdict_on(state)
    if not verdict or verdict.separable:
        return False
    return state.problem.model.bias == "learned" or verdict.spot is not None


def best_so_far(state: State) -> tuple[Vector, int]:
    """The weights in the perceptron's pocket and their mistakes, or the present ones if better."""
    problem, now = state.problem, (state.train and state.train.mistakes) or 0
    if state.best is None:
        return state.weights, now
    kept = score(problem, state.best, problem.train)
    fewest = (kept and kept.mistakes) or 0
    return (state.best, fewest) if fewest <= now else (state.weights, now)


def fewest_mistakes(state: State) -> int:
    return best_so_far(state)[1]


def conditions(timeline: Timeline) -> dict[str, bool]:
    """What the theorem asks of a run, beside a margin, and whether this one has kept to each."""
    now = timeline.state
    edits = [edit for edit in timeline.edits if edit.progress.tick <= timeline.tick]
    start = next((edit for edit in reversed(edits) if not edit.progress.updates), None)
    later = [edit for edit in edits if edit.progress.updates]
    problems = [state.problem for state in (now, start, *later) if state]
    return {
        "recorded": start is not None,
        "zero": start is None or not start.weights.any(),
        "single": all(problem.batch_size == 1 for problem in problems),
        "steady": all(
            problem.training.rate == now.problem.training.rate
            and problem.training.rate > 0
            and problem.training.final_rate is None
            for problem in problems
        ),
        # An edit to the points, the model or the weights empties the pocket.
        "untouched": all(edit.best is not None for edit in later),
    }


@lru_cache(maxsize=4)
def _verdict(problem: Problem, frozen: tuple[float, ...]) -> Verdict | None:
    train, units, size = problem.train, problem.network.sizes[-1], problem.network.size
    work = len(train) * max(units - 1, 1) * size**2
    if not problem.data.classes or size > _MOST_WEIGHTS or work > _MOST_WORK:
        return None
    if not len(train):
        return Verdict(separable=True)
    learned = problem.model.bias == "learned"
    if units == 1:
        return judge(train.inputs[:, 1:], train.labels, None if learned else sum(frozen))
    rows = _kesler_rows(problem)
    biases = problem.network.is_bias
    if any(frozen):  # The weights can be scaled, so the biases count only as one positive input.
        rows = np.column_stack([rows[:, biases] @ frozen, rows[:, ~biases]])
        return Verdict(max_margin(np.vstack([rows, np.eye(1, rows.shape[1])])) is not None)
    margin = max_margin(rows if learned else rows[:, ~biases])
    return Verdict(margin is not None, margin)


def _kesler_rows(problem: Problem) -> Matrix:
    """Several units as one: per point and wrong class, +x for its own unit and −x for that."""
    train, units = problem.train, np.eye(problem.network.sizes[-1])
    points, others = np.nonzero(units[train.labels] == 0)
    signs = units[train.labels[points]] - units[others]
    rows: Matrix = (signs[:, :, None] * train.inputs[points, None, :]).reshape(len(points), -1)
    return rows
