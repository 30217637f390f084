"""One visitor's screen: takes commands, and says what each plot and region should now show."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import IntEnum
from typing import Any, TypeVar

from markupsafe import Markup

from simulator.core.code import CodeError
from simulator.core.errors import InputError
from simulator.scenario.chapters import CHAPTERS
from simulator.session.frame import Frame
from simulator.session.session import Session
from simulator.ui import chrome
from simulator.ui.chapters import screen_of
from simulator.ui.chapters.screen import ChapterScreen
from simulator.ui.commands import Handlers, commands_of, handlers_of, obeys
from simulator.ui.drawing.captions import axes_of, captions
from simulator.ui.drawing.palette import THEMES
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import Feature, PageContext
from simulator.ui.features import FEATURES
from simulator.ui.features.code.feature import CODE_REGIONS
from simulator.ui.features.enlarge import ENLARGED
from simulator.ui.features.keeper import Keeper
from simulator.ui.html import EMPTY, join
from simulator.ui.motion import Motion
from simulator.ui.notation import AS_WRITTEN, NOTATIONS, picture_in, region_in
from simulator.ui.point_tools import PointTools
from simulator.ui.pointer import Pointer

T = TypeVar("T")
_ROOMY_PLANE = 400  # Pixels.


class Detail(IntEnum):
    """How much of the page to write again. Each includes those before it."""

    AXES = 0  # And of the plots, only the plane or the one that is enlarged.
    CAPTIONS = 1
    WORKING = 2
    CONTROLS = 3


class Screen:
    def __init__(self, session: Session | None = None) -> None:
        self.context = PageContext(
            session or Session(),
            self._redraw,
            self.obey,
            lambda: _drawn(self.chapter.working, self.frame()) or EMPTY,
        )
        self.session = self.context.session
        self.looks = self.context.looks
        self._drawn_for: object = None
        self._tools = PointTools(self.context)
        self._open: tuple[object, ChapterScreen, Handlers] | None = None
        self.keeper = Keeper(self.context)
        self._features = [self.keeper, *(kind(self.context) for kind in FEATURES)]
        self._motion = Motion(self.context, self._picture)
        self._handlers = handlers_of([self, self._tools, self._motion, *self._features])

    @property
    def chapter(self) -> ChapterScreen:
        return self._open_chapter()[0]

    @property
    def pictures(self) -> dict[str, Picture]:
        return self.context.pictures

    def obey(self, message: dict[str, Any]) -> None:
        """Run a command such as {"do": "set", "key": ..., "value": ...}. Raises InputError."""
        with self.session.action(), ExitStack() as watching:
            for feature in self._features:
                watching.enter_context(feature.around(message))
            self._obey(dict(message))

    def _obey(self, arguments: dict[str, Any]) -> None:
        name, (_, handlers) = arguments.pop("do"), self._open_chapter()
        self._motion.hear(name)
        if name in handlers:
            handlers[name](**arguments)
        # A click on a chapter's control can arrive just after the chapter has been left.
        elif not any(name in commands_of(screen_of(chapter)) for chapter in CHAPTERS):
            raise InputError(f"There is no command {name[:40]!r}.")
        with suppress(CodeError):
            self.chapter.refresh()

    @obeys("look")
    def do_look(
        self,
        sizes: dict[str, list[float]],
        theme: str,
        zoom: float = 1,
        notation: str = "",
        scales: dict[str, float] | None = None,
    ) -> None:
        """`zoom` is the whole page's, and `scales` are those of single plots on top of it."""
        self.context.notation = NOTATIONS.get(notation, AS_WRITTEN)
        for name, look in self.looks.items():
            width, height = sizes.get(name, look.size)
            size = max(width, 40), max(height, 40)
            # Points of the usual size would hide one another on a small plane.
            shrink = min(size[0] / _ROOMY_PLANE, 1) ** 0.5 if name == "main" else 1
            self.looks[name] = Look(
                size, THEMES[theme], zoom * shrink * (scales or {}).get(name, 1)
            )

    @obeys("embedded")
    def do_embedded(self) -> None:
        self.context.embedded = True

    @obeys("point")
    def do_point(self, plot: str, action: str, u: float, v: float, reach: float = 12) -> None:
        if self._drawn_for != (self.chapter, self.session.data.extent):  # A queued click.
            self._draw_all(self.frame())
        pointer = Pointer(action, u, v, reach, self.pictures[plot], self.looks[plot])
        if plot != "dialog":
            self.chapter.point_at(plot, pointer)
        elif dialog := self._dialog():
            dialog.point_at(pointer)

    @obeys("prune_backprop")
    def do_prune_backprop(self) -> None:
        """Carry the Backprop chapter's network into the Pruning chapter, and make a cut."""
        self.session.open_chapter("pruning")
        self._obey({"do": "take_backprop"})
        self.obey({"do": "prune_one"})

    def frame(self) -> Frame:
        frame = self.session.frame()
        for feature in self._features:
            frame = feature.shown(frame)
        return frame

    def draw(self, frame: Frame, detail: Detail = Detail.CONTROLS) -> dict[str, Picture]:
        """What to paint. `pictures` has the true ones, even while a plane glides."""
        if detail > Detail.AXES or self._drawn_for != (self.chapter, frame.data.extent):
            return self._motion.pictures(frame, self._draw_all)
        return self._motion.pictures(frame, self._draw_foremost)

    def draw_ahead(self, frame: Frame) -> dict[str, Picture]:
        """What can be painted while the rest of a frame waits for long work."""
        self._motion.end()
        is_in_place = self._drawn_for == (self.chapter, frame.data.extent)
        return self._draw_foremost(frame) if is_in_place else {}

    def _draw_foremost(self, frame: Frame) -> dict[str, Picture]:
        plot = enlarged if (enlarged := ENLARGED.of(frame)) in self.looks else "main"
        drawn = {plot: self._picture(plot, frame, self.looks[plot])}
        self.context.pictures = self.pictures | drawn
        return drawn

    def _draw_all(self, frame: Frame) -> dict[str, Picture]:
        self.context.pictures = {
            plot: self._picture(plot, frame, look) for plot, look in self.looks.items()
        }
        self._drawn_for = self.chapter, frame.data.extent
        return self.pictures

    def regions(self, frame: Frame, detail: Detail = Detail.CONTROLS) -> dict[str, Markup]:
        """HTML by element id, for the pictures last drawn."""
        if self._motion.is_all_that_changed:
            return self._motion.labels()
        chapter = self.chapter
        regions = {
            "transport": chrome.transport(playing=frame.playing, can_go_back=frame.can_go_back),
            "job": chrome.job(self.session.under_way),
        }
        for name, picture in self.pictures.items():
            regions[f"{name}-axes"] = axes_of(picture, self.looks[name])
        if detail >= Detail.CAPTIONS:
            for name, picture in self.pictures.items():
                regions |= captions(name, picture)
            regions["totals"] = chrome.totals(_drawn(chapter.totals, frame) or [])
        if detail >= Detail.WORKING:
            regions |= {
                "curve-title": join(self.pictures["curve"].title),
                "working-head": chrome.heading(*_drawn(chapter.heading, frame) or ("", "")),
                "working": _drawn(chapter.working, frame) or EMPTY,
                "sentence": join(_drawn(chapter.sentence, frame)),
                "banner": EMPTY,
            }
        if detail >= Detail.CONTROLS:
            dialog = self._dialog()
            regions |= chrome.controls_regions(frame, chapter, self._features) | {
                "notice": chrome.notice(self.context.notice),
                "dialog-title": join(dialog.title if dialog else None),
                "dialog-body": join(_drawn(dialog.dialog, frame) if dialog else None),
            }
        if detail >= Detail.WORKING:
            for feature in self._features:
                regions |= feature.regions(frame)
        return regions | self._motion.labels()

    def in_notation(self, region: str, html: Markup) -> str:
        """One of the `regions` as this visitor reads it."""
        dialog = self._dialog() if region.startswith("dialog") else None
        as_written = region in CODE_REGIONS or (dialog and dialog.shows_own_table)
        return region_in(AS_WRITTEN if as_written else self.context.notation, region, html)

    def _redraw(self, plot: str, look: Look) -> Picture:
        picture = self._picture(plot, self.frame(), look)
        picture.marks = picture.on_paper() if picture.on_paper else picture.marks
        return picture_in(self.context.notation, picture)

    def _open_chapter(self) -> tuple[ChapterScreen, Handlers]:
        """Made afresh at each opening: all that lasts is in the workspace."""
        name = self.session.view.chapter
        if not self._open or self._open[0] != (self.session.workspace, name):
            chapter = screen_of(name)(name, self.context, self._tools)
            handlers = handlers_of([chapter, *chapter.kinds.values()], self._handlers)
            self._open = (self.session.workspace, name), chapter, handlers
        return self._open[1:]

    def _picture(self, plot: str, frame: Frame, look: Look) -> Picture:
        if plot != "dialog":
            return _drawn(self.chapter.picture, plot, frame, look) or Picture()
        dialog = self._dialog()
        return (dialog and _drawn(dialog.dialog_picture, frame, look)) or Picture()

    def _dialog(self) -> Feature | None:
        name = self.context.dialog
        return next((feature for feature in self._features if name and feature.name == name), None)


def _drawn(view: Callable[..., T], *arguments: object) -> T | None:
    """None if it needs a student's code that is not running. The sentence then says so."""
    try:
        return view(*arguments)
    except CodeError:
        return None
