"""The commands that mean the same in every chapter."""

import re

from markupsafe import Markup

from simulator.core.declaration import declared
from simulator.scenario.sections import SECTIONS, setting_named
from simulator.session.frame import Frame
from simulator.session.notices import POINTS_AHEAD
from simulator.ui.chrome import notice
from simulator.ui.commands import obeys
from simulator.ui.feature import Feature, PageContext
from simulator.ui.features.opening import open_document


class CommonCommands(Feature):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._dismissed = False  # Whether the student has heard enough of the points ahead.

    def regions(self, frame: Frame) -> dict[str, Markup]:
        """The session's notice joins the page's. Points left ahead are told of while they are."""
        context, ahead = self.context, self.session.run.points_ahead
        if told := self.session.take_notice():
            context.notice = f"{told} {context.notice}".strip()
        self._dismissed &= ahead
        warns = ahead and not (self._dismissed or frame.playing or context.notice)
        return (
            {"notice": notice(POINTS_AHEAD if warns else context.notice)} if told or warns else {}
        )

    @obeys("step")
    def do_step(self) -> None:
        self.session.step()

    @obeys("back")
    def do_back(self) -> None:
        self.session.back()

    @obeys("play")
    def do_play(self) -> None:
        self.session.play()

    @obeys("pause")
    def do_pause(self) -> None:
        self.session.stop()

    @obeys("reset")
    def do_reset(self) -> None:
        self.session.reset()

    @obeys("undo")
    def do_undo(self) -> None:
        self.session.undo()

    @obeys("redo")
    def do_redo(self) -> None:
        self.session.redo()

    @obeys("set")
    def do_set(self, key: str, value: str) -> None:
        self.session.set({key: setting_named(key).parse(key, value)})

    @obeys("submit_setting")
    def do_submit_setting(self, key: str, values: dict[str, str]) -> None:
        setting = setting_named(key)
        self.session.set({key: setting.parse(f"This {setting.label.lower()}", values["value"])})

    @obeys("slide")
    def do_slide(self, key: str, value: str) -> None:
        self.session.set({key: setting_named(key).stops[int(value)]}, sliding=True)

    @obeys("load")
    def do_load(self, text: str) -> None:
        """From a script or a course page, whose experiment Undo does not take away."""
        open_document(self.context, text, "scenario")

    @obeys("open")
    def do_open(self, name: str = "") -> None:
        """Open a feature's dialog, or with no name close it."""
        self.context.dialog = name

    @obeys("dismiss")
    def do_dismiss(self) -> None:
        self.context.notice, self._dismissed = "", self.session.run.points_ahead


def in_labels(refusal: str) -> str:
    """With each setting's key, such as `model.hidden`, replaced by the label of its control."""

    def label(key: re.Match[str]) -> str:
        setting = declared(SECTIONS[key[1]]).get(key[2])
        return f"“{setting.label}”" if setting else key[0]

    return re.sub(rf"\b({'|'.join(SECTIONS)})\.(\w+)", label, refusal)
