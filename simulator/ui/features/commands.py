"""The commands that mean the same in every chapter."""

from simulator.scenario.document import parse_scenario
from simulator.scenario.sections import setting_named
from simulator.ui.feature import Feature


class Commands(Feature):
    def do_step(self) -> None:
        self.session.step()

    def do_back(self) -> None:
        self.session.back()

    def do_play(self) -> None:
        self.session.play()

    def do_pause(self) -> None:
        self.session.pause()

    def do_reset(self) -> None:
        self.session.reset()

    def do_undo(self) -> None:
        self.session.undo()

    def do_set(self, key: str, value: str) -> None:
        self.session.set({key: setting_named(key).parse(key, value)})

    def do_slide(self, key: str, value: str) -> None:
        self.session.set({key: setting_named(key).stops[int(value)]})

    def do_load(self, text: str) -> None:
        self.session.load(parse_scenario(text))
        self.desk.dialog = ""

    def do_open(self, name: str = "") -> None:
        """Open a feature's dialog, or with no name close it."""
        self.desk.dialog = name

    def do_dismiss(self) -> None:
        self.desk.notice = ""
