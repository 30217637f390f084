"""A run as the frames of an animation. web/page/animation.js makes the GIF of them."""

from collections.abc import Iterator
from importlib.resources import files

import numpy as np

from simulator.core.work import within
from simulator.session.session import Session
from simulator.ui.feature import PageContext
from simulator.ui.features.exports import report_figure
from simulator.ui.screen import Screen

MOST_FRAMES = 60
_SECONDS, _LONGEST_FRAME, _HELD = 8, 0.6, 2  # For the whole run, for one frame, and for the last.
_REPLAYED = 3000  # Steps. A longer run is shown at its checkpoints, and so is not trained again.


def animating(context: PageContext, plot: str) -> Iterator[float]:
    """From the start of the run to the present, on a copy, so that the work stays as it is."""
    workspace = context.session.workspace.copy()
    workspace.lesson = None  # Its goals would be judged on moments that are past.
    twin = Screen(Session(workspace)).context
    twin.notation = context.notation
    twin.looks.update(context.looks)
    run = twin.session.run
    first, last = run.timeline.first_tick, run.timeline.tick
    ticks = np.linspace(first, last, min(last - first + 1, MOST_FRAMES)).round().astype(int)
    frames: dict[int, str] = {}
    for index, tick in enumerate(ticks.tolist()):
        share = index / len(ticks), (index + 1) / len(ticks)
        exactly = last - first <= _REPLAYED or tick == last
        yield from within(run.scrub(tick, exactly=exactly), *share)
        after_title = f" · step {run.state.progress.steps:,}"
        stem, frames[run.timeline.tick] = yield from within(
            report_figure(twin, plot, after_title), share[1], share[1]
        )
        yield share[1]
    each = min(_SECONDS / len(frames), _LONGEST_FRAME)
    context.notice = "Making the GIF…"
    context.tell_page(
        "animation",
        name=f"{stem}.gif",
        frames=list(frames.values()),
        seconds=[each] * (len(frames) - 1) + [_HELD],
        # It goes with the frames, so that a Panel server needs no folder of scripts.
        encoder=files(__package__).joinpath("modern-gif/index.js").read_text(encoding="utf-8"),
    )
