"""One visitor's screen: takes commands, and says what each plot and region should now show."""

from enum import IntEnum
from typing import Any

from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.session.frame import Frame
from simulator.session.session import Session
from simulator.ui import chrome
from simulator.ui.chapters import CHAPTER_VIEWS
from simulator.ui.chapters.chapter import Chapter
from simulator.ui.drawing.furniture import axes_of, captions
from simulator.ui.drawing.palette import THEMES
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import Desk, Feature
from simulator.ui.features import FEATURES
from simulator.ui.features.keeper import Keeper
from simulator.ui.html import EMPTY, join
from simulator.ui.pointer import Pointer
from simulator.ui.tools.points import PointTools

_ROOMY_PLANE = 400  # Pixels.


class Detail(IntEnum):
    """How much of the page to write again. Each includes those before it."""

    AXES = 0
    CAPTIONS = 1
    WORKING = 2
    CONTROLS = 3


class Screen:
    def __init__(self, session: Session | None = None) -> None:
        self.desk = Desk(
            session or Session(),
            lambda plot, look: self._picture(plot, self.frame(), look),
            self.obey,
        )
        self.session = self.desk.session
        self.looks = self.desk.looks
        self._drawn_for: object = None
        self._tools = PointTools(self.desk)
        self._chapter_views: dict[str, Chapter] = {}
        self._views_of: object = None
        self.keeper = Keeper(self.desk)
        self._features = [self.keeper, *(kind(self.desk) for kind in FEATURES)]

    @property
    def chapter(self) -> Chapter:
        return self._chapters[self.session.view.chapter]

    @property
    def pictures(self) -> dict[str, Picture]:
        return self.desk.pictures

    def obey(self, message: dict[str, Any]) -> None:
        """Run a command such as {"do": "set", "key": ..., "value": ...}. Raises InputError."""
        with self.session.action():
            self._obey(dict(message))

    def _obey(self, arguments: dict[str, Any]) -> None:
        name = f"do_{arguments.pop('do')}"
        parts = (self, self.chapter, self._tools, *self._features)
        # A click on a chapter's control can arrive just after the chapter has been left.
        if handler := next((getattr(part, name) for part in parts if hasattr(part, name)), None):
            handler(**arguments)
        elif not any(hasattr(other, name) for other in self._chapters.values()):
            raise InputError(f"There is no command {name[3:43]!r}.")
        self.chapter.refresh()

    def do_look(self, sizes: dict[str, list[float]], theme: str, zoom: float = 1) -> None:
        for name, look in self.looks.items():
            width, height = sizes.get(name, look.size)
            size = max(width, 40), max(height, 40)
            # Points of the usual size would hide one another on a small plane.
            shrink = min(size[0] / _ROOMY_PLANE, 1) ** 0.5 if name == "main" else 1
            self.looks[name] = Look(size, THEMES[theme], zoom * shrink)

    def do_point(self, plot: str, action: str, u: float, v: float, reach: float = 12) -> None:
        if self._drawn_for != (self.chapter, self.session.data.extent):  # A queued click.
            self.draw(self.frame())
        pointer = Pointer(action, u, v, reach, self.pictures[plot], self.looks[plot])
        if handler := getattr(self.chapter, f"point_at_{plot}", None):
            handler(pointer)

    def do_prune_backprop(self) -> None:
        """Carry the Backprop chapter's network into the Pruning chapter, and make a cut."""
        self.session.open_chapter("pruning")
        self._obey({"do": "take_backprop"})
        self.obey({"do": "prune"})

    def frame(self) -> Frame:
        frame = self.session.frame()
        for feature in self._features:
            frame = feature.shown(frame)
        return frame

    def draw(self, frame: Frame) -> dict[str, Picture]:
        self._drawn_for = self.chapter, frame.data.extent
        self.desk.pictures = {
            plot: self._picture(plot, frame, look) for plot, look in self.looks.items()
        }
        return self.pictures

    def regions(self, frame: Frame, detail: Detail = Detail.CONTROLS) -> dict[str, Markup]:
        """HTML by element id, for the pictures last drawn."""
        chapter = self.chapter
        regions = {
            "transport": chrome.transport(playing=frame.playing, can_go_back=frame.can_go_back),
            "job": chrome.job(self.session.job),
        }
        for name, picture in self.pictures.items():
            regions[f"{name}-axes"] = axes_of(picture, self.looks[name])
        if detail >= Detail.CAPTIONS:
            for name, picture in self.pictures.items():
                regions |= captions(name, picture)
            regions["totals"] = chrome.totals(chapter.totals(frame))
        if detail >= Detail.WORKING:
            regions |= {
                "curve-title": join(self.pictures["curve"].title),
                "working-head": chrome.heading(*chapter.heading(frame)),
                "working": chapter.working(frame),
                "sentence": join(chapter.sentence(frame)),
                "banner": EMPTY,
            }
        if detail >= Detail.CONTROLS:
            dialog = self._dialog()
            regions |= chrome.controls_regions(frame, chapter, self._features) | {
                "notice": chrome.notice(self.desk.notice),
                "dialog-title": join(dialog.title if dialog else None),
                "dialog-body": join(dialog.dialog(frame) if dialog else None),
            }
        if detail >= Detail.WORKING:
            for feature in self._features:
                regions |= feature.regions(frame)
        return regions

    @property
    def _chapters(self) -> dict[str, Chapter]:
        """Made afresh for other work, since what was in hand belonged to the old."""
        if self._views_of is not self.session.workspace:
            self._views_of = self.session.workspace
            self._chapter_views = {
                name: kind(name, self.desk, self._tools) for name, kind in CHAPTER_VIEWS.items()
            }
        return self._chapter_views

    def _picture(self, plot: str, frame: Frame, look: Look) -> Picture:
        if plot != "dialog":
            picture: Picture = getattr(self.chapter, plot)(frame, look)
            return picture
        dialog = self._dialog()
        return (dialog and dialog.dialog_picture(frame, look)) or Picture()

    def _dialog(self) -> Feature | None:
        name = self.desk.dialog
        return next((feature for feature in self._features if name and feature.name == name), None)
