"""The filter chapter: LMS on a tapped delay line, for one pass over a signal."""

import numpy as np
from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.core.filter.signals import MOST_CHANGES, signal_has_ended
from simulator.session.filtering import follow_settings, is_plain_lms
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.chapters.filter import charts, working
from simulator.ui.chapters.filter.run import FilterRun
from simulator.ui.chapters.filter.signals import signals
from simulator.ui.chapters.screen import ChapterScreen, Draw, Settings, Toolbar
from simulator.ui.commands import obeys
from simulator.ui.controls import button
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.html import Content, command, tag
from simulator.ui.numbers import number
from simulator.ui.pointer import Pointer

_ONE_SYSTEM = "Take away the changes of system. If one has been passed, the run starts again"


class FilterChapter(ChapterScreen):
    units = ("phase", "sample")
    offers_log_scale = False  # Its curve always has one.

    @property
    def _run(self) -> FilterRun:
        return FilterRun(self.session.timeline)

    def controls(self, frame: Frame) -> Toolbar:
        return [
            controls.slider(frame, "training.rate"),
            controls.slider(frame, "filter.colour"),
        ]

    def settings(self, frame: Frame) -> Settings:
        made_of = [
            controls.box(frame, "filter.samples"),
            controls.box(frame, "filter.seed"),
            controls.slider(frame, "filter.noise"),
            controls.box(frame, "filter.changes"),
        ]
        return Settings(made_of, [controls.box(frame, "filter.taps")])

    def main_head(self, frame: Frame) -> Content:
        restore = command("set", key="filter.changes", value="")
        return [
            controls.choices(frame, "filter.task"),
            tag(
                "div.row.end",
                button("Keep one system", restore, style="quiet", hint=_ONE_SYSTEM)
                if frame.value("filter.changes")
                else None,
                button(
                    "Change the system",
                    command("change_system"),
                    hint="From this sample on, another unknown system makes d",
                ),
                data_part="filter.changes",
            ),
            tag("div.row", controls.undo_buttons(frame)),
        ]

    def main(self, frame: Frame, look: Look) -> Picture:
        return signals(frame, look)

    def tabs(self, frame: Frame) -> dict[str, Draw]:
        return {"Taps": charts.taps, "Eigenvalues": charts.eigenvalues}

    def curve(self, frame: Frame, look: Look) -> Picture:
        return charts.averaged_curve(frame, look, self._hover)

    def working(self, frame: Frame) -> Markup:
        return working.working(frame)

    def sentence(self, frame: Frame) -> str:
        return working.sentence(frame)

    def totals(self, frame: Frame) -> list[tuple[str, str]]:
        run = FilterRun(frame.timeline)
        return [
            ("sample", f"{run.done:,} of {run.settings.samples:,}"),
            ("mean e²", number(run.ensemble.mean_square[max(run.done - 1, 0)], 4, fixed=True)),
            ("Wiener minimum", number(run.settings.wiener[1][run.system], 4, fixed=True)),
        ]

    def refresh(self) -> None:
        if not is_plain_lms(self.session.state.problem):
            self.context.notice = "This chapter runs plain LMS, so only the rate was kept."
        follow_settings(self.session)

    def point_at_main(self, pointer: Pointer) -> None:
        """The signals come from their settings, so there is nothing to point at."""

    def point_at_curve(self, pointer: Pointer) -> None:
        x, _ = pointer.place
        self._hover = x if pointer.action == "hover" else None
        if pointer.action not in {"hover", "leave"}:
            places = self._run.positions(self.session.view.axis)
            furthest = self.session.timeline.furthest.progress.tick
            self.session.scrub(min(int(np.searchsorted(places, x, side="right")), furthest))

    @obeys("play", instead=True)
    def do_play(self) -> None:
        if signal_has_ended(self.session.state):
            self.session.reset()
        self.session.play()

    @obeys("step", instead=True)
    def do_step(self) -> None:
        self._refuse_at_the_end()
        self.session.step()

    @obeys("change_system")
    def do_change_system(self) -> None:
        self._refuse_at_the_end()
        run = self._run
        earlier = [change for change in run.settings.changes if change < run.done]
        if len(earlier) == MOST_CHANGES:
            raise InputError(f"The system can change at most {MOST_CHANGES} times in a run.")
        self.session.set({"filter.changes": (*earlier, run.done)})

    def _refuse_at_the_end(self) -> None:
        if signal_has_ended(self.session.state):
            raise InputError("The signal has ended. Press Reset, or go back along the curve.")
