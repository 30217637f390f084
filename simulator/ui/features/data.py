"""The Data dialog: data sets by thumbnail, and their settings."""

from dataclasses import replace
from functools import cache

from markupsafe import Markup

from simulator.core.presets import PRESETS, Recipe
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.drawing.palette import THEMES
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.drawing.svg import svg
from simulator.ui.feature import Feature
from simulator.ui.html import Content, command, tag
from simulator.ui.views.plane import points


class DataDialog(Feature):
    name, title = "data", "Data"

    def dialog(self, frame: Frame) -> Content:
        chosen = frame.recipe.preset if frame.recipe else None
        thumbnails = (
            tag(
                "button.thumbnail",
                _thumbnail(name),
                tag("span", preset.label),
                type="button",
                aria_pressed=str(name == chosen).lower(),
                data_do=command("preset", name=name),
            )
            for name, preset in PRESETS.items()
        )
        clear = controls.button("Clear all points", command("clear_points"), symbol="erase")
        return [tag("div.thumbnails", thumbnails), tag("div.fields", _settings(frame), clear)]

    def do_preset(self, name: str) -> None:
        self.session.set({"data.preset": name})
        self.desk.dialog = ""

    def do_clear_points(self) -> None:
        data = self.session.data
        self.session.edit_points(data.without(list(range(len(data)))), "clear")
        self.desk.dialog = ""


def _settings(frame: Frame) -> Content:
    if not frame.recipe or not PRESETS[frame.recipe.preset].resizable:
        return None
    return [
        controls.box(frame, "data.size"),
        controls.slider(frame, "data.noise"),
        controls.slider(frame, "data.test_share"),
        controls.box(frame, "data.seed"),
        controls.box(frame, "data.gap") if frame.recipe.preset == "double-moon" else None,
    ]


@cache
def _thumbnail(name: str) -> Markup:
    recipe = Recipe.of(name)
    data = replace(recipe, size=min(recipe.size, 110), test_share=0).make()
    size = 13 if len(data) <= 4 else 4.5
    dots = replace(points(data, THEMES["light"], size=size), edge=0)
    return svg(Picture(data.extent, [dots]), Look((72, 72)), aria_hidden="true")
