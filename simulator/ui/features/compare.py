"""Compare: pin a run and change one thing, or race settings from one start."""

from dataclasses import replace

from simulator.core.errors import InputError
from simulator.session.comparison.actions import (
    clear_compared,
    pin_run,
    remove_compared_run,
    start_race,
)
from simulator.session.comparison.compared import MOST_COMPARED, PINNED, ComparedRun
from simulator.session.comparison.labels import named
from simulator.session.comparison.races import races
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.commands import obeys
from simulator.ui.controls import button
from simulator.ui.drawing.palette import COMPARED
from simulator.ui.drawing.picture import Key
from simulator.ui.drawing.svg import swatch
from simulator.ui.feature import Feature
from simulator.ui.html import Content, command, tag
from simulator.ui.icons import icon
from simulator.ui.views.axis_choice import axis_choice


class Compare(Feature):
    name, title, place = "compare", "Compare", "curve"

    def action(self, frame: Frame) -> Content:
        do = command("open", name=self.name)
        return button("Compare", do, symbol="race", style="small", data_part="compare")

    def dialog(self, frame: Frame) -> Content:
        starts = [
            button(race.title, command("start_race", name=name), style="small", hint=race.lesson)
            if race.is_minor
            else _option("race", race.title, race.lesson, command("start_race", name=name))
            for name, race in races(frame.chapter, frame.state).items()
        ]
        keep = f"Keep it on the plots and go back to its start. The last {MOST_COMPARED} stay."
        pin = _option("pin", "Pin this run", keep, command("pin_run"))
        repeat = "Many runs at once: over seeds or values of a setting, or as an outcome map."
        trials = _option("chart", "Trials", repeat, command("open", name="trials"))
        return tag(
            "div.compare",
            controls.group(
                "Change one thing",
                pin,
                None if self.context.names_parts or frame.problem.train.paged else trials,
            ),
            controls.group(
                "Race from the same start", starts or tag("p.note", "No race suits this run.")
            ),
            controls.group("On the plots", axis_choice(frame), _shown_compared(frame)),
        )

    def shown(self, frame: Frame) -> Frame:
        return (
            replace(frame, compared=named(frame.timeline, frame.compared))
            if frame.compared
            else frame
        )

    @obeys("pin_run")
    def do_pin_run(self) -> None:
        self.context.dialog = ""
        if not self.session.timeline.tick:
            raise InputError("There is no run to pin yet. Press Play or Step first.")
        pin_run(self.session, PINNED)

    @obeys("start_race")
    def do_start_race(self, name: str) -> None:
        race = races(self.session.chapter, self.session.state).get(name)
        self.context.dialog = ""
        if not race:
            raise InputError("That race does not suit this run.")
        start_race(self.session, race.own, race.others)

    @obeys("remove_compared_run")
    def do_remove_compared_run(self, index: int) -> None:
        remove_compared_run(self.session, index)

    @obeys("clear_compared")
    def do_clear_compared(self) -> None:
        clear_compared(self.session)
        self.context.dialog = ""


def _option(symbol: str, title: str, note: str, do: str) -> Content:
    words = tag("b", title), tag("span.note", note)
    return tag("button.option", icon(symbol), words, type="button", data_do=do)


def _remove(index: int, compared_run: ComparedRun) -> Content:
    do = command("remove_compared_run", index=index)
    return button(f"Remove {compared_run.label}", do, symbol="close", style="small bare quiet")


def _shown_compared(frame: Frame) -> Content:
    if not frame.compared:
        return None
    keys = (
        tag(
            "div.row",
            swatch(Key("", colour)),
            tag("span", compared_run.label),
            _remove(index, compared_run),
        )
        for index, (compared_run, colour) in enumerate(zip(frame.compared, COMPARED, strict=False))
    )
    return [
        tag("div.compared", keys),
        button("Clear the other runs", command("clear_compared"), symbol="erase"),
    ]
