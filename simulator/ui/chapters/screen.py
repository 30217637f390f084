"""What every chapter has. A chapter overrides the views that it draws differently."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from markupsafe import Markup

from simulator.core.declaration import Setting
from simulator.core.model.settings import MOST_LAYERS
from simulator.core.model.state import LARGEST_WEIGHT
from simulator.session.frame import Frame
from simulator.session.phases import adds_up
from simulator.ui import controls
from simulator.ui.choice import ViewChoice
from simulator.ui.commands import obeys
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import PageContext, Part
from simulator.ui.html import Content, command, tag
from simulator.ui.point_tools import PointTools
from simulator.ui.pointer import Pointer
from simulator.ui.views import sentences
from simulator.ui.views.activation import activation_graph
from simulator.ui.views.axis_choice import axis_choice
from simulator.ui.views.curve import curve_of, learning_curve
from simulator.ui.views.figure_choice import figure_menu, figure_setting
from simulator.ui.views.kinds import KINDS, kind_of, kinds_for
from simulator.ui.views.kinds.kind import CHOSEN_KIND, DataKind
from simulator.ui.views.network.diagram import diagram
from simulator.ui.views.network.edges import link_at
from simulator.ui.views.network.layout import layout_of
from simulator.ui.views.solving import solved_working
from simulator.ui.views.weights import weights_sheet
from simulator.ui.views.working import as_trained, is_outdated, neuron_working, what_was_presented

Draw = Callable[[Frame, Look], Picture]
_WEIGHT = Setting(0.0, "", "", bounds=(-LARGEST_WEIGHT / 1000, LARGEST_WEIGHT / 1000))
_LABEL_REACH = 28  # Pixels: to the ends of a weight's label.
_QUICK_REPLAY = 2000  # Steps. Further than this from a checkpoint, scrubbing lands on it.


@dataclass(frozen=True)
class Extra:
    """A control that waits in More settings, but is in the toolbar of a lesson or an embed."""

    control: Content
    of_model: bool = False


Toolbar: TypeAlias = "Sequence[Content | Extra]"


@dataclass(frozen=True)
class Settings:
    """A chapter's controls in More settings, by group."""

    chapter: Sequence[Content] = ()
    model: Sequence[Content] = ()
    training: Sequence[Content] = ()
    display: Sequence[Content] = ()


class ChapterScreen(Part):
    units: tuple[str, ...] = ("phase", "sample", "epoch")  # What it offers to step by.
    offers_log_scale = True
    tab = ViewChoice("tab", "")  # The chosen one of `tabs`; the first if there is no such tab.
    _chosen_kind = CHOSEN_KIND
    _layer = ViewChoice("layer", 0, bounds=(0, MOST_LAYERS), whole=True)

    def __init__(self, name: str, context: PageContext, tools: PointTools) -> None:
        super().__init__(context)
        self.name, self.tools = name, tools
        self.kinds = {kind: kind(context, tools) for kind in KINDS.values()}
        self._hover: float | None = None

    @property
    def kind(self) -> DataKind:
        """The kind of data on show, which draws the main picture and edits the data."""
        return self.kinds[kind_of(self.session.frame())]

    # Controls, drawn again only after a command

    def controls(self, frame: Frame) -> Toolbar:
        """The few that stand beside the transport, and any `Extra` ones."""
        return [controls.descent_mode(frame), controls.slider(frame, "training.rate")]

    def settings(self, frame: Frame) -> Settings:
        return Settings()

    def toolbar(self, frame: Frame) -> Content:
        return [
            (each.control if self.context.names_parts else None)
            if isinstance(each, Extra)
            else each
            for each in self.controls(frame)
        ]

    def more(self, frame: Frame) -> Content:
        """The same groups in the same order, in every chapter."""
        own = self.settings(frame)

        def extras(*, of_model: bool) -> Content:
            found = (each for each in self.controls(frame) if isinstance(each, Extra))
            waiting = [each.control for each in found if each.control and each.of_model == of_model]
            return tag("div.extras", waiting) if waiting and not self.context.names_parts else None

        display = [
            figure_setting(list(self.figures(frame)), self.open_tab(frame)),
            axis_choice(frame),
            controls.box(frame, "view.digits"),
            controls.switch(frame, "view.log_scale") if self.offers_log_scale else None,
            controls.switch(frame, "view.show_test") if frame.data.held_out.any() else None,
        ]
        groups = {
            "This chapter": [extras(of_model=False), *own.chapter],
            "Model": [extras(of_model=True), *own.model],
            "Training": [_rule_choice(frame), *own.training, _way_to_code(frame)],
            "Display": [*display, *self.kind.settings(frame), *own.display],
        }
        return [controls.group(title, *fields) for title, fields in groups.items() if any(fields)]

    def main_head(self, frame: Frame) -> Content:
        data = controls.button(
            "Data", command("open", name="data"), symbol="data", data_part="data"
        )
        return [
            tag("div.row", self.kind.toolbar(frame), data_part="tools"),
            tag("div.row.end", controls.undo_buttons(frame), _other_kind(frame), data),
        ]

    def side_head(self, frame: Frame) -> Content:
        figures, chosen = list(self.figures(frame)), self.open_tab(frame)
        tabs = {name: name for name in self.tabs(frame) if name not in figures}
        begun = self.session.run.has_history or frame.part or frame.playing or chosen in figures
        return [
            controls.segments("tab", "View", tabs, chosen, command("tab")),
            figure_menu(figures, chosen) if begun and figures else None,
        ]

    def curve_head(self, frame: Frame) -> Content:
        """Small controls at the right of the curve's title."""
        return None

    # Views, drawn for every frame

    def picture(self, plot: str, frame: Frame, look: Look) -> Picture:
        return {"main": self.main, "side": self.side, "curve": self.curve}[plot](frame, look)

    def main(self, frame: Frame, look: Look) -> Picture:
        return self.kinds[kind_of(frame)].picture(frame, look)

    def tabs(self, frame: Frame) -> dict[str, Draw]:
        """The views that share the middle card, by the name on their tab."""
        return {"Network": diagram, "Weights": self.weights} | self.figures(frame)

    def figures(self, frame: Frame) -> dict[str, Draw]:
        """Those of `tabs` that stay off the opening screen, and out of the row: under More."""
        has_neurons = frame.chapter.shares_points and frame.problem.objective.has_points
        return {"Activation": self.activation} if has_neurons else {}

    def side(self, frame: Frame, look: Look) -> Picture:
        if frame.problem.rule.update:  # The deltas that these views draw would be our rule's.
            frame = replace(frame, trace=None)
        return self.tabs(frame)[self.open_tab(frame)](frame, look)

    def weights(self, frame: Frame, look: Look) -> Picture:
        return weights_sheet(frame, look, self._layer)

    def activation(self, frame: Frame, look: Look) -> Picture:
        return activation_graph(frame, look, self._layer)

    def curve(self, frame: Frame, look: Look) -> Picture:
        return learning_curve(frame, look, self._hover)

    def heading(self, frame: Frame) -> tuple[str, str]:
        """The title over the working, and a note beside it."""
        step = "Before the change" if is_outdated(frame) else "This step"
        return step if frame.trace else "The rule", what_was_presented(frame)

    def working(self, frame: Frame) -> Markup:
        frame = as_trained(frame)
        return neuron_working(frame) if adds_up(frame.state) else solved_working(frame)

    def sentence(self, frame: Frame) -> str:
        return sentences.sentence(frame)

    def totals(self, frame: Frame) -> list[tuple[str, str]]:
        return sentences.totals(frame)

    def open_tab(self, frame: Frame) -> str:
        tabs = self.tabs(frame)
        wanted = self.tab, kind_of(frame).usual_tab, *tabs
        return next(name for name in wanted if name in tabs)

    def shows(self, view: Draw) -> bool:
        """Whether the open tab is this one."""
        frame = self.session.frame()
        return self.tabs(frame)[self.open_tab(frame)] == view

    # Input

    def refresh(self) -> None:
        """Called after every command while this chapter is open, to act on what has changed."""

    def is_at_rest(self) -> bool:
        """Whether Play should pause, because more steps would change nothing."""
        return False

    def point_at(self, plot: str, pointer: Pointer) -> None:
        plots = {
            "main": self.point_at_main,
            "side": self.point_at_side,
            "curve": self.point_at_curve,
        }
        if plot in plots:
            plots[plot](pointer)

    def point_at_main(self, pointer: Pointer) -> None:
        self.kind.use(pointer)

    def point_at_side(self, pointer: Pointer) -> None:
        """A click on a weight in the diagram goes to the box in which it is typed."""
        if pointer.action != "click" or not self.shows(diagram):
            return
        state, look = self.session.state, pointer.look
        layout = layout_of(state.problem.network, look.size, look.zoom)
        if link := link_at(replace(pointer, reach=_LABEL_REACH * look.zoom), state, layout):
            self.tab, self._layer = "Weights", link.layer
            self.context.tell_page("type-weight", index=link.index(layout.network))

    def point_at_curve(self, pointer: Pointer) -> None:
        x, _ = pointer.place
        self._hover = x if pointer.action == "hover" else None
        if pointer.action in {"hover", "leave"}:
            return
        curve = curve_of(self.session.frame(), self.session.timeline)
        tick, sample = curve.tick_at(x), curve.states[curve.nearest(x)].progress.tick
        spacing = curve.states[-1].progress.tick / len(curve.states)
        if spacing * (1 + len(self.session.state.weights) / 100) > _QUICK_REPLAY:
            self.session.scrub(sample, exactly=False)
        else:
            self.session.scrub(tick)

    @obeys("tab")
    def do_tab(self, value: str) -> None:
        self.tab = value

    @obeys("pick_kind")
    def do_pick_kind(self, name: str) -> None:
        self._chosen_kind = name if name in KINDS else ""

    @obeys("show_layer")
    def do_show_layer(self, layer: int) -> None:
        self._layer = layer

    @obeys("choose_layer")
    def do_choose_layer(self, value: str) -> None:
        self._layer = int(value)

    @obeys("set_weight")
    def do_set_weight(self, index: int, value: str, negated: bool = False) -> None:
        """A threshold is typed `negated`, since it is kept as a bias."""
        state = self.session.state
        if index < len(state.weights):
            weights = state.weights.copy()
            typed = _WEIGHT.parse("A threshold" if negated else "A weight", value)
            weights[index] = 0.0 - typed if negated else typed
            self.session.edit(state.edited(weights=weights), "typed weight")


def _other_kind(frame: Frame) -> Content:
    """Where the data suits several kinds, a button that goes on to the next."""
    kinds = kinds_for(frame.data)
    if len(kinds) == 1:
        return None
    name = list(kinds)[(list(kinds.values()).index(kind_of(frame)) + 1) % len(kinds)]
    label, do = kinds[name].label, command("pick_kind", name=name)
    hint = f"Show these points as a {label.lower()}"
    return controls.button(label, do, hint=hint, data_part="tools")


def _way_to_code(frame: Frame) -> Markup | None:
    return controls.code_button("Write your own code") if frame.chapter.exercises else None


def _rule_choice(frame: Frame) -> Markup | None:
    """Only where the chapter teaches several rules that go step by step."""
    rules = frame.chapter.stepping_rules
    return controls.menu(frame, "training.rule", rules) if len(rules) > 1 else None
