"""A rule's sweep over a large batch, made a few examples at a time so that it can pause."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from simulator.core.arrays import Array, Vector
from simulator.core.learning.passes import Passes
from simulator.core.learning.sweep import Values
from simulator.core.model.problem import Problem
from simulator.core.work import Work


class SweepInBlocks:
    """Has what an update needs of a `Sweep`."""

    def __init__(self, problem: Problem, weights: Vector, passes: Passes) -> None:
        self._problem, self._weights, self._passes = problem, weights, passes
        self.pull = np.zeros_like(weights)
        self.factors: Sequence[Array] = ()

    def learn(self, inputs: Array, targets: Array, errors: Array) -> None:
        self.pull[:], self._values = self._passes.result(self._learning(inputs, targets, errors))

    def values(self) -> Values:
        assert self._values
        return self._values

    def _learning(self, x: Array, d: Array, e: Array) -> Work[tuple[Vector, Values | None]]:
        examples, is_traced = x.shape[1], self._passes.are_traced
        pull, values = np.zeros_like(self._weights), None
        for some, sweep in self._problem.sweeps(self._weights, examples):
            if some.start:
                yield some.start / examples
            sweep.factors = self.factors
            with np.errstate(all="ignore"):
                sweep.learn(x[:, some], d[:, some], e[:, some])
                pull += sweep.pull
            if is_traced:
                found = sweep.values()
                values = values or _widened(found, examples)
                for whole, part in zip(chain(*values), chain(*found), strict=True):
                    whole[:, some] = part
        return pull, values


def _widened(values: Values, examples: int) -> Values:
    """Stored example by example, so that a block touches only its own pages of memory."""
    return Values(*([np.empty((examples, len(each))).T for each in kind] for kind in values))
