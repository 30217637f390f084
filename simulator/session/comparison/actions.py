"""Pinning a run, starting a race, and taking the other runs away."""

from simulator.core.model.changes import with_settings
from simulator.session import notices
from simulator.session.comparison.compared import ComparedRun
from simulator.session.comparison.races import Changes, racer
from simulator.session.session import Session


def pin_run(session: Session, label: str) -> None:
    """Keep this run on the plots, and go back to its start for another."""
    session.remember("pin")
    session.run.add_compared([ComparedRun(label, session.timeline.copy())])
    session.pause()
    session.restart(session.start_again())


def start_race(
    session: Session, own: Changes, others: dict[str, Changes], stop_at: int = 0
) -> None:
    """Play from the start with `own` settings, beside a labelled racer for each of `others`.

    A pruned network keeps its cuts, and races from where it is.
    A run with no stop of its own has `stop_at` for as long as the race lasts.
    """
    with session.action(separate=False):
        session.remember("race")
        if any(compared_run.is_unnamed for compared_run in session.run.compared):
            session.tell(notices.PINS_DROPPED)
        session.run.keep_compared(())
        pruned = session.state.parameters < session.start_again().parameters
        start = session.state if pruned else session.start_again()
        stop_at = 0 if start.problem.training.stop_epochs else stop_at
        finish = {"training.stop_epochs": stop_at} if stop_at else {}
        leader = with_settings(start, own | finish)
        (session.apply if pruned else session.restart)(leader)
        session.run.add_compared(
            racer(name, leader, start, other) for name, other in others.items()
        )
        session.run.race_stop = stop_at
    session.play()


def remove_compared_run(session: Session, index: int) -> None:
    compared = session.run.compared
    if 0 <= index < len(compared):
        session.remember("removing a run")
        session.run.keep_compared((*compared[:index], *compared[index + 1 :]))


def clear_compared(session: Session) -> None:
    if session.run.compared:
        session.remember("clearing the other runs")
        session.run.keep_compared(())
