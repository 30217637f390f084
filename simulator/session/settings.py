"""Changing settings: what each does to the run, and how Undo takes it back."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from simulator.core.data.presets import Recipe
from simulator.core.declaration import within_section
from simulator.core.errors import InputError
from simulator.core.learning.rule_table import RULES
from simulator.core.model.changes import with_settings
from simulator.core.model.state import State
from simulator.scenario.chapters import CHAPTERS
from simulator.scenario.sections import setting_named
from simulator.session import notices

if TYPE_CHECKING:
    from simulator.session.session import Session

_RESTARTS = {"model.seed", "model.start", "training.surface", "training.formula"}


def change_settings(session: Session, changes: dict[str, Any], *, sliding: bool) -> None:
    changes = {key: setting_named(key).check(key, value) for key, value in changes.items()}
    changes = {key: session.workspace.code.as_run(value) for key, value in changes.items()}
    if "view.chapter" in changes:
        session.open_chapter(changes.pop("view.chapter"))
    if of_data := within_section("data", changes):
        _remake_points(session, of_data)
    if of_run := {k: v for k, v in changes.items() if k.startswith(("model.", "training."))}:
        _change_run(session, of_run, sliding=sliding)
    for key, value in changes.items():
        if key.partition(".")[0] in session.options:
            _change_option(session, key, value, sliding=sliding)
    if "view.unit" in changes:
        session.transport.settle()


def _change_run(session: Session, changes: dict[str, Any], *, sliding: bool) -> None:
    rule = changes.get("training.rule")
    if rule and not session.chapter.teaches(RULES[rule]):
        raise InputError(f'The {session.chapter.label} chapter does not teach the rule "{rule}".')
    if not _RESTARTS.isdisjoint(changes):
        start = State.start(with_settings(session.start_again(), changes).problem)
        session.remember("restart")
        session.drop_job()
        session.restart(start)
        return
    old, changed = session.state.problem, with_settings(session.state, changes)
    new, name = changed.problem, notices.change_of(next(iter(changes)))
    if (new.model, new.training) == (old.model, old.training):
        return
    if new.network.sizes == old.network.sizes and new.model.features == old.model.features:
        if session.run.has_future or not _slides_on(session, name, sliding=sliding):
            session.remember_edit(name)
    elif new.network.size > old.network.size:
        session.remember_edit("new shape", grows=len(new.model.hidden) != len(old.model.hidden))
    else:
        session.remember("new shape")
    session.apply(changed)


def _change_option(session: Session, key: str, value: Any, *, sliding: bool) -> None:
    section, _, name = key.partition(".")
    if value == getattr(session.options[section], name):
        return
    remade = {each for each in session.workspace.runs if CHAPTERS[each].source == section}
    if remade and not _slides_on(session, notices.change_of(key), sliding=sliding):
        session.history.remember(notices.change_of(key), remade)
    session.workspace.set_option(section, replace(session.options[section], **{name: value}))


def _slides_on(session: Session, name: str, *, sliding: bool) -> bool:
    return sliding and session.history.continues(name, session.view.chapter)


def _remake_points(session: Session, changes: dict[str, Any]) -> None:
    if "preset" in changes:
        recipe = replace(Recipe.of(changes["preset"]), **changes)
    elif session.recipe:
        recipe = replace(session.recipe, **changes)
    else:
        raise InputError("These points are your own: pick a data set to change its settings.")
    session.replace_points(recipe.make(), recipe, "new points")
