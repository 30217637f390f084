"""Perceptrons in one array, each of which corrects a mistake that it draws at random.

A place counts through the first run's rows, then the second's, and so on.
"""

import numpy as np

from simulator.core.arrays import Indices, Vector
from simulator.core.learning.kernels import einsum, empty_for, for_runs
from simulator.core.learning.layers import TIE
from simulator.core.model.objectives import sweep_for
from simulator.core.model.state import LARGEST_WEIGHT
from simulator.core.runs.many import CONVERGED
from simulator.core.runs.together import Together
from simulator.core.streams import Stream

_DRAWN_AT_ONCE, _PULLS_AT_ONCE = 8000, 5000


class RandomMistakes(Together):
    def _prepare_rows(self) -> None:
        train, weights = self._own.train, self._update.weights
        rows = np.concatenate([train.inputs, train.targets], axis=-1)
        rows = np.broadcast_to(rows, (len(weights), *rows.shape[-2:]))
        self._rows = rows.reshape(-1, rows.shape[-1])
        self._first_places = len(train) * np.arange(len(weights) + 1)
        self._chosen = empty_for(weights, 1, rows.shape[-1])
        self._lone = self._batch(self._chosen, empty_for(weights, 1, train.targets.shape[-1]))
        self._draws: list[Vector] = []

    def _drop_ended(self) -> None:
        self._remake_if_sparse()

    def _run(self, first: int, last: int) -> None:
        for _ in range(first, last):
            if (places := self._one_each(self._mistakes())) is None:
                return
            self._chosen[:, 0] = self._rows.take(places, 0)
            self._present(self._lone)
            self._add_to_cycle_error(self._lone.errors)

    def _mistakes(self) -> Indices:
        """Their places."""
        weights, train = np.ascontiguousarray(self._update.weights), self._own.train
        sweep = sweep_for(self.problem, weights, len(train))
        return np.flatnonzero((sweep.forward(train.inputs.mT) != train.targets.mT).any(axis=1))

    def _one_each(self, wrong: Indices) -> Indices | None:
        """A run that has none has converged. None once all have ended."""
        edges = wrong.searchsorted(self._first_places)
        firsts = edges[:-1]
        counts = edges[1:] - firsts
        if not counts[counts.argmin()]:
            self._end(counts == 0, CONVERGED)
            if not self._going.any():
                return None
        if not self._draws:
            steps = self._step + np.arange(max(_DRAWN_AT_ONCE // (len(counts) + 20), 1))
            draws = Stream(self._own.seed, "mistake", steps[::-1, None]).uniform(1)
            self._draws = list(draws[..., 0])
        drawn = (self._draws.pop() * counts.astype(float)).astype(np.intp)
        places: Indices = wrong.take(firsts + drawn, mode="clip")
        return places


class OneUnitMistakes(RandomMistakes):
    """One unit can get a row wrong in only one way, so the rule is asked about each just once.

    The row is wrong wherever that pull points against the weights.
    """

    def _prepare_rows(self) -> None:
        super()._prepare_rows()
        weights, rows = self._update.weights, len(self._own.train)
        runs, size = weights.shape
        self._pulls = np.empty((len(self._rows), size))
        labels = np.broadcast_to(self._own.train.labels, (runs, rows))
        against = np.where(labels, -1.0, 1.0).reshape(-1, 1)
        for first in range(0, len(against), _PULLS_AT_ONCE):
            some = slice(first, first + _PULLS_AT_ONCE)
            x, d = np.hsplit(np.asfortranarray(self._rows[some]), [size])
            sweep = sweep_for(self.problem, for_runs(against[some] * x, 1), 1)
            sweep.learn(x[..., None], d[..., None], np.empty_like(d[..., None]))
            self._pulls[some] = sweep.pull
        self._longest_pull = float(size * max(self._pulls.max(), -self._pulls.min()))
        self._by_run = self._pulls.reshape(runs, -1, size).mT.copy()  # As einsum is quickest.
        self._margins = np.empty((runs, rows))
        self._by_place = self._margins.ravel()

    def _run(self, first: int, last: int) -> None:
        update, scale = self._update, self._lone.scale
        reach = (last - first) * float(update.rate.max()) * self._longest_pull
        largest = float(abs(update.weights).sum(axis=1).max()) + reach
        if not largest < LARGEST_WEIGHT or self._training.stop_error is not None:
            super()._run(first, last)  # Which watches each step.
            return
        rounding = 2 * TIE * largest * self._longest_pull
        for _ in range(first, last):
            if (places := self._one_each(self._against(rounding))) is None:
                return
            pull = self._pulls.take(places, 0)
            update.move(pull if scale is None else pull * scale)
            self._step += 1

    def _against(self, rounding: float) -> Indices:
        """As `_mistakes`, which is asked if some sum might be a tie."""
        einsum("rw,rwn->rn", self._update.weights, self._by_run, out=self._margins)
        wrong: Indices = (self._by_place <= rounding).nonzero()[0]
        by = self._by_place[wrong]
        return self._mistakes() if len(by) and by[by.argmax()] >= -rounding else wrong
