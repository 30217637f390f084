"""The backpropagation chapter: a network to build, and every number behind its learning."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from simulator.core.analysis.chain import Link, Neuron
from simulator.core.analysis.diagnosis import overfitted_since
from simulator.core.declaration import LARGEST_SEED
from simulator.core.errors import InputError
from simulator.core.features import FEATURES
from simulator.core.optimisers import LARGEST_SOLVE, OPTIMISERS
from simulator.core.settings import MOST_LAYERS, MOST_NEURONS, Training
from simulator.core.state import State
from simulator.core.trace import Trace
from simulator.core.training import Trainer
from simulator.core.tuning import following, in_small_batches
from simulator.scenario.defaults import defaults
from simulator.scenario.sections import setting_named
from simulator.session.frame import Frame
from simulator.session.parts import Phase, phases
from simulator.ui.chapters.chapter import Chapter, Draw
from simulator.ui.controls import button
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import Desk
from simulator.ui.html import Content, command
from simulator.ui.numbers import counted, number
from simulator.ui.pointer import Pointer
from simulator.ui.tools.points import PointTools
from simulator.ui.views import sentences
from simulator.ui.views.backprop.confusion import accuracy
from simulator.ui.views.backprop.editor import Attention, enlarged, link_under, network_editor
from simulator.ui.views.backprop.health import gradients
from simulator.ui.views.backprop.hidden_space import hidden_space
from simulator.ui.views.backprop.own_working import own_title, own_working
from simulator.ui.views.backprop.settings import network_controls, network_settings
from simulator.ui.views.backprop.working import network_working
from simulator.ui.views.working import where_we_are

_FIRST_LAYER = 4  # Neurons, where there is no layer to copy.
_TOO_LARGE = f"takes up to {LARGEST_SOLVE} weights"
# Settings that others may have to follow, and why a solver would give way to each.
_RETUNES = {
    "training.optimiser": "",
    "training.batch": "needs all the points at once",
    "training.loss": "needs squared error",
    "model.hidden": _TOO_LARGE,
    "model.features": _TOO_LARGE,
}


class BackpropChapter(Chapter):
    def __init__(self, desk: Desk, tools: PointTools) -> None:
        super().__init__(desk, tools)
        self._selected: Neuron | Link | None = None
        self._hovered: Neuron | Link | None = None
        self._opened: tuple[Phase, object] | None = None  # And the moment at which it was.

    def controls(self, frame: Frame) -> Content:
        return network_controls(frame)

    def more(self, frame: Frame) -> Content:
        return network_settings(frame)

    def curve_head(self, frame: Frame) -> Content:
        if not frame.problem.model.hidden:
            return None
        hint = "Take this network to the Pruning chapter and cut its least useful neuron"
        do = command("prune_backprop")
        return button("Prune", do, symbol="cut", style="small", hint=hint, data_part="prune")

    def main(self, frame: Frame, look: Look) -> Picture:
        hovered = self._attention(frame).hovered
        if isinstance(hovered, Neuron) and self.open_tab(frame) == "Network":
            return enlarged(frame, look, hovered)
        return super().main(frame, look)

    def tabs(self, frame: Frame) -> dict[str, Draw]:
        return {
            "Network": lambda frame, look: network_editor(frame, look, self._attention(frame)),
            "Weights": self.weights,
            "Hidden view": hidden_space,
            "Gradients": gradients,
            "Accuracy": accuracy,
        }

    def heading(self, frame: Frame) -> tuple[str, str]:
        if not (selected := self._attention(frame).selected):
            return super().heading(frame)
        shown = _with_numbers(frame)
        when = "next: " if shown.trace and not frame.trace else ""
        return own_title(frame, selected), when + where_we_are(shown)

    def working(self, frame: Frame) -> Markup:
        attention = self._attention(frame)
        frame = _as_trained(frame)
        if attention.selected:
            return own_working(_with_numbers(frame), attention.selected)
        return network_working(frame, attention.phase, links=True)

    def sentence(self, frame: Frame) -> str:
        if trouble := sentences.trouble(frame):
            return trouble
        if not frame.part and not frame.phase and (best := _best_before_overfitting(frame)):
            stopped = f"Stopped at epoch {frame.state.progress.epochs:,}. "
            return stopped * (frame.status == "stopped") + (
                f"Overfitting since about epoch {best.epoch:,.0f}: the training loss has fallen, "
                "but the test loss has risen. Try a penalty, or fewer neurons."
            )
        frame = _as_trained(frame)
        if not frame.state.progress.tick and not frame.trace:
            return "Press Play to train, or Step. Click any neuron or weight to see its numbers."
        return sentences.ending(frame) or _optimiser_sentence(frame) or super().sentence(frame)

    def totals(self, frame: Frame) -> list[tuple[str, str]]:
        shown, state = super().totals(frame), frame.state
        cycle_error = state.progress.last_cycle_error
        if state.test and frame.data.classes:
            shown.insert(3, ("test loss", number(state.test.loss, 4, fixed=True)))
        if not state.test or frame.problem.training.stop_error is not None:
            text = "none yet" if cycle_error is None else number(cycle_error, 4, fixed=True)
            shown.insert(2, ("cycle error", text))
        return shown

    def point_at_main(self, pointer: Pointer) -> None:
        self._hovered = None
        super().point_at_main(pointer)

    def point_at_side(self, pointer: Pointer) -> None:
        frame = self.session.frame()
        if self.open_tab(frame) != "Network":
            return
        link = None if pointer.action == "leave" else link_under(pointer, frame.state)
        if pointer.action == "click":
            self._selected, self._hovered = link, None
        elif not isinstance(self._hovered, Neuron):
            self._hovered = link

    def do_tab(self, value: str) -> None:
        self._hovered = None
        super().do_tab(value)

    def do_pick_neuron(self, column: int, row: int) -> None:
        neuron = Neuron(column, row)
        self._selected = None if neuron == self._selected else neuron

    def do_pick_weight(self, layer: int, row: int, source: int) -> None:
        self._selected = Link(layer, row, source)

    def do_hover_neuron(self, column: int, row: int, on: bool) -> None:
        self._hovered = Neuron(column, row) if on else None

    def do_read_phase(self, name: str = "", layer: int = 0) -> None:
        """Open one phase of the step on show, or with no name go back to the whole step."""
        self._selected = None
        self._opened = (Phase(name, layer), _moment(self.session.frame())) if name else None

    def do_set(self, key: str, value: str) -> None:
        self._set(key, setting_named(key).parse(key, value))

    def do_preset(self, name: str) -> None:
        session = self.session
        session.set({"data.preset": name})
        self._selected, self.desk.dialog = None, ""
        training = session.state.problem.training
        solves = OPTIMISERS[training.optimiser].solves
        if OPTIMISERS[self._usual().optimiser].solves and not solves and training.batch == "all":
            changes = in_small_batches(session.state)
            session.set(changes)
            self._announce(changes)

    def do_grow(self, by: int, layer: int | None = None) -> None:
        """Add or remove a layer's last neuron, or with no layer the last layer."""
        hidden = list(self.session.state.problem.model.hidden)
        if layer is None:
            if by > 0 and len(hidden) == MOST_LAYERS:
                raise InputError(f"A network can have at most {MOST_LAYERS} hidden layers.")
            hidden = hidden + (hidden[-1:] or [_FIRST_LAYER]) if by > 0 else hidden[:-1]
        elif layer < len(hidden):
            hidden[layer] += by
            if not 1 <= hidden[layer] <= MOST_NEURONS:
                raise InputError(f"A hidden layer has from 1 to {MOST_NEURONS} neurons.")
        self._set("model.hidden", tuple(hidden))

    def do_toggle_input(self, name: str) -> None:
        used = set(self.session.state.problem.model.features) ^ {name}
        if not used:
            raise InputError("The network needs at least one input. Switch another on first.")
        self._set("model.features", tuple(each for each in FEATURES if each in used))

    def do_new_start(self) -> None:
        seed = (self.session.state.problem.model.seed + 1) % LARGEST_SEED
        self.session.set({"model.seed": seed, "model.start": "random"})

    def _usual(self) -> Training:
        recipe = self.session.recipe
        return Training(**defaults("backprop", "training", recipe.preset if recipe else None))

    def _set(self, key: str, value: Any) -> None:
        """With whatever else must change for the network to go on learning."""
        also = {}
        if key in _RETUNES:
            also = following(self.session.state, {key: value}, self._usual().rate)
        was = OPTIMISERS[self.session.state.problem.training.optimiser].label
        self.session.set({key: value} | also)
        if "training.optimiser" in also:
            self._announce(also, f"{was} {_RETUNES[key]}. ")
        elif also:
            self._announce(also)

    def _announce(self, changes: dict[str, Any], why: str = "") -> None:
        training = self.session.state.problem.training
        parts = [f"batches of {training.batch}"] * ("training.batch" in changes)
        parts.append(f"a rate of {number(training.rate, 6)}")
        label = OPTIMISERS[training.optimiser].label
        self.desk.notice = f"{why}Now using {label} with {' and '.join(parts)}."

    def _attention(self, frame: Frame) -> Attention:
        """Less whatever the network or the step no longer has."""
        selected, hovered = (
            thing if thing and thing.is_in(frame.problem.network) else None
            for thing in (self._selected, self._hovered)
        )
        phase = frame.phase
        if self._opened and frame.trace and not frame.rushing:
            opened, moment = self._opened
            if moment == _moment(frame) and opened in phases(frame.state) and frame.shows(opened):
                phase = opened
        return Attention(phase, selected, hovered)


def _optimiser_sentence(frame: Frame) -> str | None:
    """For a finished step that was more than the mean of its points' changes."""
    trace, name = frame.trace, frame.problem.training.optimiser
    if not trace or frame.part or frame.rushing or name == "descent":
        return None
    if sentences.has_settled(frame):
        return None
    if name == "momentum":
        gain = number(1 / (1 - frame.problem.training.momentum), 1)
        return (
            f"Momentum carries each change on, so steps can grow {gain} times as long. "
            "If the loss jumps about, lower the rate."
        )
    return (
        f"{OPTIMISERS[name].label} turned the gradient over {counted(len(trace.rows), 'point')} "
        "into a change for each weight."
    )


def _as_trained(frame: Frame) -> Frame:
    """The step on show is told with the optimiser that took it, though another is chosen now."""
    trace = frame.trace
    if not trace or trace.before.problem.training.optimiser == frame.problem.training.optimiser:
        return frame
    return replace(frame, state=trace.after)


def _moment(frame: Frame) -> object:
    """An opened phase stays open from point to point, but gives way to stepping by phase."""
    return (frame.state.progress.tick, frame.part) if frame.phase else None


def _with_numbers(frame: Frame) -> Frame:
    """With the next step's working, when there is no step on show."""
    if frame.trace or frame.playing:
        return frame
    by_sample = frame.options | {"view": replace(frame.view, unit="sample")}
    return replace(frame, trace=_next_step(frame.state), options=by_sample)


@lru_cache(maxsize=1)
def _next_step(state: State) -> Trace | None:
    return Trainer(state).step()


def _best_before_overfitting(frame: Frame) -> State | None:
    tick = frame.state.progress.tick
    return overfitted_since([s for s in frame.timeline.samples if s.progress.tick <= tick])
