"""Other runs shown beside the student's own: pinned as they ended, or racing alongside."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from simulator.core.changes import with_data, with_settings
from simulator.core.data import Dataset
from simulator.core.declaration import Setting, declared
from simulator.core.filters import Signals
from simulator.core.problem import Problem
from simulator.core.state import State
from simulator.core.timeline import Timeline
from simulator.scenario.pins import MOST_PINS

MOST_RIVALS = MOST_PINS
PINNED = "pinned"  # A rival with this label is named by how it differs from the present run.
_MOST_TRAITS = 2
_SELF_EXPLAINING = {"rule", "optimiser", "loss", "activation", "order", "task", "surface"}
_OFF_AT_NOUGHT = {"l1", "l2", "scaling"}
_FOLLOWS = {"output": "rule", "batch": "optimiser"}  # The first is implied by a change of second.


@dataclass(frozen=True)
class Rival:
    label: str
    timeline: Timeline
    racing: bool = False
    raced: frozenset[str] = frozenset()  # The settings in which it is meant to differ.
    spared: frozenset[str] = frozenset()  # Others that it began with, until the leader's change.

    def keep_up(self, epoch: float) -> None:
        """Move to the leader's epoch, so that both have seen the same points."""
        timeline = self.timeline
        # Counted from its last edit, which may have changed the number of steps in an epoch.
        since = next((e for e in reversed(timeline.edits) if e.epoch <= epoch), timeline.edits[0])
        ahead = int((epoch - since.epoch) * since.problem.steps_per_epoch + 1e-9)
        tick = since.progress.tick + ahead
        if tick < timeline.tick:
            timeline.jump_to(tick)
        timeline.advance(tick - timeline.tick)

    def following(self, before: State, leader: State, *, afresh: bool) -> "Rival":
        """Take the leader's settings and points, and if `afresh` its weights. May raise."""
        timeline, state = self.timeline, self.timeline.state
        spared = self.spared - differing_keys(before.problem, leader.problem)
        own = _values(state.problem)
        wanted = _values(leader.problem) | {key: own[key] for key in self.raced | spared}
        if wanted != own:
            state = with_settings(state, wanted)
        if not same_points(state.problem.data, leader.problem.data):
            state = with_data(state, leader.problem.data)
        if afresh:
            alike = state.problem.network.sizes == leader.problem.network.sizes
            state = leader.edited(state.problem) if alike else State.start(state.problem)
            timeline.jump_to(0)
        if state is not timeline.state or timeline.edits[-1].progress.tick > timeline.tick:
            timeline.edit(state)
        return replace(self, spared=spared)


def same_points(one: Dataset, other: Dataset) -> bool:
    """A filter's signals are no student's points: they follow from its settings."""
    return one is other or isinstance(one, Signals) or one.same_points(other)


def differing_keys(one: Problem, other: Problem) -> frozenset[str]:
    theirs = _values(other)
    return frozenset(key for key, value in _values(one).items() if value != theirs[key])


def named(own: State, rivals: Sequence[Rival]) -> tuple[Rival, ...]:
    """The rivals, each labelled by the settings in which it differs, beyond what its name says."""
    pins = [rival for rival in rivals if rival.label == PINNED]
    pinned = [pin.timeline.state for pin in pins]

    def label(rival: Rival) -> str:
        name, theirs = rival.label, rival.timeline.state
        if name == PINNED:
            traits = _traits(theirs, [own, *pinned])
            name = f"pin {pins.index(rival) + 1}" if len(pins) > 1 else name
        else:
            told = {key.partition(".")[2] for key in rival.raced}
            traits = _brief([word for word in _differences(theirs, [own], told) if word != name])
        if not (traits or rival.racing or theirs.problem.data.same_points(own.problem.data)):
            traits = "earlier points"
        return _label(name, traits)

    return tuple(replace(rival, label=label(rival)) for rival in rivals)


def changed_settings(before: State, now: State) -> list[str]:
    """The present value of each setting that differs, in words. Any seed is as good as another."""
    was = _settings(before)
    changed = ((key, value) for key, value in _settings(now).items() if was[key] != value)
    return [_in_words(*key, value) for key, value in changed if key[0] != "seed"]


def own_label(own: State, rivals: Sequence[Rival]) -> str:
    return _label("this run", _traits(own, [rival.timeline.state for rival in rivals]))


def _label(name: str, traits: str) -> str:
    return f"{name}: {traits}" if traits else name


def _traits(run: State, others: Sequence[State]) -> str:
    """The first few settings in which a run differs from any of the others."""
    words = _differences(run, others)
    if not words and any(other.parameters != run.parameters for other in others):
        return f"{run.parameters:,} weights"
    return _brief(words)


def _brief(words: list[str]) -> str:
    return ", ".join(words[:_MOST_TRAITS] + ["…"] * (len(words) > _MOST_TRAITS))


def _differences(run: State, others: Sequence[State], told: Collection[str] = ()) -> list[str]:
    """Room is short, so a setting that is off is named only if nothing else differs."""
    ours, theirs = _settings(run), [_settings(other) for other in others]
    differing = {
        key: value for key, value in ours.items() if any(o.get(key) != value for o in theirs)
    }
    names = {name for name, _ in differing}
    news = {
        (name, setting): value
        for (name, setting), value in differing.items()
        if name not in told and _FOLLOWS.get(name) not in names
    }
    on = {key: value for key, value in news.items() if value or key[0] not in _OFF_AT_NOUGHT}
    if not on and {name for name, _ in news} == {"l1", "l2"}:
        return ["no penalty"]
    return [_in_words(*key, value) for key, value in (on or news).items()]


def _values(problem: Problem) -> dict[str, Any]:
    sections = {"model": problem.model, "training": problem.training}
    return {f"{s}.{name}": v for s, each in sections.items() for name, v in vars(each).items()}


def _settings(run: State) -> dict[tuple[str, Setting], Any]:
    problem = run.problem
    sections: list[Any] = [problem.training, problem.model]
    if isinstance(problem.data, Signals):
        sections.append(problem.data.settings)
    return {
        (name, setting): getattr(section, name)
        for section in sections
        for name, setting in declared(type(section)).items()
        if not name.startswith("stop_")  # Where a run stops does not change its path.
    }


def _in_words(name: str, setting: Setting, value: Any) -> str:
    if name == "batch":
        return {1: "stochastic", "all": "batch"}.get(value, f"mini-batch {value}")
    if name in _SELF_EXPLAINING:
        return setting.choices[value]
    label = name.upper() if name in {"l1", "l2"} else setting.label.lower()
    if isinstance(value, bool) or value is None or value == ():
        return f"{label} {'on' if value else 'off'}"
    items = value if isinstance(value, tuple) else [value]
    texts = (f"{v:g}" if isinstance(v, float) else str(setting.choices.get(v, v)) for v in items)
    return f"{label} {'-'.join(texts).lower()}"
