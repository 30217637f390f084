"""What the student is looking at in a network, and the step whose numbers to show for it."""

from dataclasses import dataclass, replace
from functools import lru_cache

from simulator.core.analysis.chain import Link, Neuron
from simulator.core.state import State
from simulator.core.trace import Trace
from simulator.core.training import Trainer
from simulator.session.frame import Frame
from simulator.session.parts import Phase, phases


@dataclass
class Attention:
    selected: Neuron | Link | None = None
    hovered: Neuron | Link | None = None
    phase: Phase | None = None
    _moment: object = None  # At which `phase` was opened.

    def open(self, phase: Phase | None, frame: Frame) -> None:
        self.selected, self.phase, self._moment = None, phase, _moment(frame)

    def within(self, frame: Frame) -> "Attention":
        """Less whatever the network or the step no longer has."""
        if not self._is_open(frame):  # For good, or it would cover some much later step.
            self.phase = None
        selected, hovered = (
            thing if thing and thing.is_in(frame.problem.network) else None
            for thing in (self.selected, self.hovered)
        )
        return Attention(selected, hovered, self.phase or frame.phase)

    def _is_open(self, frame: Frame) -> bool:
        """An opened phase stays open from point to point, but gives way to stepping by phase."""
        if not (self.phase and frame.trace) or frame.rushing or self._moment != _moment(frame):
            return False
        return self.phase in phases(frame.state) and frame.shows(self.phase)


def with_numbers(frame: Frame) -> Frame:
    """With the next step's working, when there is no step on show."""
    if frame.trace or frame.playing:
        return frame
    by_sample = frame.options | {"view": replace(frame.view, unit="sample")}
    return replace(frame, trace=_next_step(frame.state), options=by_sample)


@lru_cache(maxsize=1)
def _next_step(state: State) -> Trace | None:
    return Trainer(state).step()


def _moment(frame: Frame) -> object:
    return (frame.state.progress.tick, frame.part) if frame.phase else None
