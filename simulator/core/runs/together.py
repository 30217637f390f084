"""The loop of `Trainer`, for many runs in one array.

A NumPy call costs about the same for one run as for a hundred. The rule, the optimiser and the
update are the very ones that train a single run, given arrays with an axis of runs in front.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from simulator.core.arrays import Array, Indices, Mask, Matrix
from simulator.core.learning.kernels import empty_for, for_runs
from simulator.core.learning.optimisers import Memory
from simulator.core.learning.update import Batch, update_for
from simulator.core.model.state import LARGEST_WEIGHT, Progress, State, loss_and_mistakes
from simulator.core.runs.many import (
    CONVERGED,
    DIVERGED,
    RUNNING,
    STOPPED,
    Many,
    steps_between_pauses,
)
from simulator.core.runs.starts import Starts, rows_of
from simulator.core.streams import Stream
from simulator.core.work import finish

_LIKE_A_BATCH = 8  # Scoring on shared points is quickest in the layout for a batch of this size.
_STILL_GOING = 0.7  # With a smaller share of the array still going, a smaller array is made.


class Together(Many):
    """A run that has ended is written down, and trained on unheeded until the array is remade."""

    def __init__(self, starts: Starts) -> None:
        super().__init__(starts)
        self._step = 0
        self._held = np.arange(len(starts))  # The runs that are in the array. For each of them:
        self._going = np.ones(len(starts), bool)
        self._idle = np.zeros(len(starts), np.int64)  # Steps in which a perceptron made no mistake,
        self._idle_before = self._idle.copy()  # and those before this epoch.
        self._cycle_error = np.zeros(len(starts))
        self._hold(starts, starts.weights, {})

    def advance(self, goal: int) -> Iterator[float]:
        epoch, paused_at = self.problem.steps_per_epoch, self._step
        while self._step < goal and self._going.any():
            self._drop_ended()
            cursor = self._step % epoch
            with np.errstate(all="ignore"):
                if self._training.final_rate is not None:
                    self._update.set_rate(self._training.rate_in(self._step // epoch))
                self._run(cursor, min(cursor + min(goal - self._step, self._chunk), epoch))
                if self._going.any() and not self._step % epoch:
                    self._end_epoch()
            if self._step - paused_at >= self._chunk:
                paused_at = self._step
                yield self._step
        self._write_down(self._going, RUNNING)
        yield self._step

    def stop(self, runs: Indices) -> None:
        super().stop(runs)
        self._going = self.status[self._held] == RUNNING

    def _scores(self, runs: Indices, *, held_out: bool) -> Matrix:
        examples = rows_of(self.starts.test if held_out else self.starts.train, runs)
        problem = self.starts.some(runs).stacked_problem() if self.starts.settings else self.problem
        weights = self.weights[runs]
        if self.starts.share_points:
            weights = for_runs(weights, _LIKE_A_BATCH)
        loss, mistakes = finish(loss_and_mistakes(problem, weights, examples))
        wrong = np.full(len(runs), np.nan) if mistakes is None else mistakes
        return np.array([loss, 1 - wrong / len(examples)])

    def _hold(self, starts: Starts, weights: Matrix, memory: Memory) -> None:
        """Set aside the arrays for these runs."""
        problem, batch = starts.stacked_problem(), self.problem.batch_size
        weights = for_runs(weights, batch)
        state = State(problem, weights, starts.kept, memory, Progress(steps=self._step))
        self._own, self._training, self._update = starts, problem.training, update_for(state)
        self._update.load(state)
        self._chunk = steps_between_pauses(self.problem, len(starts))
        self._prepare_rows()

    def _prepare_rows(self) -> None:
        """As in `Trainer`, the epoch's rows are shuffled into arrays of which batches are views."""
        train, problem, weights = self._own.train, self.problem, self._update.weights
        self._rows = np.concatenate([train.inputs, train.targets], axis=-1)
        self._shuffles = problem.training.order == "shuffled" and problem.steps_per_epoch > 1
        differ = not self._own.share_points or (self._shuffles and np.ndim(self._own.seed))
        shape = self._rows.shape[-2:]
        self._in_order = empty_for(weights, *shape) if differ else np.empty(shape)
        self._in_order[...] = self._rows
        self._errors = empty_for(weights, *train.targets.shape[-2:])
        self._batches: list[Batch] = []

    def _batch(self, rows: Array, errors: Array) -> Batch:
        inputs = self._own.train.inputs.shape[-1]
        return self._update.batch(rows[..., :inputs], rows[..., inputs:], errors)

    def _run(self, first: int, last: int) -> None:
        """From one step of the epoch up to another."""
        size = self.problem.batch_size
        if self._shuffles and not first:
            self._shuffle()
        while len(self._batches) < last:
            rows = np.s_[..., len(self._batches) * size : (len(self._batches) + 1) * size, :]
            self._batches.append(self._batch(self._in_order[rows], self._errors[rows]))
        corrects = self.problem.rule.corrects_mistakes
        for batch in self._batches[first:last]:
            self._present(batch)
            if corrects:
                self._idle += ~batch.errors.any(axis=(1, 2))
        self._add_to_cycle_error(self._errors[:, first * size : last * size])

    def _present(self, batch: Batch) -> None:
        self._update.apply(batch)
        weights = self._update.weights
        within = np.einsum("rw,rw->r", weights, weights) < LARGEST_WEIGHT**2
        if not within.all():
            self._end(~within, DIVERGED)
        self._step += 1

    def _add_to_cycle_error(self, errors: Array) -> None:
        if self._training.stop_error is not None:
            self._cycle_error += 0.5 * np.einsum("rij,rij->r", errors, errors)

    def _shuffle(self) -> None:
        rows, count = self._rows, len(self.problem.train)
        epoch = self._step // self.problem.steps_per_epoch
        order = Stream(self._own.seed, "order", epoch).permutation(count)
        if rows.ndim > 2:  # Each run's rows follow those of the run before.
            order = order + count * np.arange(len(rows))[:, None]
        self._in_order[...] = rows.reshape(-1, rows.shape[-1]).take(order, 0)

    def _end_epoch(self) -> None:
        problem, training = self.problem, self._training
        if problem.rule.corrects_mistakes:
            self._end(self._idle - self._idle_before == problem.steps_per_epoch, CONVERGED)
            self._idle_before = self._idle.copy()
        self._end(training.stops(self._step // problem.steps_per_epoch, self._cycle_error), STOPPED)
        if training.stop_wrong is not None:
            self._write_down(self._going, RUNNING)
            right = finish(self.scores(self._held)).accuracy
            rows = len(problem.train)
            self._end(training.few_enough_wrong(np.rint((1 - right) * rows), rows), STOPPED)
        self._cycle_error.fill(0)

    def _end(self, ended: Any, status: int) -> None:
        if ended is not False and (ended := ended & self._going).any():
            self._write_down(ended, status)
            self._going &= ~ended

    def _write_down(self, which: Mask, status: int) -> None:
        runs = self._held[which]
        self.status[runs], self.steps[runs] = status, self._step
        self.updates[runs] = self._step - self._idle[which]
        self.weights[runs] = np.nan if status == DIVERGED else self._update.weights[which]

    def _drop_ended(self) -> None:
        """Only between epochs, since the order of one is held in the arrays."""
        if not self._step % self.problem.steps_per_epoch:
            self._remake_if_sparse()

    def _remake_if_sparse(self) -> None:
        if np.count_nonzero(self._going) > _STILL_GOING * len(self._going):
            return
        keep, update = np.flatnonzero(self._going), self._update
        self._held, self._going = self._held[keep], self._going[keep]
        self._idle, self._idle_before = self._idle[keep], self._idle_before[keep]
        self._cycle_error = self._cycle_error[keep]
        memory = {
            name: for_runs(each[keep], self.problem.batch_size) if each.ndim else each
            for name, each in update.memory.items()
        }
        self._hold(self._own.some(keep), update.weights[keep], memory)
