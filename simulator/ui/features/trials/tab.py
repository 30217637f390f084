"""What the tabs of the Trials dialog share. Each is the dialog of a feature of its own."""

from collections.abc import Iterator, Mapping
from time import perf_counter

from markupsafe import Markup

from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.ui.controls import button, dropdown, field, segments, text_box
from simulator.ui.feature import Feature, PageContext
from simulator.ui.html import command, tag

CHANGED = "The experiment has changed since."
_TABS = {"trials": "Repeat", "outcome_map": "Outcome map", "crowd": "Crowd"}


class TrialsTab(Feature):
    work_a_turn = 0.1  # Seconds. Nothing is animated, so most of the time can go to training.

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._job: Job | None = None

    @property
    def running(self) -> bool:
        return self._job is not None and self.session.job is self._job

    def begin(self, label: str, work: Iterator[float]) -> None:
        self._job = Job(label, self._in_stretches(work))
        self.session.set_job(self._job)

    def tabs(self, frame: Frame) -> Markup:
        absent = None if has_crowd(frame) or self.name == "crowd" else "crowd"
        offered = {name: label for name, label in _TABS.items() if name != absent}
        row = segments("trials-tab", "Trials", offered, self.name, command("trials_tab"))
        return tag("div.data-tabs", row)

    def progress(self, label: str, do: str, words: str) -> Markup:
        """The button that begins the work or stops it, and how far it has got."""
        job, running = self._job, self.running
        go = button(
            "Stop" if running else label, command("pause" if running else do), style="primary"
        )
        bar = (
            tag("progress", value=f"{job.done:.3f}", aria_label=job.label)
            if job and running
            else None
        )
        said = tag("p", words.strip(), aria_live="off" if running else "polite")
        return tag("div.row.trials-progress", go, said, bar)

    def _in_stretches(self, work: Iterator[float]) -> Iterator[float]:
        due, furthest = perf_counter(), 0.0
        for done in work:
            furthest = max(furthest, done)  # A part that cannot tell how far it is says 0.
            if perf_counter() >= due:
                yield furthest
                due = perf_counter() + self.work_a_turn


def is_tab(name: str) -> bool:
    return name in _TABS


def has_crowd(frame: Frame) -> bool:
    """On a classic surface all runs are alike, and a filter's own curve is already an average."""
    return frame.chapter.shares_points and frame.problem.objective.has_points


def box(key: str, label: str, value: str, do: str, hint: str = "", name: str = "") -> Markup:
    return field(f"trials.{key}", label, text_box(name or label, value, do), hint)


def menu(label: str, options: Mapping[str, str], chosen: str, do: str) -> Markup:
    return field(f"trials.{label.lower()}", label, dropdown(label, options, chosen, do))
