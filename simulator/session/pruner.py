"""Pruning as a session does it: queued, a little each frame, with every cut on the timeline."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter

import numpy as np

from simulator.core.changes import with_settings
from simulator.core.errors import InputError
from simulator.core.presets import Recipe
from simulator.core.pruning.automatic import prune_automatically
from simulator.core.pruning.comparison import compare
from simulator.core.pruning.ranking import Ranking, cost, obstacle, rank, size
from simulator.core.pruning.retraining import grow, retrain
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import Cut, Listener, operate, shrink
from simulator.core.pruning.surgery import LAST_PATH
from simulator.core.pruning.work import Work, finish
from simulator.core.state import Progress, State
from simulator.scenario.defaults import defaults
from simulator.session.cuts import Comparison, Record, Records, Series, moment, unpruned
from simulator.session.session import Job, Session

CUT_SECONDS = 0.7  # How long a cut takes on screen.
_SERIES_SECONDS = 9.0  # A longer series of cuts is shown faster.
_AT_ONCE = 0.3  # Seconds of work that are done before any progress bar is shown.
_QUICK_COST = 4e6  # Multiplications. A ranking that costs more is a job.


class Pruner:
    def __init__(self, session: Session) -> None:
        self.session, self.records = session, Records()
        self.newest: Record | None = None  # The cut to animate.
        self._series: Series | None = None
        self._ranking: Ranking | None = None
        self._comparisons: deque[Comparison] = deque(maxlen=4)
        self._job: Job | None = None
        self._queue: deque[tuple[str, Iterator[float]]] = deque()
        self._gives_way = False
        self._opened: object = None  # The weights that have had their chance to be trained.
        self._clouds: object = None  # The opening points, once they have been swapped for moons.
        self._scored_for: object = None

    @property
    def settings(self) -> Pruning:
        settings: Pruning = self.session.options["pruning"]
        return settings

    @property
    def busy(self) -> bool:
        return self._job is not None and self.session.job is self._job

    @property
    def series(self) -> Series | None:
        """The press that ended on the present network, if one did."""
        series = self._series
        return series if series and _alike(series.end, self.session.state) else None

    @property
    def is_slow(self) -> bool:
        return cost(self.session.state, self.settings) > _QUICK_COST

    # Opening

    def open(self) -> None:
        """Train a network that has neither been trained nor been given its weights."""
        session = self.session
        if not self._is_untouched(session.state) or session.playing or session.job:
            return
        swap, self._opened = self._on_opening_clouds(), session.state.weights
        self._submit("Training a network to prune", self._grow(), _AT_ONCE)
        if swap:  # After the training, so that Undo comes back to a trained network too.
            self._clouds = session.data.inputs
            session.set({"data.preset": "moons"})
            self.open()

    def regrow(self) -> None:
        """Start again from random weights, in the shape that the network had before its cuts."""
        session, problem = self.session, self.session.state.problem
        model, edits = problem.model, session.timeline.edits
        as_cut = next(edit for edit in edits if edit.progress.cuts == session.state.progress.cuts)
        if model.hidden == as_cut.problem.model.hidden:  # No other shape has been typed since.
            model = replace(model, hidden=unpruned(session.timeline).problem.model.hidden)
        start = State.start(replace(problem, model=model))
        session.remember("training afresh")
        self._begin(start)

    def adopt(self, state: State) -> None:
        """Begin on another chapter's network."""
        if state.progress.status == "diverged":
            raise InputError("That network has diverged. Lower its rate and train it again first.")
        if not self._is_untouched(self.session.state):
            self.session.remember("taking the network")
        self._begin(replace(state, progress=Progress(), memory={}))

    # Scoring

    def ranking(self) -> Ranking | None:
        """The present network's, if it is known or quick to find; while it trains, the last."""
        state, settings, known = self.session.state, self.settings, self._ranking
        if obstacle(state, settings):
            return None
        if known and _scoring(known.settings) == _scoring(settings):
            training = self.session.playing and known.state.kept is state.kept
            if training or _alike(known.state, state):
                return known
        if self.is_slow:
            return None
        self._ranking = finish(rank(state, settings))
        return self._ranking

    def score(self, *, again: bool = False) -> None:
        """Rank a large network as a job. One that was stopped waits to be asked for again."""
        state = self.session.state
        wanted = moment(state), state.problem, _scoring(self.settings)
        idle = not (self.session.playing or self.session.job or obstacle(state, self.settings))
        if idle and (again or wanted != self._scored_for) and not self.ranking():
            self._submit("Scoring", self._ranked())

    def comparison(self, *, retrained: bool) -> Comparison:
        """Every score on the unpruned network, as far as that has been worked out."""
        now, original = self.settings, unpruned(self.session.timeline)
        repair = "retrain" if retrained else now.repair.replace("retrain", "fold")
        settings = Pruning(now.remove, repair=repair, epochs=now.epochs, seed=now.seed)
        for known in self._comparisons:
            if known.settings == settings and _alike(known.original, original):
                return known
        self._comparisons.append(Comparison(original, settings, []))
        return self._comparisons[-1]

    def compare(self, comparison: Comparison) -> None:
        def work() -> Work[None]:
            comparison.descents.clear()
            yield from compare(comparison.original, comparison.settings, comparison.descents)
            comparison.complete = True

        self._submit("Trying every score", work())
        self._gives_way = not self._queue

    def stop_comparing(self) -> None:
        if self.busy and self._gives_way:
            self.session.pause()

    # Cutting

    def prune(self) -> None:
        """Cut the lowest, or the share that the settings ask for."""
        settings = self.settings
        if settings.share:
            self._submit("Pruning", self._cut_share(settings))
        else:
            self._submit("Pruning", self._cut_one(None, settings), _AT_ONCE)

    def cut(self, item: int) -> None:
        if self.busy and not self._gives_way:
            raise InputError("The network is still changing. Wait, or press Stop, then cut.")
        self._submit("Pruning", self._cut_one(item, self.settings), _AT_ONCE)

    def prune_automatically(self) -> None:
        self._submit("Cutting, repairing and retraining", self._automatic(self.settings))

    def retrain(self) -> None:
        self._submit("Retraining", self._retrain(self.settings.epochs), _AT_ONCE)

    def _cut_one(self, item: int | None, settings: Pruning) -> Work[None]:
        ranking = yield from self._ranked(settings)
        made = yield from operate(ranking, _lowest(ranking) if item is None else item, settings)
        self._commit(made, "cut")

    def _cut_share(self, settings: Pruning) -> Work[None]:
        ranking = yield from self._ranked(settings)
        _lowest(ranking)
        start, left = ranking.state, len(ranking.order)
        count = max(round(left * settings.share / 100), 1)
        end = yield from shrink(start, settings, left - count, self._listener(count))
        self._series = Series(start, end, settings, automatic=False)

    def _automatic(self, settings: Pruning) -> Work[None]:
        ranking = yield from self._ranked(settings)
        _lowest(ranking)
        start, original = ranking.state, unpruned(self.session.timeline)
        if (left := size(start, settings)) <= (settings.keep or 0):
            raise InputError(f"Only {left} are left. Lower or clear Stop at size in More settings.")
        same_points = original.problem.data is start.problem.data
        work = prune_automatically(
            start, settings, self._listener(left), original if same_points else None
        )
        outcome = yield from work
        self._series = Series(start, outcome.state, settings, True, outcome.taken_back)

    def _retrain(self, epochs: int) -> Work[None]:
        if record := self.records.of(self.session.state):
            state = yield from retrain(self.session.state, epochs)
            self.session.cut(state, "retraining")
            self.records.add(self.session.state, record.retrained(state))

    def _listener(self, count: int) -> Listener:
        """Commits a series of cuts as one Undo, slowly enough for each to be seen."""
        due, undo = 0.0, "cuts"
        pace = 0 if self.session.view.speed == "max" else min(CUT_SECONDS, _SERIES_SECONDS / count)

        def heard(made: Cut) -> Work[None]:
            nonlocal due, undo
            while perf_counter() < due:
                yield 1.0
            self._commit(made, undo)
            due, undo = perf_counter() + pace, ""

        return heard

    def _commit(self, made: Cut, undo: str) -> None:
        self.session.cut(made.after, undo)
        self.newest = Record.of(made)
        self.records.add(self.session.state, self.newest)

    def _ranked(self, settings: Pruning | None = None) -> Work[Ranking]:
        state, settings, known = self.session.state, settings or self.settings, self._ranking
        self._scored_for = moment(state), state.problem, _scoring(settings)
        if known and _alike(known.state, state) and _scoring(known.settings) == _scoring(settings):
            return replace(known, state=state, settings=settings)
        self._ranking = yield from rank(state, settings)
        return self._ranking

    # The queue

    def _submit(self, label: str, work: Iterator[float], at_once: float = 0) -> None:
        """Work that arrives while other work is going on waits its turn."""
        session = self.session
        if self.busy and not self._gives_way:
            self._queue.append((label, work))
            return
        session.pause()
        self._queue, self._gives_way = deque([(label, work)]), False
        self._job = session.job = Job(label, self._work_through())
        try:
            session.work(0 if self.is_slow else at_once)
        except InputError:
            session.pause()
            raise

    def _work_through(self) -> Work[None]:
        while self._queue and self._job:
            self._job.label, work = self._queue.popleft()
            yield from work
        if self._job and self.is_slow and not obstacle(self.session.state, self.settings):
            self._job.label = "Scoring"
            yield from self._ranked()
            if self._queue:
                yield from self._work_through()

    def _grow(self) -> Work[None]:
        start, usual = self.session.state, defaults("pruning", "training")["rate"]
        gentler = round(1 / max(sum(start.problem.model.hidden), 1), 3)
        if start.problem.training.rate == usual > gentler:  # It would saturate a large network.
            start = with_settings(start, {"training.rate": gentler})
        self.session.restart((yield from grow(start)))
        self._opened = self.session.state.weights

    def _begin(self, state: State) -> None:
        self.session.pause()
        self.session.restart(state)
        self._clouds, self._opened = state.problem.data.inputs, None
        self.open()

    def _is_untouched(self, state: State) -> bool:
        if self.session.timeline.furthest.progress.tick or state.weights is self._opened:
            return False
        fresh = np.array_equal(state.weights, State.start(state.problem).weights)
        return fresh and not state.problem.obstacle

    def _on_opening_clouds(self) -> bool:
        """A line separates those, so they would show nothing. Points that were chosen are kept."""
        session = self.session
        chosen = session.frame().undo_label == "new points" or session.data.inputs is self._clouds
        usual = Recipe.of(Recipe.preset)
        return not chosen and session.recipe == usual and session.data.same_points(usual.make())


def _lowest(ranking: Ranking) -> int:
    if ranking.lowest is None:
        raise InputError(LAST_PATH)
    return ranking.lowest


def _alike(one: State, other: State) -> bool:
    """The timeline copies a state to give it a tick, and the copy is the same network."""
    return one.weights is other.weights and one.problem is other.problem


def _scoring(settings: Pruning) -> tuple[object, ...]:
    return settings.method, settings.seed
