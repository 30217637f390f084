"""The optimisers side by side, and the surface along one optimiser's next step."""

from functools import lru_cache

import numpy as np

from simulator.core.analysis.outlook import Outlook, outlook
from simulator.core.analysis.standings import FINISH, arrivals
from simulator.core.optimisers import OPTIMISERS
from simulator.core.state import State
from simulator.core.timeline import Timeline
from simulator.session.frame import Frame
from simulator.ui.controls import field, segments
from simulator.ui.drawing.palette import ACCENT, RIVALS, Theme
from simulator.ui.drawing.picture import Dots, Key, Line, Look, Picture
from simulator.ui.drawing.svg import swatch
from simulator.ui.html import Content, command, table, tag
from simulator.ui.numbers import number
from simulator.ui.views.descent.surface import MODEL, message


def standings(frame: Frame, look: Look) -> Picture:
    if not frame.rivals:
        return message("Race", "Press Race to run all four optimisers from this start.")
    timelines = [frame.timeline, *(rival.timeline for rival in frame.rivals)]
    own = OPTIMISERS[frame.problem.training.optimiser].label
    labels = [own, *(rival.label for rival in frame.rivals)]
    finishes = arrivals([_so_far(timeline) for timeline in timelines])
    rows = (
        [[swatch(Key("", colour)), label], _height(timeline.state), *_effort(finish)]
        for label, colour, timeline, finish in zip(
            labels, (look.theme.ink, *RIVALS), timelines, finishes, strict=False
        )
    )
    note = (
        f"Steps and cost are what a run needed to make {100 * FINISH:g}% of the deepest fall that "
        "any has made; a dash means that it has not. Cost is a rough count of multiplications."
    )
    along = {"epochs": "By steps", "cost": "By cost"}
    axis = segments("race-axis", "Curve", along, frame.view.axis, command("set", key="view.axis"))
    body = (
        table("standings", ["", "loss now", "steps", "cost"], rows),
        tag("p.note", note),
        field("view.axis", "Learning curve", axis, element="div"),
    )
    return Picture(title="Race", overlay=tag("div.sheet", body, tabindex=0))


def profile(frame: Frame, look: Look) -> Picture:
    """A cut through the surface along the next step, beside what the optimiser expects there."""
    title = "Along the next step"
    if not len(frame.problem.train):
        return message(title, "Add some points to see their error surface.")
    if frame.veiled:
        return message(title, "This is hidden while you predict the update.")
    if frame.rushing:
        return message(title, "Pause to see the surface along the next step.")
    ahead = outlook(frame.state)
    if not ahead.is_quick:
        return message(title, "This table is too large to look ahead at each step.")
    if not ahead.step or ahead.is_level:
        return message(title, "There is no step to take from here. Press Reset, or move the start.")
    return _profile(ahead, title, look.theme)


@lru_cache(maxsize=2)
def _profile(ahead: Outlook, title: str, theme: Theme) -> Picture:
    assert ahead.step
    shares = np.linspace(-0.5, 1.5, 41)
    true, expected = ahead.along(ahead.step.change, shares)
    step = slice(10, 31)  # From 0 to 1.
    low = min(true.min(), expected[step].min())
    high = max(true[step].max(), expected[step].max())
    room = high - low or 1.0
    model = "quadratic model" if ahead.model is not None else "slope alone"
    return Picture(
        (-0.5, 1.5, low - 0.12 * room, high + 0.35 * room),
        [
            Line(shares, expected, MODEL, dashed=True),
            Line(shares, true, theme.ink),
            Dots([0, 1], true[[10, 30]], [ACCENT, MODEL], 11, edge=theme.paper),
        ],
        [
            Key("true error", theme.ink),
            Key(model, MODEL, "dashed"),
            Key("now", ACCENT, "circle"),
            Key("lands here", MODEL, "circle"),
        ],
        title,
        ("share of the next step Δw", "error E"),
    )


def _so_far(timeline: Timeline) -> list[State]:
    return [*(s for s in timeline.samples if s.progress.tick < timeline.tick), timeline.state]


def _height(state: State) -> str:
    if state.progress.status == "diverged":
        return "diverged"
    return number(state.train.loss, 4) if state.train else "–"


def _effort(finish: State | None) -> list[Content]:
    return [f"{finish.progress.steps:,}", f"{finish.progress.cost:,.0f}"] if finish else ["–", "–"]
