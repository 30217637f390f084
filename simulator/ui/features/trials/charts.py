"""The results of repeated trials: a summary, and a histogram, columns of dots or a band."""

import math

import numpy as np
from markupsafe import Markup

from simulator.core.analysis.trials import Statistics
from simulator.core.arrays import Array, Vector
from simulator.core.streams import Stream
from simulator.scenario.sections import setting_named
from simulator.session.trials.plan import value_text
from simulator.session.trials.running import Trials
from simulator.ui.drawing.axes import round_up
from simulator.ui.drawing.palette import ACCENT, CLASSES, CLEAR, COMPARED, NEGATIVE, faded
from simulator.ui.drawing.picture import Area, Dots, Key, Label, Line, Look, Picture, Segments
from simulator.ui.features.trials.terms import Terms, terms_of
from simulator.ui.html import join, table, tag
from simulator.ui.numbers import counted, number, percent

CURVES = {"train_curve": "train_loss", "test_curve": "test_loss"}
LOG_SCALE = Key("log scale", CLEAR)  # Nobody asked for it, so it is named.
_COLOURS = (*CLASSES, NEGATIVE, COMPARED[1])
_BARS, _MOST_DOTS = 30, 400


def offered(trials: Trials) -> dict[str, str]:
    """What can be shown, with the most telling first."""
    terms = _terms(trials)
    names, measures = terms.names, [name for name in trials.measures if name in terms.names]
    if "train_loss" in measures:
        measures.sort(key=lambda name: name in {"updates", "epochs"})
    has_curves = any(len(run.outcome.curve) for run in trials.runs)
    curves = {
        name: f"{names[loss]} by {terms.unit}".capitalize()
        for name, loss in CURVES.items()
        if has_curves and loss in measures
    }
    return curves | {name: names[name][0].upper() + names[name][1:] for name in measures}


def summary(trials: Trials, shown: str) -> Markup:
    """With nothing to show, as when every run diverged, it still says how they ended."""
    terms = _terms(trials)
    measure = CURVES.get(shown, shown) or next(iter(terms.names))
    bounded = measure == "updates" and "bound" in trials.measures
    header = [
        setting_named(trials.plan.key).label if trials.plan.key else "",
        *("Runs", "Mean ± s.e.", "Median", "Least", "Most"),
        *(("Median (R/γ)²", "Within it") if bounded else ()),
        "How they ended",
    ]
    rows = []
    for group in range(len(trials.values)):
        endings = trials.endings(group)
        row = [_name(trials, group), f"{endings.total():,}"]
        row += _figures(trials.statistics(measure, group), measure, terms.scale(measure))
        if bounded:
            bound = trials.statistics("bound", group)
            row.append(_text(bound.median, "bound") if bound else "–")
            row.append(f"{trials.within_bound(group):,} of {bound.count:,}" if bound else "–")
        ended = (f"{endings[how]:,} {text}" for how, text in terms.endings.items() if endings[how])
        cells = zip(header, [*row, ", ".join(ended)], strict=True)
        # A phone has no room for columns, so there each cell shows its own heading.
        rows.append([tag("span", text, data_heading=heading or None) for heading, text in cells])
    longest = counted(_longest(trials), terms.unit)
    note = f"Each run's {terms.names[measure]} at its end, after {longest} at most; "
    note += "s.e. is the standard error of the mean."
    if bounded:
        note += " (R/γ)² is the theorem's bound, and each run is held to its own."
    sheet = tag(
        "div.trials-sheet",
        table("trials", header, rows),
        tabindex=0,
        role="group",
        aria_label="Summary",
    )
    return join(sheet, tag("p.note", note))


def chart(trials: Trials, shown: str, look: Look) -> Picture:
    picture = _bands(trials, shown) if shown in CURVES else _spread(trials, shown, look)
    picture.title = f"{offered(trials)[shown]}, in {counted(len(trials.runs), 'run')}"
    return picture


def _spread(trials: Trials, shown: str, look: Look) -> Picture:
    columns = [trials.column(shown, group) for group in range(len(trials.values))]
    terms = _terms(trials)
    scale = 100 if shown.endswith("accuracy") else terms.scale(shown)
    columns = [scale * values[np.isfinite(values)] for values in columns]
    name = terms.names[shown] + " (%)" * (scale == 100)
    if len(columns) > 1:
        return _dots(trials, columns, name)
    return _histogram(columns[0], name, look)


def _histogram(values: Vector, name: str, look: Look) -> Picture:
    """A long tail would squash the rest into one bar, so the last bar gathers it."""
    least, bulk, most = np.quantile(values, (0, 0.97, 1)).tolist()
    top = bulk if most - least > 2 * (bulk - least) > 0 else most
    whole = bool((values == values.round()).all())
    width = max(round_up(max(top - least, 1e-3 * abs(top)) / _BARS), whole)
    first = math.floor(least / width)
    bars = math.floor(top / width) - first + 1
    places = np.minimum(np.floor(values / width) - first, bars).astype(np.intp)
    counts, start = np.bincount(places), first * width
    left = start - 0.5 * whole  # A bar stands over the whole numbers that it counts.
    right, height = (
        left + len(counts) * width,
        round_up(1.15 * counts.max(), (1, 1.5, 2, 3, 4, 5, 6, 8, 10)),
    )
    room = width * max(12 - len(counts), 1)
    before = min(room / 2, max(left, 0) + 0.2 * width) if least >= 0 else room / 2
    picture = Picture(
        (left - before, right + room - before, 0, height), axes=(name, "runs"), whole=(whole, True)
    )
    picture.legend.append(Key("runs", _COLOURS[0], "area"))
    for place in np.flatnonzero(counts):
        a, b = left + width * (place + np.array([0.04, 0.96]))
        colour = look.theme.muted if place == bars else _COLOURS[0]
        picture.marks.append(Area([a, a, b, b], [0, counts[place], counts[place], 0], colour))
    if len(counts) > bars:
        tail = f"{number(start + bars * width)} and above"
        picture.legend.append(Key(tail, look.theme.muted, "area"))
    mean = float(values.mean())
    picture.marks.append(Segments(np.array([[mean, 0, mean, 0.97 * height]]), ACCENT, 2))
    picture.legend.append(Key(f"mean {number(mean, 1 if abs(mean) >= 10 else 3)}", ACCENT))
    return picture


def _dots(trials: Trials, columns: list[Vector], name: str) -> Picture:
    """A column for each value. The frame spans no whole number, so that it has no x ticks."""
    bottom, top, log = range_of(np.concatenate(columns))
    axes = setting_named(trials.plan.key).label, name
    picture = Picture((0.1, 0.9, bottom, top), axes=axes, log_y=log, whole=(True, False))
    width = 0.8 / len(columns)
    for group, values in enumerate(columns):
        x, some = 0.1 + (group + 0.5) * width, values[:_MOST_DOTS]
        picture.marks.append(Label(x, bottom, _name(trials, group), "below"))
        if len(values):
            spread = Stream(group, "jitter").uniform(len(some), -0.25 * width, 0.25 * width)
            colour = faded(_COLOURS[0], 0.35 if len(some) > 50 else 0.7)
            ends = np.array([[x - 0.36 * width, values.mean(), x + 0.36 * width, values.mean()]])
            picture.marks += [Dots(x + spread, some, colour, 6), Segments(ends, ACCENT, 2.5)]
        if below := np.count_nonzero(values < bottom):  # A log scale has no room for 0.
            picture.marks.append(Label(x, bottom, f"{below:,} below", "chip above"))
    cut = f" (the first {_MOST_DOTS} of each)" * (len(columns[0]) > _MOST_DOTS)
    picture.legend = [Key("a run" + cut, _COLOURS[0], "circle"), Key("mean", ACCENT)]
    picture.legend += [LOG_SCALE] * log
    return picture


def _bands(trials: Trials, shown: str) -> Picture:
    terms, column = _terms(trials), 1 + list(CURVES).index(shown)
    found = {group: trials.band(group) for group in range(len(trials.values))}
    bands = {
        group: (band[0, :, 0], terms.scale(CURVES[shown]) * band[:, :, column])
        for group, band in found.items()
        if band is not None and np.isfinite(band[:, :, column]).all()
    }
    bottom, top, log = range_of(np.array([heights for _, heights in bands.values()]))
    axes = terms.unit, f"{terms.names[CURVES[shown]]} (median)"
    picture = Picture((0, _longest(trials), bottom, top), axes=axes, log_y=log)
    for group, (epochs, (low, median, high)) in bands.items():
        x, colour = epochs * terms.in_epoch(trials.problems[group]), _COLOURS[group]
        area = Area([*x, *x[::-1]], [*low, *high[::-1]], int(faded(colour, 0.2)))
        picture.marks += [area, Line(x, median, colour, dashed=group % 2 == 1)]
        key, value = trials.plan.key, _name(trials, group).lower()
        name = f"{setting_named(key).label}: {value}" if key else "median"
        picture.legend.append(Key(name, colour, "dashed" if group % 2 else "line"))
    if trials.plan.runs > 1:
        picture.legend.append(Key("middle 80% of runs", int(faded(_COLOURS[0], 0.3)), "area"))
    picture.legend += [LOG_SCALE] * log
    return picture


def _terms(trials: Trials) -> Terms:
    return terms_of(trials.chapter, trials.problems)


def _longest(trials: Trials) -> int:
    """The most that a run may last, in the chapter's unit."""
    return trials.epochs * max(map(_terms(trials).in_epoch, trials.problems))


def range_of(values: Array) -> tuple[float, float, bool]:
    """Bottom, top, and whether the values span enough to need a log scale."""
    if not values.size:
        return 0, 1, False
    least, most = float(values.min()), float(values.max())
    smallest = max(float(values[values > 0].min(initial=np.inf)), 1e-12 * most)
    if least >= 0 and most > 50 * smallest:
        low, high = math.floor(math.log10(smallest)), math.ceil(math.log10(most))
        return 10.0**low, 10.0**high, True
    margin = 0.06 * ((most - least) or abs(most) or 1)
    return least - margin, most + margin, False


def _name(trials: Trials, group: int) -> str:
    if not trials.plan.key:
        return "All runs"
    value = trials.values[group]
    return setting_named(trials.plan.key).choices.get(value) or value_text(value)


def _figures(found: Statistics | None, measure: str, scale: float) -> list[str]:
    if not found:
        return ["–"] * 4
    mean = (scale * value for value in (found.mean, found.standard_error) if value is not None)
    spread = (_text(scale * value, measure) for value in (found.median, found.least, found.most))
    return [" ± ".join(_text(value, measure, fixed=True) for value in mean), *spread]


def _text(value: float, measure: str, *, fixed: bool = False) -> str:
    if measure.endswith("accuracy"):
        return percent(value)
    if 1000 <= value < 1e6:
        return f"{value:,.0f}"
    return number(value, 4 if measure.endswith("loss") else 1, fixed=fixed)
