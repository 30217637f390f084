"""Which runs can share an array, and how many at a time, so that memory stays bounded."""

from simulator.core.code import codes_of
from simulator.core.model.problem import Problem
from simulator.core.runs.many import InTurn, Many
from simulator.core.runs.random_mistakes import OneUnitMistakes, RandomMistakes
from simulator.core.runs.starts import Starts
from simulator.core.runs.together import Together

FEWEST = 4  # Fewer runs are as quick one by one.
MOST_HELD = 4_200_000  # Numbers in a group's rows of data: 34 MB, of which a few copies are made.
_MOST_IN_A_STEP = 60_000  # Numbers. With more, a call's own cost is nothing, and the cache is full.


def stacks(problem: Problem) -> bool:
    """A student's own functions are written for one run, and a long signal is never held whole."""
    own_code = codes_of(problem.model, problem.training)
    return (
        problem.rule.stacks and problem.optimiser.stacks and not (own_code or problem.train.paged)
    )


def held_by_a_run(problem: Problem) -> int:
    sizes = problem.network.sizes
    return (len(problem.train) + len(problem.test)) * (1 + sizes[0] + sizes[-1])


def group_size(problem: Problem) -> int:
    """The most runs that are worth training at a time."""
    in_a_step = problem.network.size + problem.batch_size * sum(problem.network.sizes)
    most = min(_MOST_IN_A_STEP // in_a_step, MOST_HELD // held_by_a_run(problem))
    return most if stacks(problem) and most >= FEWEST else 1


def many(starts: Starts) -> Many:
    """The quickest way to train these runs."""
    if min(len(starts), group_size(starts.problem)) < FEWEST:
        return InTurn(starts)
    if starts.problem.training.order != "random-mistake":
        return Together(starts)
    return (OneUnitMistakes if starts.problem.network.sizes[-1] == 1 else RandomMistakes)(starts)
