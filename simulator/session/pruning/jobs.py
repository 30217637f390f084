"""The pruning chapter's long work, queued as the session's one job, so that no press is lost."""

from collections import deque
from collections.abc import Iterator

from simulator.core.errors import InputError
from simulator.core.work import Work
from simulator.session.jobs import AT_ONCE, Job
from simulator.session.pruning.scorer import Scorer
from simulator.session.session import Session

_SCORING = "Scoring"
_STOPPED = "was stopped before it had finished."


class PruningJobs:
    def __init__(self, session: Session, scorer: Scorer) -> None:
        self._session, self._scorer = session, scorer
        self._job: Job | None = None
        self._queue: deque[tuple[str, Iterator[float], bool]] = deque()
        self._gives_way = False

    @property
    def busy(self) -> bool:
        return self._job is not None and self._session.job is self._job

    @property
    def must_wait(self) -> bool:
        return self.busy and not self._gives_way

    def submit(
        self,
        label: str,
        work: Iterator[float],
        *,
        brief: bool = False,
        gives_way: bool = False,
        asked_for: bool = True,
    ) -> None:
        """Work that `gives_way` is dropped when more arrives; any other is waited for."""
        session = self._session
        if self.must_wait:
            self._queue.append((label, work, asked_for))
            return
        self._queue, self._gives_way = deque([(label, work, asked_for)]), gives_way
        self._job = Job(label, self._work_through())
        session.set_job(self._job)
        try:
            session.work(AT_ONCE if brief and not self._scorer.is_slow else 0)
        except InputError:
            session.stop()
            raise

    def give_way(self) -> None:
        if self.busy and self._gives_way:
            self._session.pause()

    def score(self, *, again: bool = False) -> None:
        """Rank a large network. One whose scoring was stopped waits to be asked for again."""
        session, scorer = self._session, self._scorer
        idle = not (session.playing or session.job or scorer.obstacle)
        if idle and (again or not scorer.has_tried) and not scorer.ranking():
            self.submit(_SCORING, scorer.rank(scorer.settings), asked_for=False)

    def _work_through(self) -> Work[None]:
        """Ends by scoring a large network, since no command may come to ask for that."""
        scorer = self._scorer
        while self._queue and self._job:
            self._job.label, work, asked_for = self._queue.popleft()
            is_press = asked_for and not self._gives_way
            self._job.if_stopped = f"{self._job.label} {_STOPPED}" if is_press else ""
            yield from work
            if not self._queue and scorer.is_slow and not scorer.obstacle:
                self._job.label, self._job.if_stopped = _SCORING, ""
                yield from scorer.rank(scorer.settings)
