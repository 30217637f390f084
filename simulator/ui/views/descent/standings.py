"""How a race of optimisers stands: as a table, and in a sentence."""

from collections.abc import Callable

from simulator.core.analysis.standings import FINISH, arrivals, has_bottom
from simulator.core.optimisers import OPTIMISERS
from simulator.core.state import Progress, State
from simulator.core.timeline import Timeline
from simulator.session.frame import Frame
from simulator.ui.controls import field, segments
from simulator.ui.drawing.palette import RIVALS
from simulator.ui.drawing.picture import Key, Look, Picture
from simulator.ui.drawing.svg import swatch
from simulator.ui.html import Content, command, table, tag
from simulator.ui.numbers import counted, number
from simulator.ui.views.descent.pieces import loss_name, message

_NO_FINISH = "This surface has no bottom, so there is no finish to reach."
_FINISH = (
    f"A run finishes once it is {100 * FINISH:g}% of the way down to the lowest point that any has "
    "found; a dash means not yet. Cost is a rough count of multiplications up to the finish."
)


def standings(frame: Frame, look: Look) -> Picture:
    if not frame.rivals:
        return message("Race", "Press Race to compare the optimisers from this start.")
    rows = (
        [[swatch(Key("", colour)), label], _height(now), *_effort(finish)]
        for (label, now, finish), colour in zip(
            _racers(frame), (look.theme.ink, *RIVALS), strict=False
        )
    )
    along = {"epochs": "By steps", "cost": "By cost"}
    axis = segments("race-axis", "Curve", along, frame.view.axis, command("set", key="view.axis"))
    body = (
        table("standings", ["", loss_name(frame.problem), "steps to finish", "cost"], rows),
        tag("p.note", _FINISH if has_bottom(frame.problem) else _NO_FINISH),
        field("view.axis", "Learning curve", axis, element="div"),
    )
    return Picture(title="Race", overlay=tag("div.sheet", body, tabindex=0))


def verdict(frame: Frame) -> str:
    """For a race that has stopped."""
    finishes = [(label, finish.progress) for label, _, finish in _racers(frame) if finish]
    if not finishes:
        why = "No run has gone downhill." if has_bottom(frame.problem) else _NO_FINISH
        onward = "Play goes on; " * (frame.status == "stopped")
        return f"{why} {onward}Back retraces the race."

    def best(measure: Callable[[Progress], float]) -> str:
        least = min(measure(progress) for _, progress in finishes)
        return ", ".join(label for label, progress in finishes if measure(progress) == least)

    quickest, cheapest = best(lambda done: done.steps), best(lambda done: done.cost)
    steps = counted(min(progress.steps for _, progress in finishes), "step")
    if quickest == cheapest:
        return f"First to finish, in {steps} and at the least cost: {quickest}."
    return f"First to finish, in {steps}: {quickest}. Least cost: {cheapest}."


def _racers(frame: Frame) -> list[tuple[str, State, State | None]]:
    """Each one's name, where it is, and where it finished."""
    timelines = [frame.timeline, *(rival.timeline for rival in frame.rivals)]
    own = OPTIMISERS[frame.problem.training.optimiser].label
    labels = [own, *(rival.label for rival in frame.rivals)]
    finishes = arrivals([_so_far(timeline) for timeline in timelines])
    return list(zip(labels, (timeline.state for timeline in timelines), finishes, strict=True))


def _so_far(timeline: Timeline) -> list[State]:
    return [*(s for s in timeline.samples if s.progress.tick < timeline.tick), timeline.state]


def _height(state: State) -> str:
    if state.progress.status == "diverged":
        return "diverged"
    return number(state.train.loss, 4) if state.train else "–"


def _effort(finish: State | None) -> list[Content]:
    return [f"{finish.progress.steps:,}", f"{finish.progress.cost:,.0f}"] if finish else ["–", "–"]
