"""The Outcome map tab: what it is over, its progress, and opening one of its runs."""

from collections.abc import Iterator
from dataclasses import replace

from markupsafe import Markup

from simulator.core.analysis.outcome_map import UNFINISHED, Axis, OutcomeMap
from simulator.core.analysis.stability import edge_of_stability
from simulator.core.declaration import quote
from simulator.core.errors import InputError
from simulator.core.model.state import State
from simulator.core.runs.grouping import stacks
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.session.trials.mapping import (
    checked_axis,
    declaration_of,
    is_current,
    mappable,
    open_run,
    start_for,
)
from simulator.session.trials.plan import PLAN, usual_epochs, value_text
from simulator.session.undo import OUTCOME_MAP
from simulator.ui.choice import ViewChoice
from simulator.ui.commands import obeys
from simulator.ui.controls import button
from simulator.ui.drawing.axes import round_up
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import PageContext
from simulator.ui.features.trials.map_picture import (
    axis_name,
    colourings,
    describe,
    is_bowl,
    map_csv,
    map_picture,
    values_text,
)
from simulator.ui.features.trials.tab import CHANGED, TrialsTab, box, menu
from simulator.ui.features.trials.terms import terms_of
from simulator.ui.html import Content, command, tag
from simulator.ui.pointer import Pointer
from simulator.ui.views.data_parts import picture_buttons

_SIDES = ("Across", "Up")
_RANGES = {"momentum": (0.0, 0.96), "l2": (0.0, 0.2), "l1": (0.0, 0.1), "conditioning": (1.0, 33.0)}
_WEIGHTS = (-4.0, 4.0, -4.0, 4.0)
_STEPS_ON_A_SURFACE, _EPOCHS_OF_POINTS = 400, 30


class MapDialog(TrialsTab):
    name, title = "outcome_map", "Outcome map"
    # Each axis as "what low high", as far as it has been chosen. A dash leaves an end to us.
    _across, _up = ViewChoice("across", ""), ViewChoice("up", "")
    _epochs = ViewChoice[int | None]("epochs", None, bounds=PLAN["epochs"].bounds, whole=True)
    _colouring = ViewChoice("colouring", "")

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._drawn: tuple[object, Picture] = None, Picture()
        self._pointed = ""

    @property
    def _map(self) -> OutcomeMap | None:
        return self.session.workspace.outcome_map

    def dialog(self, frame: Frame) -> Content:
        try:
            planned = self._planned()
        except InputError as error:
            return self.tabs(frame), tag("p", str(error)), self._results()
        return self.tabs(frame), self._fields(planned), self._progress(planned), self._results()

    def dialog_picture(self, frame: Frame, look: Look) -> Picture | None:
        try:
            drawn = self._map or self._checked()
        except InputError:
            return None
        key = drawn, drawn.done, self._showing(drawn), look.theme
        if key != self._drawn[0]:
            self._drawn = key, map_picture(drawn, self._showing(drawn), look)
        return self._drawn[1]

    def point_at(self, pointer: Pointer) -> None:
        drawn = self._map
        if not drawn or not drawn.patches:
            return
        self._pointed = describe(drawn, *pointer.place) if pointer.action == "hover" else ""
        if pointer.action == "click" and (run := drawn.run_at(*pointer.place)) is not None:
            open_run(self.session, drawn, run)
            self.context.dialog = ""
            self.context.notice = f"This is the run with {values_text(drawn, run)}. Press Play."

    @obeys("plan_map")
    def do_plan_map(self, key: str, value: str, side: int = 0) -> None:
        if key == "epochs":
            self._epochs = PLAN[key].parse(self._epochs_label(), value)
            return
        over = self._over()
        texts = [self._typed(place, of) for place, of in enumerate(over)]
        if key == "of":
            if value not in map(str, mappable(self.session)):  # The menu was out of date.
                raise InputError("That does not apply to this experiment.")
            if value == texts[1 - side][0]:
                texts.reverse()
            elif value != texts[side][0]:
                texts[side] = [value, "-", "-"]
        elif key in {"low", "high"}:
            name = axis_name(self.session.state.problem, over[side])
            end = (
                value_text(declaration_of(over[side]).parse(name, value)) if value.strip() else "-"
            )
            texts[side][1 + (key == "high")] = end
        else:
            raise InputError(f"A map has no {quote(key)}.")
        self._across, self._up = map(" ".join, texts)

    @obeys("run_map")
    def do_run_map(self) -> None:
        planned, drawn = self._checked(), self._map
        if not (drawn and self._goes_on(planned)):
            if drawn and drawn.patches:
                self.session.history.remember("the new map", {OUTCOME_MAP})
            drawn = self.session.workspace.outcome_map = planned
        self.begin("Drawing the map", drawn.work())

    @obeys("colour_map")
    def do_colour_map(self, value: str) -> None:
        self._colouring = value

    @obeys("download_map")
    def do_download_map(self) -> None:
        def listing(drawn: OutcomeMap) -> Iterator[float]:
            parts = []
            for part in map_csv(drawn):
                parts.append(part)
                yield 0.0
            self.context.tell_page("download", name="outcome-map.csv", text="".join(parts))

        if self._map and self._map.patches:
            self.session.set_job(Job.export("Listing the runs", listing(self._map)))

    def _over(self) -> list[int | str]:
        """The two things chosen, or else two that suit the experiment."""
        problem, offered = self.session.state.problem, mappable(self.session)
        if len(offered) < 2:
            raise InputError("A map needs two things to vary, and this experiment has fewer.")
        weights = [of for of in offered if isinstance(of, int) and not problem.network.is_bias[of]]
        rates = [of for of in ("rate", "momentum") if of in offered]
        by_rates = problem.model.hidden or is_bowl(problem)
        usual = [*(rates if by_rates else []), *weights, *offered]
        named, over = {str(of): of for of in offered}, []
        for text in (self._across, self._up):
            wanted = [named[word] for word in text.split()[:1] if word in named]
            over.append(next(of for of in (*wanted, *usual) if of not in over))
        return over

    def _typed(self, side: int, of: int | str) -> list[str]:
        words = (self._across, self._up)[side].split()
        return words if len(words) == 3 and words[0] == str(of) else [str(of), "-", "-"]

    def _planned(self) -> OutcomeMap:
        over = self._over()
        start, axes = start_for(self.session, over), []
        for side, usual in enumerate(self._usual_axes(start, over)):
            _, *ends = self._typed(side, usual.of)
            low, high = (
                end if text == "-" else declaration_of(usual.of).parse("A map's range", text)
                for text, end in zip(ends, (usual.low, usual.high), strict=True)
            )
            axes.append(Axis(usual.of, low, high))
        return OutcomeMap(self.session.view.chapter, start, (axes[0], axes[1]), self._limit(start))

    def _checked(self) -> OutcomeMap:
        planned = self._planned()
        start = planned.start
        across, up = (checked_axis(a, axis_name(start.problem, a.of), start) for a in planned.axes)
        return replace(planned, axes=(across, up))

    def _usual_axes(self, start: State, over: list[int | str]) -> list[Axis]:
        axes, drawn = [_usual_axis(start, of) for of in over], self._map
        # Opening a run changes the rate, which must not move the next map.
        if drawn and "rate" in over and is_current(drawn, self.session):
            was = {axis.of: axis for axis in drawn.axes}
            if set(was) == set(over):
                return [
                    was[of] if of == "rate" else axis for of, axis in zip(over, axes, strict=True)
                ]
        if edge := edge_of_stability(start, (axes[0], axes[1])):
            side = over.index("rate")
            reach = (1.2 if edge.is_exact else 4) * edge.points[:, side].max()
            axes[side] = Axis("rate", 0.0, min(_round(reach), 1000))
        return axes

    def _limit(self, start: State) -> int:
        problem = start.problem
        if not self.session.chapter.shares_points:  # A run is one pass over the signal.
            return 1
        usual = _STEPS_ON_A_SURFACE if problem.steps_per_epoch == 1 else _EPOCHS_OF_POINTS
        wanted = self._epochs or (usual if problem.rule.descends else usual_epochs(start))
        return min(wanted, problem.training.stop_epochs or wanted)

    def _goes_on(self, planned: OutcomeMap) -> bool:
        """Whether the map on show is this one, stopped part of the way."""
        drawn = self._map
        if not drawn or not 0 < drawn.done < drawn.total:
            return False
        alike = (drawn.axes, drawn.epochs) == (planned.axes, planned.epochs)
        return alike and is_current(drawn, self.session)

    def _epochs_label(self) -> str:
        terms = terms_of(self.session.view.chapter, [self.session.state.problem])
        return PLAN["epochs"].label.replace("Epoch", terms.unit.title())

    def _fields(self, planned: OutcomeMap) -> Iterator[Markup]:
        problem = planned.start.problem
        options = {
            str(of): axis_name(problem, of) + " at the start" * isinstance(of, int)
            for of in mappable(self.session)
        }
        for side, (label, axis) in enumerate(zip(_SIDES, planned.axes, strict=True)):
            what = menu(label, options, str(axis.of), command("plan_map", key="of", side=side))
            ends = (
                box(
                    "end",
                    word,
                    value_text(end),
                    command("plan_map", key=key, side=side),
                    name=f"{label}, {word}",
                )
                for key, word, end in (("low", "from", axis.low), ("high", "to", axis.high))
            )
            yield tag("div.fields.map-axis", what, ends)
        if self.session.chapter.shares_points:
            do, hint = command("plan_map", key="epochs"), PLAN["epochs"].help
            yield box("epochs", self._epochs_label(), str(planned.epochs), do, hint)

    def _progress(self, planned: OutcomeMap) -> Markup:
        drawn, words = self._map, "Each point of the map will be a whole run, from the start."
        if drawn:
            words = f"{drawn.done:,} of {drawn.total:,} runs done."
            words = f"Stopped: {words}" if drawn.done < drawn.total and not self.running else words
            words += "" if self.running or is_current(drawn, self.session) else f" {CHANGED}"
        if not stacks(planned.start.problem) and (self.running or not drawn):
            words += " These runs go one at a time, so the map comes slowly."
        return self.progress("Go on" if self._goes_on(planned) else "Draw map", "run_map", words)

    def _results(self) -> Content:
        drawn = self._map
        if not drawn or not drawn.patches:
            return None
        options = colourings(drawn.start.problem, [axis.of for axis in drawn.axes])
        show = menu("Colour by", options, self._showing(drawn), command("colour_map"))
        do, label = command("download_map"), "Save the runs as CSV"
        save = button("CSV", do, symbol="download", aria_label=label, disabled=self.running)
        note = _finishing(drawn)
        if unfinished := sum(int((each.ending == UNFINISHED).sum()) for each in drawn.patches):
            note += f" “{self._epochs_label()}” cut {unfinished:,} short."
        return [
            tag("div.fields.trials-head", show),
            tag("p.note", note),
            tag("p.map-pointed", self._pointed or "Click a point of the map to open its run."),
            tag("div.row.trials-saves", picture_buttons("dialog", "the map"), save),
        ]

    def _showing(self, drawn: OutcomeMap) -> str:
        options = colourings(drawn.start.problem, [axis.of for axis in drawn.axes])
        return self._colouring if self._colouring in options else next(iter(options))


def _usual_axis(start: State, of: int | str) -> Axis:
    problem = start.problem
    if isinstance(of, int):
        own, extent = problem.objective.own_weights or (), problem.objective.extent or _WEIGHTS
        first = 2 * own.index(of) if of in own else 0
        return Axis(of, float(extent[first]), float(extent[first + 1]))
    return Axis(of, *_RANGES.get(of, (0.0, min(_round(10 * problem.training.rate), 1000))))


def _round(value: float) -> float:
    return float(f"{round_up(value, (1, 1.2, 1.6, 2, 2.4, 3.2, 4, 5, 6.4, 8, 10)):.3g}")


def _finishing(drawn: OutcomeMap) -> str:
    problem, training = drawn.start.problem, drawn.start.problem.training
    if problem.rule.solves:
        return "Least squares finishes in one step, wherever it starts."
    how = "its weights come to rest" if problem.rule.descends else "it makes no more mistakes"
    has_stop = training.stop_error is not None or training.stop_wrong is not None
    words = f"A run finishes when {how}{', or it meets your stop rule' * has_stop}."
    if any(axis.of == "momentum" for axis in drawn.axes):
        words += f" These runs use the optimiser {problem.optimiser.label}."
    return words
