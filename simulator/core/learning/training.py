"""The training loop: which batch comes next, what ends an epoch, and when to stop."""

from copy import copy
from dataclasses import replace

import numpy as np

from simulator.core.arrays import Indices
from simulator.core.learning.passes import Passes
from simulator.core.learning.trace import Trace
from simulator.core.learning.update import Batch, PerceptronUpdate, update_for
from simulator.core.model.state import State, scoring
from simulator.core.streams import Stream

_ROWS_AT_ONCE = 4000  # The orders of several short epochs are drawn together, which is quicker.


class Trainer:
    """Steps a state forwards. Step and Play are the same loop, run once or many times."""

    def __init__(self, state: State, passes: Passes | None = None) -> None:
        self._passes = passes or Passes()
        self._prepare(state)
        self.load(state)

    def load(self, state: State) -> None:
        if state.problem is not self.problem or state.kept is not self._kept:
            self._prepare(state)
        self._update.load(state)
        self.progress = copy(state.progress)
        self._state: State | None = state

    @property
    def state(self) -> State:
        if self._state is None:
            update = self._update
            self._state = State(
                self.problem,
                update.weights.copy(),
                self._kept,
                dict(update.memory),
                copy(self.progress),
                update.best,
            )
        return self._state

    @property
    def can_step(self) -> bool:
        return not (self.progress.finished or self.problem.obstacle)

    def advance(self, steps: int) -> None:
        """Take `steps` steps, or fewer if training converges, diverges or meets a stop rule."""
        if steps <= 0 or not self.can_step:
            return
        start, progress = self.state, self.progress
        end, progress.status, self._state = progress.tick + steps, "running", None
        with np.errstate(all="ignore"):
            while progress.tick < end and progress.status == "running":
                self._run(end - progress.tick)
        progress.updates = progress.steps - self._update.idle_steps
        if progress.status == "diverged":  # Go again, to one step short of the bad one.
            self.load(start)
            self.advance(progress.tick - start.progress.tick)
            self._state = None
            self._finish("diverged")

    def step(self) -> Trace | None:
        """One step with its working, or None if there was no step to take."""
        before, self._passes.are_traced = self.state, True
        try:
            self.advance(1)
        finally:
            self._passes.are_traced = False
        if self.progress.steps == before.progress.steps:
            return None
        batch, sweep = self._last_batch, self._last_batch.sweep
        signals, sums, [outputs], deltas = sweep.values()
        return Trace(
            before,
            self.state,
            self._last_rows(),
            float(self._update.rate),
            [batch.inputs.copy(), *signals],
            sums,
            outputs,
            batch.targets.copy(),
            batch.errors.copy(),
            deltas,
            self._update.downhill.copy(),
            tuple(k.flatten() for k in sweep.factors),
        )

    def _prepare(self, state: State) -> None:
        problem = self.problem = state.problem
        self._kept, self._update = state.kept, update_for(state)
        self._update.passes = self._passes
        # The epoch's rows are shuffled into these, so each batch is a view that is made once.
        self._inputs, self._targets = problem.train.page(0)
        self._page_start = 0  # A long signal passes through them, a page at a time.
        self._errors = np.empty_like(self._targets)
        self._batches: list[Batch] = []
        self._first_batch = 0  # The place in the page of the first of them.
        self._order = np.arange(len(self._inputs))
        self._orders: dict[int, Indices] = {}  # By epoch.
        self._shuffled_for: int | None = None
        self._lone_row: int | None = None
        self._shuffles = problem.training.order == "shuffled" and problem.steps_per_epoch > 1
        self._epoch_cost = self._update.cost(len(problem.train), problem.steps_per_epoch)

    def _run(self, most: int) -> None:
        """Up to `most` steps, not past the end of the epoch."""
        progress, training = self.progress, self.problem.training
        if training.final_rate is not None:
            self._update.set_rate(training.rate_in(progress.epochs))
        if progress.chosen is not None:
            row, progress.chosen = progress.chosen, None
            self._present([self._lone_batch(row)])
            return
        if training.order == "random-mistake" and isinstance(self._update, PerceptronUpdate):
            self._correct_a_mistake(self._update.mistakes())
        else:
            self._run_in_order(most)
        if progress.cursor == self.problem.steps_per_epoch and progress.status != "diverged":
            self._end_epoch()

    def _run_in_order(self, most: int) -> None:
        progress, size = self.progress, self.problem.batch_size
        if self._shuffles and self._shuffled_for != progress.epochs:
            self._shuffle()
        start, end = self._turn_page()
        first, last = progress.cursor - start, min(progress.cursor + most, end) - start
        self._present(self._batches_between(first, last))
        errors = self._errors[first * size : last * size].ravel()
        progress.cycle_error += 0.5 * float(errors.dot(errors))
        progress.cursor, self._lone_row = start + last, None
        self._last_start = (last - 1) * size

    def _batches_between(self, first: int, last: int) -> list[Batch]:
        """Only these are made, so a step late in a long epoch costs no more than an early one."""
        batches, size = self._batches, self.problem.batch_size
        if not 0 <= first - self._first_batch <= len(batches):
            batches.clear()
            self._first_batch = first
        for place in range(self._first_batch + len(batches), last):
            rows = slice(place * size, (place + 1) * size)
            batches.append(
                self._update.batch(self._inputs[rows], self._targets[rows], self._errors[rows])
            )
        return batches[first - self._first_batch : last - self._first_batch]

    def _turn_page(self) -> tuple[int, int]:
        """The steps of the epoch at which the page that holds the next one begins and ends."""
        train, rows = self.problem.train, len(self._inputs)
        if not train.paged:
            return 0, self.problem.steps_per_epoch
        start = self.progress.cursor // rows * rows
        if start != self._page_start:
            inputs, targets = train.page(start)
            self._inputs[: len(inputs)], self._targets[: len(inputs)] = inputs, targets
            self._page_start = start
        return start, min(start + rows, len(train))

    def _present(self, batches: list[Batch]) -> None:
        progress, update = self.progress, self._update
        idle_steps = update.idle_steps
        done = update.apply_all(batches)
        if done < len(batches):
            progress.status = "diverged"
        self._last_batch = batches[-1]
        progress.tick += done
        progress.steps += done
        progress.cost += self._epoch_cost * done / self.problem.steps_per_epoch
        progress.cost, update.trial_cost = progress.cost + update.trial_cost, 0.0
        progress.flawless &= update.idle_steps - idle_steps == done

    def _correct_a_mistake(self, wrong: Indices) -> None:
        progress = self.progress
        if not len(wrong):
            self._finish("converged")
            return
        draw = Stream(self.problem.model.seed, "mistake", progress.steps).one()
        self._present([self._lone_batch(int(wrong[int(draw * len(wrong))]))])
        errors = self._last_batch.errors.ravel()
        progress.cycle_error += 0.5 * float(errors.dot(errors))
        progress.cursor += 1

    def _lone_batch(self, row: int) -> Batch:
        self._lone_row = row
        train = self.problem.train
        inputs, targets = (
            train.page(row) if train.paged else (train.inputs[row:], train.targets[row:])
        )
        return self._update.batch(inputs[:1], targets[:1], np.empty_like(targets[:1]))

    def _last_rows(self) -> Indices:
        if self._lone_row is not None:
            return np.array([self._lone_row])
        rows = self._order[self._last_start : self._last_start + self.problem.batch_size]
        return self._page_start + rows

    def _shuffle(self) -> None:
        train, epoch = self.problem.train, self.progress.epochs
        if epoch not in self._orders:
            epochs = np.arange(epoch, epoch + max(min(_ROWS_AT_ONCE // len(train), epoch), 1))
            orders = Stream(self.problem.model.seed, "order", epochs).permutation(len(train))
            self._orders = dict(zip(epochs.tolist(), orders, strict=True))
        self._order = self._orders[epoch]
        train.inputs.take(self._order, 0, self._inputs, "clip")
        train.targets.take(self._order, 0, self._targets, "clip")
        self._shuffled_for = epoch

    def _end_epoch(self) -> None:
        progress = self.progress
        self._update.end_epoch()
        progress.epochs += 1
        if self.problem.rule.solves or progress.flawless:
            progress.status = "converged"
        elif self._meets_a_stop():
            progress.status = "stopped"
        progress.last_cycle_error = progress.cycle_error
        progress.cursor, progress.cycle_error, progress.flawless = 0, 0.0, True

    def _meets_a_stop(self) -> bool:
        progress, problem, training = self.progress, self.problem, self.problem.training
        if training.stops(progress.epochs, progress.cycle_error):
            return True
        if training.stop_wrong is None:
            return False
        result = self._passes.result(scoring(problem, self._update.weights, problem.train))
        return bool(result and training.few_enough_wrong(result.mistakes, result.rows))

    def _finish(self, status: str) -> None:
        """Finding that there is no step to take uses a tick, so that Back can take it back."""
        self.progress.status = status
        self.progress.tick += 1


def steps_to_epoch(state: State, epochs: int) -> int:
    """The steps from here to the end of `epochs` more epochs, counting the present one."""
    return max(epochs * state.problem.steps_per_epoch - state.progress.cursor, 0)


def trained(state: State, *, steps: int = 0, epochs: int = 0) -> State:
    """The state after more steps or epochs, or wherever training stops first."""
    trainer = Trainer(state)
    trainer.advance(steps + steps_to_epoch(state, epochs))
    return trainer.state


def presenting(state: State, row: int) -> State:
    """The same moment, with a training row chosen to come next."""
    return replace(state, progress=replace(state.progress, chosen=row, status="running"))
