"""Tables, pictures and code to hand in. Their buttons are in the Share dialog."""

import re
from collections.abc import Iterable, Iterator

from markupsafe import Markup

from simulator.core.data.dataset import MOST_ROWS
from simulator.core.errors import InputError
from simulator.core.filter.signals import Signals, Sound
from simulator.core.learning.timeline import Timeline
from simulator.core.work import Work
from simulator.exports.script import numpy_script
from simulator.exports.sheets import curves_csv, first_listed, points_csv, steps_csv
from simulator.exports.sound import sound_curves_csv
from simulator.session.comparison.labels import named, run_name
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.tables.writing import to_csv
from simulator.ui.chapters.filter.run import FilterRun
from simulator.ui.commands import obeys
from simulator.ui.controls import button
from simulator.ui.drawing.figure import drawing_figure
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import Feature, PageContext
from simulator.ui.html import Content, command, tag
from simulator.ui.views.data_parts import export_row, picture_buttons, section

_PLOTS = {"main": "Plane", "side": "Side view", "curve": "Curve", "dialog": "Chart"}
_REPORT_WIDTH, _CHART = 480, (600, 280)


class Exports(Feature):
    @obeys("save_points")
    def do_save_points(self) -> None:
        if isinstance(self.session.data, Sound):
            self.context.obey({"do": "save_samples"})
        else:
            self.session.begin_aside(Job.export("Listing the points", self._saving_points()))

    def _saving_points(self) -> Iterator[float]:
        self._save("points.csv", (yield from points_csv(self.session.data)))

    @obeys("save_curves")
    def do_save_curves(self) -> None:
        frame = self.session.frame()
        own = run_name(frame.timeline, frame.compared, whole=True)
        compared = [
            (r.label, r.timeline) for r in named(frame.timeline, frame.compared, whole=True)
        ]
        write = _filter_curves_csv if isinstance(frame.data, Signals) else curves_csv
        write = sound_curves_csv if isinstance(frame.data, Sound) else write
        self._save("curves.csv", write([(own, frame.timeline), *compared]))

    @obeys("save_lines")
    def do_save_lines(self, plot: str) -> None:
        picture = self.context.redraw(plot, self.context.looks[plot])
        self._save(f"{_file_stem(plot, picture)}.csv", _series_csv(picture))

    @obeys("save_steps")
    def do_save_steps(self) -> None:
        timeline = self.session.timeline
        if timeline.tick == timeline.first_tick:
            raise InputError("There are no steps to list yet. Press Step or Play first.")

        def replay() -> Iterator[float]:
            self._save("steps.csv", (yield from steps_csv(timeline)))

        self.session.begin(Job.export("Listing the steps", replay()))

    @obeys("save_script")
    def do_save_script(self) -> None:
        self._save("network.py", numpy_script(self.session.state))

    @obeys("save_picture")
    def do_save_picture(self, plot: str, kind: str) -> None:
        """The page makes the PNG, from the SVG."""

        def saving() -> Iterator[float]:
            stem, drawing = yield from report_figure(self.context, plot)
            self._save(f"{stem}.{kind}", drawing)

        self.session.begin_aside(Job.export("Drawing the picture", saving()))

    def _save(self, name: str, text: str) -> None:
        self.context.tell_page("download", name=name, text=text)


def report_figure(context: PageContext, plot: str, after_title: str = "") -> Work[tuple[str, str]]:
    """A name for its file, and a plot as SVG on white."""
    width, height = context.looks[plot].size
    fitted = _REPORT_WIDTH, round(_REPORT_WIDTH * height / width)
    look = Look(fitted if plot in {"main", "side"} or width == height else _CHART)
    picture = context.redraw(plot, look)
    drawing = yield from drawing_figure(picture, look, _title(plot, picture) + after_title)
    return _file_stem(plot, picture), drawing


def plot_titles(drawn: dict[str, Picture]) -> dict[str, str]:
    titles = {plot: _title(plot, picture) for plot, picture in drawn.items()}
    if titles["side"] == titles["curve"]:
        titles["side"] += ", upper chart"
    return titles


def export_buttons(frame: Frame, drawn: dict[str, Picture], under_pictures: Content) -> Markup:
    titles = plot_titles(drawn)
    pictures = (
        export_row(title, "", picture_buttons(plot, title))
        for plot, title in titles.items()
        if drawn[plot].marks
    )
    tables = [
        *_data_exports(frame),
        export_row("Learning curves", "", _download("curves", "CSV", "learning curves")),
        *(_lines_export(plot, title) for plot, title in titles.items() if drawn[plot].series),
        export_row("Steps", _steps_listed(frame), _download("steps", "CSV", "steps")),
        export_row("Network", "a NumPy script", _download("script", "Python", "network")),
    ]
    left = tag("div", section("Pictures", pictures), under_pictures)
    return tag("div.exports", left, section("Numbers", tables))


def _data_exports(frame: Frame) -> list[Markup]:
    if not isinstance(frame.data, Sound):
        return [export_row("Points", "", _download("points", "CSV", "points"))]
    samples = export_row("Samples", "x, d and e", _download("samples", "CSV", "samples"))
    sound = export_row("Cleaned sound", "", _download("sound", "WAV", "cleaned sound"))
    return [sound, samples] if len(frame.data) <= MOST_ROWS else [sound]


def _title(plot: str, picture: Picture) -> str:
    return picture.title or _PLOTS[plot]


def _file_stem(plot: str, picture: Picture) -> str:
    return "-".join(re.findall(r"\w+", _title(plot, picture).lower())[:6])


def _steps_listed(frame: Frame) -> str:
    timeline, first = frame.timeline, first_listed(frame.timeline)
    return (
        "a row for each" if first == timeline.first_tick else f"the last {timeline.tick - first:,}"
    )


def _series_csv(picture: Picture) -> str:
    stepped = all(series.steps is not None for series in picture.series)
    rows = (
        (series.name, *values)
        for series in picture.series
        for values in zip(series.x, series.y, *[series.steps] * stepped, strict=True)
    )
    return to_csv(
        ["line", *(picture.series_axes or picture.axes or ("x", "y")), *["step"] * stepped], rows
    )


def _filter_curves_csv(runs: Iterable[tuple[str, Timeline]]) -> str:
    """A filter's curve is e² at each sample, averaged over many signals: not one run's loss."""
    rows = []
    for name, timeline in runs:
        run = FilterRun(timeline)
        cost, mean_square, least = (
            run.positions("cost"),
            run.ensemble.mean_square,
            run.wiener_minimum,
        )
        samples = range(run.samples_in(timeline.furthest))
        rows += [(name, n + 1, int(cost[n]), mean_square[n], least[n]) for n in samples]
    return to_csv(["run", "steps", "multiplications", "mean_e2", "wiener_minimum"], rows)


def _download(what: str, kind: str, subject: str, **arguments: str) -> Markup:
    label = f"Save the {subject} as {kind}"
    return button(kind, command(f"save_{what}", **arguments), symbol="download", aria_label=label)


def _lines_export(plot: str, title: str) -> Markup:
    return export_row(title, "its lines", _download("lines", "CSV", f"lines of {title}", plot=plot))
