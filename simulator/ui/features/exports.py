"""Tables, pictures and code to hand in. Their buttons are in the Share dialog."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.exports.script import numpy_script
from simulator.exports.sheets import curves_csv, first_listed, points_csv, steps_csv
from simulator.session.frame import Frame
from simulator.session.session import Job
from simulator.tables.writing import to_csv
from simulator.ui.controls import button
from simulator.ui.drawing.figure import figure
from simulator.ui.drawing.picture import Line, Look, Picture
from simulator.ui.feature import Feature
from simulator.ui.html import Content, command, tag
from simulator.ui.views.data_parts import (
    picture_buttons,
    section,
)

_PLOTS = {"main": "Plane", "side": "Side view", "curve": "Curve", "dialog": "Chart"}
_REPORT_WIDTH, _CHART = 480, (600, 280)


class Exports(Feature):
    def do_save_points(self) -> None:
        self._save("points.csv", points_csv(self.session.data))

    def do_save_curves(self) -> None:
        frame = self.session.frame()
        rivals = [(rival.label, rival.timeline) for rival in frame.rivals]
        self._save("curves.csv", curves_csv([("this run", frame.timeline), *rivals]))

    def do_save_lines(self, plot: str) -> None:
        picture = self.desk.pictures[plot]
        rows = (
            (name, x, y)
            for name, line in _named_lines(picture)
            for x, y in zip(line.x, line.y, strict=True)
        )
        header = ["line", *(picture.axes or ("x", "y"))]
        self._save(f"{_file_stem(plot, picture)}.csv", to_csv(header, rows))

    def do_save_steps(self) -> None:
        timeline = self.session.timeline
        if timeline.tick == timeline.first_tick:
            raise InputError("There are no steps to list yet. Press Step or Play first.")

        def replay() -> Iterator[float]:
            self._save("steps.csv", (yield from steps_csv(timeline)))

        self.session.pause()
        self.session.job = Job("Listing the steps", replay())

    def do_save_script(self) -> None:
        self._save("network.py", numpy_script(self.session.state))

    def do_save_picture(self, plot: str, kind: str) -> None:
        """The page makes the PNG, from the SVG."""
        width, height = self.desk.looks[plot].size
        fitted = _REPORT_WIDTH, round(_REPORT_WIDTH * height / width)
        look = Look(fitted if plot in {"main", "side"} else _CHART)
        picture = self.desk.redraw(plot, look)
        drawing = figure(picture, look, _title(plot, picture))
        self._save(f"{_file_stem(plot, picture)}.{kind}", drawing)

    def _save(self, name: str, text: str) -> None:
        self.desk.tell_page("download", name=name, text=text)


def export_buttons(frame: Frame, drawn: dict[str, Picture]) -> Markup:
    shown = dict(drawn)
    if shown["side"].title == shown["curve"].title:
        shown["side"] = replace(shown["side"], title=f"{shown['side'].title}, upper chart")
    pictures = (
        _export(_title(plot, picture), "", picture_buttons(plot, _title(plot, picture)))
        for plot, picture in shown.items()
        if picture.marks
    )
    tables = [
        _export("Points", "", _download("points", "CSV", "points")),
        _export("Learning curves", "", _download("curves", "CSV", "learning curves")),
        *(
            _lines_export(plot, picture)
            for plot, picture in shown.items()
            if _has_own_lines(frame, plot, picture)
        ),
        _export("Steps", _steps_listed(frame), _download("steps", "CSV", "steps")),
        _export("Network", "a NumPy script", _download("script", "Python", "network")),
    ]
    return tag("div.exports", section("Pictures", pictures), section("Numbers", tables))


def _title(plot: str, picture: Picture) -> str:
    return picture.title or _PLOTS[plot]


def _file_stem(plot: str, picture: Picture) -> str:
    return "-".join(re.findall(r"\w+", _title(plot, picture).lower())[:6])


def _steps_listed(frame: Frame) -> str:
    timeline, first = frame.timeline, first_listed(frame.timeline)
    return (
        "a row for each" if first == timeline.first_tick else f"the last {timeline.tick - first:,}"
    )


def _has_own_lines(frame: Frame, plot: str, picture: Picture) -> bool:
    """Whether a chart has lines other than those that "Learning curves" holds."""
    usual = picture.title == "Learning curve" and frame.view.chapter != "filter"
    return plot != "main" and not usual and bool(picture.axes and _named_lines(picture))


def _named_lines(picture: Picture) -> list[tuple[str, Line]]:
    """The lines that the legend names: by their colour, and among those by their dashes."""
    named = []
    for line in (mark for mark in picture.marks if isinstance(mark, Line)):
        keys = [key for key in picture.legend if key.colour == line.colour]
        exact = [key for key in keys if key.mark == ("dashed" if line.dashed else "line")]
        named += [(key.text, line) for key in (exact or keys)[:1]]
    return named


def _export(name: str, note: str, buttons: Content) -> Markup:
    return tag("div.row.export", tag("p", name, " ", tag("span.note", note)), buttons)


def _download(what: str, kind: str, subject: str, **arguments: str) -> Markup:
    label = f"Save the {subject} as {kind}"
    return button(kind, command(f"save_{what}", **arguments), symbol="download", aria_label=label)


def _lines_export(plot: str, picture: Picture) -> Markup:
    title = _title(plot, picture)
    return _export(title, "its lines", _download("lines", "CSV", f"lines of {title}", plot=plot))
