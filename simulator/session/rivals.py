"""Other runs shown beside the student's own: pinned as they ended, or racing alongside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from simulator.core.declaration import Setting, declared
from simulator.core.filters import Signals
from simulator.core.state import State
from simulator.core.timeline import Timeline

MOST_RIVALS = 4
PINNED = "pinned"  # A rival with this label is named by how it differs from the present run.
_MOST_TRAITS = 2
_SELF_EXPLAINING = {"rule", "optimiser", "loss", "activation", "order", "task", "surface"}
_FOLLOWS = {"output": "rule", "batch": "optimiser"}  # The first is implied by a change of second.


@dataclass(frozen=True)
class Rival:
    label: str
    timeline: Timeline
    racing: bool = False

    def keep_up(self, leader: State) -> None:
        """Move to the leader's epoch, so that both have seen the same points."""
        timeline = self.timeline
        tick = int(leader.epoch * timeline.state.problem.steps_per_epoch + 1e-9)
        if tick < timeline.tick:
            timeline.jump_to(tick)
        timeline.advance(tick - timeline.tick)


def named(own: State, rivals: Sequence[Rival]) -> tuple[Rival, ...]:
    """The rivals, with each pin labelled by the settings in which the runs differ."""
    pins = [rival for rival in rivals if rival.label == PINNED]
    labels = {}
    for count, pin in enumerate(pins, 1):
        theirs = pin.timeline.state
        traits = _traits(theirs, [own, *(other.timeline.state for other in pins)])
        if not traits and not theirs.problem.data.same_points(own.problem.data):
            traits = "earlier points"
        labels[id(pin)] = _label(f"pin {count}" if len(pins) > 1 else PINNED, traits)
    return tuple(replace(rival, label=labels.get(id(rival), rival.label)) for rival in rivals)


def own_label(own: State, rivals: Sequence[Rival]) -> str:
    return _label("this run", _traits(own, [rival.timeline.state for rival in rivals]))


def _label(name: str, traits: str) -> str:
    return f"{name}: {traits}" if traits else name


def _traits(run: State, others: Sequence[State]) -> str:
    """The first few settings in which a run differs from any of the others."""
    ours, theirs = _settings(run), [_settings(other) for other in others]
    differing = {
        key: value for key, value in ours.items() if any(o.get(key) != value for o in theirs)
    }
    names = {name for name, _ in differing}
    words = [
        _in_words(name, setting, value)
        for (name, setting), value in differing.items()
        if _FOLLOWS.get(name) not in names
    ]
    if not words and any(other.parameters != run.parameters for other in others):
        return f"{run.parameters:,} weights"
    return ", ".join(words[:_MOST_TRAITS] + ["…"] * (len(words) > _MOST_TRAITS))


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
