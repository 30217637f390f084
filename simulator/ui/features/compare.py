"""Compare: pin a run and change one thing, or race settings from one start."""

from dataclasses import replace

from simulator.core.errors import InputError
from simulator.session.frame import Frame
from simulator.session.labels import named
from simulator.session.races import races
from simulator.session.rivals import MOST_RIVALS, PINNED, Rival
from simulator.ui import controls
from simulator.ui.commands import obeys
from simulator.ui.controls import button
from simulator.ui.drawing.palette import RIVALS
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
            _option("race", race.title, race.lesson, command("start_race", name=name))
            for name, race in races(frame.chapter, frame.state).items()
        ]
        keep = f"Keep it on the plots and go back to its start. The last {MOST_RIVALS} stay."
        pin = _option("pin", "Pin this run", keep, command("pin_run"))
        return tag(
            "div.compare",
            controls.group("Change one thing", pin),
            controls.group(
                "Race from the same start", starts or tag("p.note", "No race suits this run.")
            ),
            controls.group("On the plots", axis_choice(frame), _shown_rivals(frame)),
        )

    def shown(self, frame: Frame) -> Frame:
        return replace(frame, rivals=named(frame.timeline, frame.rivals)) if frame.rivals else frame

    @obeys("pin_run")
    def do_pin_run(self) -> None:
        self.desk.dialog = ""
        if not self.session.timeline.tick:
            raise InputError("There is no run to pin yet. Press Play or Step first.")
        self.session.pin(PINNED)

    @obeys("start_race")
    def do_start_race(self, name: str) -> None:
        race = races(self.session.chapter, self.session.state).get(name)
        self.desk.dialog = ""
        if not race:
            raise InputError("That race does not suit this run.")
        self.session.race(race.own, race.others)

    @obeys("remove_rival")
    def do_remove_rival(self, index: int) -> None:
        self.session.remove_rival(index)

    @obeys("clear_rivals")
    def do_clear_rivals(self) -> None:
        self.session.clear_rivals()
        self.desk.dialog = ""


def _option(symbol: str, title: str, note: str, do: str) -> Content:
    words = tag("b", title), tag("span.note", note)
    return tag("button.option", icon(symbol), words, type="button", data_do=do)


def _remove(index: int, rival: Rival) -> Content:
    do = command("remove_rival", index=index)
    return button(f"Remove {rival.label}", do, symbol="close", style="small bare quiet")


def _shown_rivals(frame: Frame) -> Content:
    if not frame.rivals:
        return None
    keys = (
        tag("div.row", swatch(Key("", colour)), tag("span", rival.label), _remove(index, rival))
        for index, (rival, colour) in enumerate(zip(frame.rivals, RIVALS, strict=False))
    )
    return [
        tag("div.rivals", keys),
        button("Clear the other runs", command("clear_rivals"), symbol="erase"),
    ]
