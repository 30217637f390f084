"""Keeping the filter's run on the signals that its settings describe."""

from dataclasses import replace

from simulator.core.declaration import within_section
from simulator.core.filter.signals import Filter, Signals
from simulator.core.learning.timeline import Timeline
from simulator.core.model.changes import with_data
from simulator.core.model.problem import Problem
from simulator.core.model.settings import Model, Training
from simulator.core.model.state import State
from simulator.scenario.chapters import CHAPTERS
from simulator.scenario.view import View
from simulator.session.session import Session


def signals_of(timeline: Timeline) -> Signals:
    """The latest, since a change of system alters nothing before it."""
    data = timeline.edits[-1].problem.data
    assert isinstance(data, Signals)
    return data


def is_plain_lms(problem: Problem) -> bool:
    return _plain_lms(problem) == (problem.model, problem.training)


def follow_settings(session: Session) -> None:
    """Other signals need a new run, unless they differ only in samples still to come."""
    wanted: Filter = session.options["filter"]
    signals, problem = signals_of(session.timeline), session.state.problem
    one_rule = len({edit.problem.training.rule for edit in session.timeline.edits}) == 1
    present, plain = signals.settings, one_rule and is_plain_lms(problem)
    if plain and wanted == present:
        return
    session.drop_job()
    if wanted.sound is not present.sound:
        _start_on(session, wanted.make())
        return
    done = min(session.state.progress.steps, present.samples)
    moved = set(wanted.changes) ^ set(present.changes)
    alike = replace(wanted, changes=()) == replace(present, changes=())
    goes_on = plain and alike and not wanted.sound and all(change >= done for change in moved)
    data = wanted.make()

    def retuned(state: State) -> State:
        if goes_on:
            return with_data(state, data)
        return State.start(Problem.of(data, *_plain_lms(state.problem)))

    for compared_run in session.run.compared:
        if compared_run.racing:  # A race is fair only on the same signals.
            if not goes_on:
                compared_run.timeline.jump_to(0)
            compared_run.timeline.edit(retuned(compared_run.timeline.state))
    (session.edit if goes_on else session.restart)(retuned(session.state))


def _start_on(session: Session, signals: Signals) -> None:
    """Another signal brings its own rule, rate and speed. Earlier runs do not compare."""
    usual = {**CHAPTERS["filter"].defaults, **signals.usual_settings()}
    model, training = (within_section(name, usual) for name in ("model", "training"))
    view: View = replace(session.view, **within_section("view", usual))
    session.pause()
    session.run.keep_compared(())
    session.restart(State.start(Problem.of(signals, Model(**model), Training(**training))))
    session.workspace.set_option("view", view)


def _plain_lms(problem: Problem) -> tuple[Model, Training]:
    """The chapter's own settings, with this problem's rule and rate."""
    model = Model(**CHAPTERS["filter"].section("model"))
    training = Training(**CHAPTERS["filter"].section("training"))
    rule = problem.training.rule if problem.rule.divisor else training.rule
    return model, replace(training, rule=rule, rate=problem.training.rate)
