"""Prune, Auto-prune and Retrain as a session does them, with every cut on the timeline."""

from time import perf_counter

from simulator.core.errors import InputError
from simulator.core.pruning.automatic import prune_automatically
from simulator.core.pruning.ranking import Ranking
from simulator.core.pruning.retraining import retrain
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import Cut, Listener, left_by_share, operate, shrink
from simulator.core.pruning.surgery import LAST_PATH
from simulator.core.work import Work, within
from simulator.session.pruning.cuts import (
    CutNote,
    CutReport,
    Press,
    before_cuts,
    last_report,
    present_report,
)
from simulator.session.pruning.jobs import PruningJobs
from simulator.session.pruning.scorer import Scorer
from simulator.session.session import Session

CUT_SECONDS = 0.7  # How long a cut takes on screen.
_SERIES_SECONDS = 9.0  # A longer series of cuts is shown faster.


class Pruner:
    """Each press keeps the settings that it was made with, however long it waits its turn."""

    def __init__(self, session: Session, scorer: Scorer, jobs: PruningJobs) -> None:
        self._session, self._scorer, self._jobs = session, scorer, jobs
        self.newest: CutReport | None = None  # The cut to animate.

    def prune(self) -> None:
        """Cut the lowest, or the share that the settings ask for."""
        settings = self._scorer.settings
        work = self._cut_share(settings) if settings.share else self._cut_one(None, settings)
        self._jobs.submit("Pruning", work, brief=not settings.share)

    def prune_one(self) -> None:
        self._jobs.submit("Pruning", self._cut_one(None, self._scorer.settings), brief=True)

    def cut(self, item: int) -> None:
        if self._jobs.must_wait:
            raise InputError("The network is still changing. Wait, or press Stop, then cut.")
        self._jobs.submit("Pruning", self._cut_one(item, self._scorer.settings), brief=True)

    def prune_automatically(self) -> None:
        work = self._automatic(self._scorer.settings)
        self._jobs.submit("Cutting, repairing and retraining", work)

    def retrain(self) -> None:
        self._jobs.submit("Retraining", self._retrain(self._scorer.settings), brief=True)

    def _cut_one(self, item: int | None, settings: Pruning) -> Work[None]:
        ranking, lowest = yield from self._lowest(settings)
        made = yield from operate(ranking, lowest if item is None else item, settings)
        yield from self._commit(made, "cut")

    def _cut_share(self, settings: Pruning) -> Work[None]:
        ranking, _ = yield from self._lowest(settings)
        start, left = ranking.state, len(ranking.order)
        keep = left_by_share(left, settings.share)
        end = yield from shrink(start, settings, keep, self._listener(left - keep))
        self._end(Press(start, end, settings))

    def _automatic(self, settings: Pruning) -> Work[None]:
        ranking, _ = yield from self._lowest(settings)
        start, left = ranking.state, len(ranking.order)
        original = before_cuts(self._session.timeline)
        if left <= (settings.keep or 0):
            raise InputError(f"Only {left} are left. Lower or clear Stop at size in More settings.")
        same_points = original.problem.data is start.problem.data
        outcome = yield from prune_automatically(
            start, settings, self._listener(left), original if same_points else None
        )
        self._end(Press(start, outcome.state, settings, outcome.taken_back))

    def _retrain(self, settings: Pruning) -> Work[None]:
        start = self._session.state
        if start.problem.obstacle:
            raise InputError(start.problem.obstacle)
        report = last_report(self._session.timeline)
        end = yield from retrain(start, settings.epochs)
        yield from within(end.scoring(), 1, 1)
        self._session.cut(end, "retraining")
        report, press = report.retrained(end) if report else None, Press(start, end, settings)
        self._session.timeline.note(CutNote(self._session.state, report, press))

    def _end(self, press: Press) -> None:
        timeline = self._session.timeline
        timeline.note(CutNote(timeline.state, present_report(timeline), press))

    def _lowest(self, settings: Pruning) -> Work[tuple[Ranking, int]]:
        ranking = yield from self._scorer.rank(settings)
        if ranking.lowest is None:
            raise InputError(LAST_PATH)
        return ranking, ranking.lowest

    def _listener(self, count: int) -> Listener:
        """Commits a series of cuts as one Undo, slowly enough for each to be seen."""
        due, undo = 0.0, "cuts"
        pace = 0 if self._session.view.speed == "max" else min(CUT_SECONDS, _SERIES_SECONDS / count)

        def heard(made: Cut) -> Work[None]:
            nonlocal due, undo
            while perf_counter() < due:
                yield 1.0
            yield from self._commit(made, undo)
            due, undo = perf_counter() + pace, ""

        return heard

    def _commit(self, made: Cut, undo: str) -> Work[None]:
        for state in (made.before, made.bare, made.repaired, made.after):
            yield from within(state.scoring(), 1, 1)
        self._session.cut(made.after, undo)
        self.newest = CutReport.of(made)
        self._session.timeline.note(CutNote(self._session.state, self.newest))
