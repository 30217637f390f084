"""Cut, repair and retrain, again and again, until one more cut would cost too much.

A network squeezed onto its training points can fit them all and still lose the shape between them.
So it rehearses on points scattered near them too, with the original network's answers as targets
(after Bucilă, Caruana and Niculescu-Mizil, 2006). No test row is ever used.
"""

from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from simulator.core.analysis.quality import quality
from simulator.core.data.dataset import LARGEST_VALUE
from simulator.core.model.state import State
from simulator.core.pruning.ranking import Ranking, rank, size
from simulator.core.pruning.retraining import retrain
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import Cut, Listener, bite, cut
from simulator.core.streams import Stream
from simulator.core.work import Work, within

_COPIES, _MOST_NEARBY = 4, 2000  # Nearby points for each training point, and in all.
_SCATTER = 0.2  # How far they stray, as a share of each input's standard deviation.
_CANDIDATES, _REPAIRS, _ROUNDS = 2, ("fold", "refit"), 5  # What is tried before giving up.


@dataclass(frozen=True)
class AutoPruned:
    state: State
    taken_back: float | None = None  # The points that one more cut cost, at the best try.


class Rehearsal:
    """The training points and the points near them, and the standard that the original set."""

    def __init__(self, original: State) -> None:
        problem, data = original.problem, original.problem.data
        inputs, targets = data.inputs[data.training_rows], data.targets[data.training_rows]
        self._copies = min(_COPIES, _MOST_NEARBY // len(inputs))
        if self._copies:
            nearby = np.tile(inputs, (self._copies, 1))
            noise = Stream(problem.model.seed, "nearby").normal(nearby.size).reshape(nearby.shape)
            nearby += _SCATTER * inputs.std(axis=0) * noise
            answers = np.nan_to_num(problem.predict(original.weights, nearby))
            inputs, targets = np.vstack([inputs, nearby]), np.vstack([targets, answers])
        self._data = replace(
            data,
            inputs=inputs.clip(-LARGEST_VALUE, LARGEST_VALUE),
            targets=targets.clip(-LARGEST_VALUE, LARGEST_VALUE),
            held_out=np.zeros(len(inputs), dtype=bool),
        )
        self._originals = original, self._staged(original)

    def retrain(self, state: State, epochs: int) -> Work[State]:
        trained = yield from retrain(self._staged(state), epochs)
        return trained.edited(state.problem)

    def fall(self, state: State) -> Work[float]:
        """Points lost since the original: on the training rows, or with the nearby ones if more."""
        falls = []
        for was, now in zip(self._originals, (state, self._staged(state)), strict=True):
            for each in (was, now):
                yield from each.scoring(("train",))
            falls.append((quality(was) or 0.0) - (quality(now) or 0.0))
        return round(100 * max(falls), 9)

    def _staged(self, state: State) -> State:
        """On the larger set of points, in as many batches as before."""
        training = state.problem.training
        if training.batch != "all" and training.reduction == "mean":
            training = replace(training, batch=state.problem.batch_size * (1 + self._copies))
        return state.edited(replace(state.problem, data=self._data, training=training))


def prune_automatically(
    state: State, settings: Pruning, heard: Listener | None = None, original: State | None = None
) -> Work[AutoPruned]:
    """Prune to `settings.keep` if it is set, or else for as long as accuracy stays in tolerance.

    The tolerance is measured from the `original` network, if this one has already been pruned.
    """
    first, keep, rehearsal = size(state, settings), settings.keep or 1, None
    while (left := size(state, settings)) > keep:
        start, step = (first - left) / (first - keep), 1 / (first - keep)
        ranking = yield from within(rank(state, settings), start, start + step / 4)
        if ranking.lowest is None:
            break
        rehearsal = rehearsal or Rehearsal(original or state)
        work = _best_try(ranking, keep, rehearsal)
        fall, made = yield from within(work, start + step / 4, start + step)
        if fall > settings.tolerance and not settings.keep:
            return AutoPruned(state, fall)
        state = made.after
        if heard:
            yield from within(heard(made), start + step, start + step)
    return AutoPruned(state)


def _best_try(ranking: Ranking, keep: int, rehearsal: Rehearsal) -> Work[tuple[float, Cut]]:
    """The first try that retraining brings back within tolerance, or the best, with its fall."""
    settings, tries = ranking.settings, list[tuple[float, Cut]]()
    repairs = _REPAIRS if ranking.inverse is None else _REPAIRS[:1]
    for item, repair in product(islice(ranking.cuttable(), _CANDIDATES), repairs):
        made = cut(ranking, item, repair, bite(ranking, item, keep))
        for _ in range(_ROUNDS):
            most = _CANDIDATES * len(repairs) * _ROUNDS
            start, done = len(tries) / most, (len(tries) + 1) / most
            state = yield from within(rehearsal.retrain(made.after, settings.epochs), start, done)
            made = replace(made, retrained=state)
            fall = yield from within(rehearsal.fall(state), done, done)
            tries.append((fall, made))
            if tries[-1][0] <= settings.tolerance:
                return tries[-1]
    return min(tries, key=lambda attempt: attempt[0])
