"""Pieces that the tabs of the Data dialog, and the Share dialog, have in common."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from simulator.core.data import Dataset
from simulator.scenario.sections import setting_named
from simulator.ui import controls
from simulator.ui.drawing.palette import Theme
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.drawing.svg import svg
from simulator.ui.html import command, tag
from simulator.ui.numbers import percent
from simulator.ui.views.plane import points

_TABS = {"data": "Data sets", "import": "Your table", "points": "Points"}
_GOLDEN = 0.6180339887  # Its multiples pick rows evenly, whatever pattern their order has.


def data_tabs(chosen: str) -> Markup:
    """Each tab is the dialog of a feature of its own."""
    tabs = controls.segments("data-tab", "Data", _TABS, chosen, command("data_tab"))
    return tag("div.data-tabs", tabs)


def scatter(data: Dataset, side: int, dot: float, most: int, theme: Theme) -> Markup:
    """A small square plot of at most about `most` of the points."""
    rows = np.arange(len(data))
    shown = data.without(rows[rows * _GOLDEN % 1 * len(data) > most])
    dots = replace(points(shown, theme, size=dot), edge=0)
    return svg(Picture(data.extent, [dots]), Look((side, side)), aria_hidden="true")


def dropdown(label: str, options: Mapping[str, str], chosen: str, **attributes: Any) -> Markup:
    items = (
        tag("option", text, value=value, selected=value == chosen)
        for value, text in options.items()
    )
    return tag("select", items, aria_label=label, **attributes)


def file_button(label: str) -> Markup:
    """web/page/files.js reads whichever file is chosen."""
    return tag("label.button.file", tag("input.unseen", type="file", data_open_file=True), label)


def share_box(share: float, do: str) -> Markup:
    setting = setting_named("data.test_share")
    stops = sorted({*setting.stops, share})
    menu = dropdown(
        setting.label,
        {f"{s:g}": percent(s).replace(".0", "") for s in stops},
        f"{share:g}",
        data_send=do,
    )
    return controls.field("data.test_share", setting.label, menu, setting.help)


def picture_buttons(plot: str, title: str) -> list[Markup]:
    return [
        controls.button(
            kind.upper(),
            command("save_picture", plot=plot, kind=kind),
            symbol="download",
            aria_label=f"Save {title} as {kind.upper()}",
        )
        for kind in ("png", "svg")
    ]
