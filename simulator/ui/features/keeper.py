"""Hands the page snapshots of the work, for a reload or a crash, and opens links."""

from time import monotonic

from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.scenario.document import Scenario, parse_json, read_scenario, scenario_text
from simulator.scenario.links import read_link
from simulator.session.frame import Frame
from simulator.ui.feature import Desk, Feature

_SMALL = 3000  # Numbers. So few are written at once; for more, the page waits for a lull.
_BUSY_SECONDS, _BUSY_SECONDS_IF_LARGE = 3, 30  # Between snapshots while training runs.


class Keeper(Feature):
    """The other half is web/page/storage.js."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._kept: Scenario | None = None  # None until a page asks for snapshots.
        self._due = 0.0

    def regions(self, frame: Frame) -> dict[str, Markup]:
        busy = self.session.playing or self.session.job
        if not self._kept or (busy and monotonic() < self._due):
            return {}
        scenario = self.session.scenario()
        if scenario != self._kept:
            if busy or _is_small(scenario):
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
                self.session.load(read_scenario(parse_json(text)), "bringing back your work")
        except InputError as error:
            raise InputError(f"Your earlier work could not be brought back. {error}") from None
        finally:
            self._kept = self.session.scenario()
            self._wait(self._kept)

    def do_open_link(self, text: str) -> None:
        self.session.load(read_link(text), "opening the link")
        self.desk.dialog = ""
        self.desk.tell_page("link-opened")
        self.do_snapshot()

    def do_snapshot(self) -> None:
        self._kept = self.session.scenario()
        self.desk.tell_page("snapshot", text=scenario_text(self._kept))
        self._wait(self._kept)

    def do_storage_full(self) -> None:
        self.desk.notice = (
            "This work is too large for the browser to keep through a reload. "
            "Use Share, then Save file, to keep it."
        )

    def _wait(self, scenario: Scenario) -> None:
        self._due = monotonic() + (_BUSY_SECONDS if _is_small(scenario) else _BUSY_SECONDS_IF_LARGE)


def _is_small(scenario: Scenario) -> bool:
    points, state = scenario.points, scenario.state
    weights = len(state.weights) * (1 + len(state.memory))
    return points.inputs.size + points.targets.size + weights <= _SMALL
