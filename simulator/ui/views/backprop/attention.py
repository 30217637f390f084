"""What the student is looking at in a network, and the step whose numbers to show for it."""

from dataclasses import astuple, dataclass, replace
from functools import lru_cache

from simulator.core.analysis.chain import Link, Neuron
from simulator.core.data import MOST_COLUMNS
from simulator.core.state import State
from simulator.core.trace import Trace
from simulator.core.training import Trainer
from simulator.session.frame import Frame
from simulator.session.parts import Phase, phases
from simulator.ui.choice import Choice
from simulator.ui.feature import Desk, Part


@dataclass(frozen=True)
class Attention:
    selected: Neuron | Link | None = None
    hovered: Neuron | Link | None = None
    phase: Phase | None = None


class Attending(Part):
    """The choices that lie behind an `Attention`."""

    _selected = Choice[tuple[int, ...]](
        "selected", (), bounds=(0, MOST_COLUMNS), whole=True, most=3
    )
    _phase = Choice("phase", "")  # As `_opened` writes it.

    def __init__(self, name: str, desk: Desk) -> None:
        super().__init__(desk)
        self.name = name
        self.hovered: Neuron | Link | None = None

    @property
    def selected(self) -> Neuron | Link | None:
        place = self._selected
        return Link(*place) if len(place) == 3 else Neuron(*place) if len(place) == 2 else None

    @selected.setter
    def selected(self, thing: Neuron | Link | None) -> None:
        self._selected = tuple(map(int, astuple(thing))) if thing else ()

    def open(self, phase: Phase | None, frame: Frame) -> None:
        self.selected, self._phase = None, _opened(phase, frame) if phase else ""

    def within(self, frame: Frame) -> Attention:
        """Less whatever the network or the step no longer has."""
        phase = self._open_phase(frame)
        if not phase:  # For good, or it would cover some much later step.
            self._phase = ""
        selected, hovered = (
            thing if thing and thing.is_in(frame.problem.network) else None
            for thing in (self.selected, self.hovered)
        )
        return Attention(selected, hovered, phase or frame.phase)

    def _open_phase(self, frame: Frame) -> Phase | None:
        """An opened phase stays open from point to point, but gives way to stepping by phase."""
        if not (self._phase and frame.trace) or frame.rushing:
            return None
        shown = (phase for phase in phases(frame.state) if frame.shows(phase))
        return next((phase for phase in shown if _opened(phase, frame) == self._phase), None)


def with_numbers(frame: Frame) -> Frame:
    """With the next step's working, when there is no step on show."""
    if frame.trace or frame.playing:
        return frame
    by_sample = frame.options | {"view": replace(frame.view, unit="sample")}
    return replace(frame, trace=_next_step(frame.state), options=by_sample)


@lru_cache(maxsize=1)
def _next_step(state: State) -> Trace | None:
    return Trainer(state).step()


def _opened(phase: Phase, frame: Frame) -> str:
    moment = f" at {frame.state.progress.tick}.{frame.part}" if frame.phase else ""
    return f"{phase.name} {phase.layer}{moment}"
