"""Training before and between cuts."""

from dataclasses import replace

from simulator.core.learning.training import Trainer, steps_to_epoch
from simulator.core.model.state import Progress, State
from simulator.core.work import Work, within

_PRODUCTS = 300_000  # Weights times rows between two reports of progress.
_MOST_STEPS = 100
_OPENING_STEPS, _OPENING_ROWS = 1000, 100_000


def retrain(state: State, epochs: int) -> Work[State]:
    """Train under the mask, and keep the weights of the epoch with the lowest training loss.

    Stop rules are passed over. If training diverges, it ends there with the best weights so far.
    """
    problem, trainer, best = state.problem, Trainer(state), state
    stride = min(max(_PRODUCTS // (problem.batch_size * problem.network.size), 1), _MOST_STEPS)
    end, total = state.progress.epochs + epochs, steps_to_epoch(state, epochs)
    progress = trainer.progress
    while trainer.can_step and progress.epochs < end:
        trainer.advance(min(stride, problem.steps_per_epoch - progress.cursor))
        progress = trainer.progress
        done = (progress.steps - state.progress.steps) / total
        if not progress.cursor:
            for each in (best, trainer.state):
                yield from within(each.scoring(("train",)), done, done)
            best = trainer.state if _loss(trainer.state) < _loss(best) else best
        yield done
    return replace(trainer.state.edited(weights=best.weights), best=None)


def grow(start: State) -> Work[State]:
    """A network trained for about a thousand steps, as the start of a new run."""
    problem = start.problem
    epochs = min(_OPENING_STEPS // problem.steps_per_epoch, _OPENING_ROWS // len(problem.train))
    state = yield from retrain(start, max(epochs, 2))
    return replace(state, progress=Progress())


def _loss(state: State) -> float:
    return state.train.loss if state.train else 0.0
