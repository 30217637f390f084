"""Hands the page snapshots of the work, for a reload or a crash, and opens links."""

from time import monotonic

from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.core.state import State
from simulator.scenario.document import Scenario, parse_scenario, scenario_text
from simulator.scenario.links import read_link
from simulator.session.frame import Frame
from simulator.ui.feature import Desk, Feature

_SMALL = 3000  # Numbers. So few are written at once; for more, the page waits for a lull.
_MODEST = 30_000  # Each chapter's line repeats the points, and storage holds about 5 MB.
_BUSY_SECONDS, _BUSY_SECONDS_IF_LARGE = 3, 30  # Between snapshots while training runs.


class Keeper(Feature):
    """The other half is web/page/storage.js."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._kept: Scenario | None = None  # None until a page asks for snapshots.
        self._others: dict[State, str] = {}
        self._due = 0.0

    def regions(self, frame: Frame) -> dict[str, Markup]:
        busy = self.session.playing or self.session.job
        if not self._kept or self.session.lesson or (busy and monotonic() < self._due):
            return {}
        scenario = self.session.workspace.scenario_to_keep()
        if scenario != self._kept:
            if busy or _size(scenario) <= _SMALL:
                self.do_snapshot()
            else:
                self.desk.tell_page("unsaved")
        elif not busy:
            self._wait(scenario)
        return {}

    def do_resume(self, text: str | None = None) -> None:
        """Go on from a snapshot, if there is one, and take more from here on."""
        try:
            if text:
                first, *others = map(parse_scenario, text.split("\n"))
                self.session.load(first, "bringing back your work")
                for other in others:
                    self.session.workspace.adopt(other)
        except InputError as error:
            raise InputError(f"Your earlier work could not be brought back. {error}") from None
        finally:
            self._kept = self.session.workspace.scenario_to_keep()
            self._wait(self._kept)

    def do_open_link(self, text: str) -> None:
        self.session.load(read_link(text), "opening the link")
        self.desk.dialog = ""
        self.desk.tell_page("link-opened")
        self.do_snapshot()

    def do_snapshot(self) -> None:
        """A line for the open chapter, then one for each other's run, unless it is large."""
        if self.session.lesson:  # It must not overwrite the student's own work.
            return
        self._kept = self.session.workspace.scenario_to_keep()
        self._others = {
            other.state: self._others.get(other.state) or scenario_text(other)
            for other in self.session.workspace.other_scenarios()
            if _size(other) <= _MODEST
        }
        lines = [scenario_text(self._kept), *self._others.values()]
        self.desk.tell_page("snapshot", text="\n".join(lines))
        self._wait(self._kept)

    def do_storage_full(self) -> None:
        self.desk.notice = (
            "This work is too large for the browser to keep through a reload. "
            "Use Share, then Save file, to keep it."
        )

    def _wait(self, scenario: Scenario) -> None:
        small = _size(scenario) <= _SMALL
        self._due = monotonic() + (_BUSY_SECONDS if small else _BUSY_SECONDS_IF_LARGE)


def _size(scenario: Scenario) -> int:
    points, state = scenario.points, scenario.state
    weights = len(state.weights) * (1 + len(state.memory))
    return points.inputs.size + points.targets.size + weights * (1 + len(scenario.pins))
