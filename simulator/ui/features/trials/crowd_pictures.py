"""A crowd's boundaries on the plane, the band of its curves, and its table."""

import math

import numpy as np

from simulator.core.analysis.trials import band
from simulator.core.arrays import Array
from simulator.core.data.dataset import Dataset
from simulator.session.trials.crowd import SIZE, Crowd
from simulator.tables.writing import to_csv
from simulator.ui.drawing.palette import ACCENT, COMPARED, faded
from simulator.ui.drawing.picture import Area, Key, Line, Look, Picture, Segments
from simulator.ui.features.trials.charts import LOG_SCALE, range_of
from simulator.ui.numbers import number, percent
from simulator.ui.views.plane import axis_names, point_keys, points

_SCORES = ("train_loss", "test_loss", "train_accuracy", "test_accuracy")


def crowd_plane(data: Dataset, look: Look) -> Picture:
    """The points alone."""
    keys = list(point_keys(data, look.theme, show_test=False))
    return Picture(data.extent, [points(data, look.theme)], keys, "A crowd", axis_names(data))


def crowd_boundaries(crowd: Crowd, moment: int, look: Look) -> Picture:
    data, ink = crowd.problem.data, look.theme.ink
    picture = crowd_plane(data, look)
    picture.title = f"A crowd of {SIZE} runs at epoch {number(crowd.moments[moment].epoch)}"
    ends = np.concatenate(crowd.boundaries(moment))
    picture.marks.append(Segments(ends, int(faded(ink, 0.2)), 1.2))
    what = "boundary" if data.classes else "fit"
    picture.legend.append(Key(f"one run's {what}", int(faded(ink, 0.5))))
    return picture


def crowd_curves(crowd: Crowd, moment: int, look: Look) -> Picture:
    """Runs that have diverged are left out."""
    epochs, counts = [each.epoch for each in crowd.moments], crowd.problem.rule.corrects_mistakes
    scores = _scores(crowd)[_sound(crowd, -1)]
    curves = 100 * (1 - scores[..., 2:]) if counts else scores[..., :2]
    heights = band(curves) if len(curves) else np.full((3, len(epochs), 2), np.nan)
    bottom, top, log = range_of(heights[np.isfinite(heights)])
    name, last = (
        "wrong (%)" if counts else "loss",
        epochs[-1] if crowd.complete else crowd.trials.epochs,
    )
    extent = 0, last or 1, bottom if log else max(bottom, -0.03 * top), top
    picture = Picture(extent, title="The crowd's curves", axes=("epoch", name), log_y=log)
    for column, (rows, colour) in enumerate((("training", look.theme.ink), ("test", COMPARED[0]))):
        low, median, high = heights[:, :, column]
        if np.isfinite(median).all():
            area = Area([*epochs, *epochs[::-1]], [*low, *high[::-1]], int(faded(colour, 0.2)))
            picture.marks += [area, Line(epochs, median, colour, dashed=bool(column))]
            picture.legend.append(Key(f"{rows} median", colour, "dashed" if column else "line"))
    picture.legend.append(Key("middle 80% of runs", int(faded(look.theme.ink, 0.25)), "area"))
    if crowd.has_boundaries:
        picture.marks.append(Line([epochs[moment]] * 2, extent[2:], ACCENT, 1.5))
        picture.legend.append(Key("on the plane", ACCENT))
    picture.legend += [LOG_SCALE] * log
    return picture


def crowd_words(crowd: Crowd, moment: int) -> str:
    sound = _sound(crowd, moment)
    scores = crowd.moments[moment].scores[sound]
    lost = f" {SIZE - len(scores)} diverged." * (len(scores) < SIZE)
    if not len(scores):
        return f"All {SIZE} runs diverged."
    if not crowd.problem.data.classes:
        least, most = (number(end) for end in (scores[:, 0].min(), scores[:, 0].max()))
        return f"The training loss is from {least} to {most}.{lost}"
    right, worst = int((scores[:, 2] == 1).sum()), percent(float(scores[:, 2].min()))
    words = f"{right} of {SIZE} get every training point right."
    return words + f" The worst gets {worst} right." * (right < len(scores)) + lost


def crowd_csv(crowd: Crowd) -> str:
    """A row for each run at each moment."""
    scores, runs, openings = _scores(crowd), np.arange(SIZE), crowd.trials.openings
    known = np.asarray(np.isfinite(scores).any(axis=(0, 1)))
    known[:2] &= not crowd.problem.rule.corrects_mistakes  # It lowers no loss.
    data_seeds = openings.data_seeds(runs)
    seeds = zip(
        openings.weight_seeds(runs).tolist(),
        [None] * SIZE if data_seeds is None else data_seeds.tolist(),
        strict=True,
    )
    rows = (
        [run, *both, moment.epoch, *(float(f"{x:.7g}") if math.isfinite(x) else None for x in row)]
        for run, (both, own) in enumerate(zip(seeds, scores[..., known].tolist(), strict=True), 1)
        for moment, row in zip(crowd.moments, own, strict=True)
    )
    names = [name for name, has in zip(_SCORES, known, strict=True) if has]
    return to_csv(["run", "weight_seed", "data_seed", "epoch", *names], rows)


def _scores(crowd: Crowd) -> Array:
    """As [run, moment, score]."""
    return np.stack([moment.scores for moment in crowd.moments], axis=1).astype(float)


def _sound(crowd: Crowd, moment: int) -> Array:
    sound: Array = np.isfinite(crowd.moments[moment].scores[:, 0])
    return sound
