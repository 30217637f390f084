"""The page's body, holding the real opening screen so that it shows before Python has loaded."""

from dataclasses import replace
from functools import cache

from markupsafe import Markup

from simulator.ui.controls import button
from simulator.ui.drawing.palette import THEMES
from simulator.ui.drawing.picture import OVER_PLANE
from simulator.ui.drawing.svg import svg
from simulator.ui.features.display import display_panel
from simulator.ui.features.my_work import my_work_dialog, warnings
from simulator.ui.html import Content, command, join, tag
from simulator.ui.icons import icon
from simulator.ui.screen import Screen

_PLOT_NAMES = {"main": "Data plane", "side": "Side view", "curve": "Curve", "dialog": "Chart"}
_LOGO = Markup(
    '<svg viewBox="0 0 28 28" aria-hidden="true"><path d="M4 24 24 4" stroke="currentColor" '
    'stroke-width="2.6" stroke-linecap="round"/><circle cx="8" cy="8" r="4.6" fill="#2f72e0"/>'
    '<path d="m20.5 14.5 5.5 9.5H15z" fill="#f08212"/></svg>'
)
_KEY_HELP = {
    "main": "Arrows move · Enter clicks · Shift drags · N next point",
    "side": "Arrows move · Enter clicks · Shift drags",
    "curve": "Left and Right go through the run · Home and End go to its ends",
    "dialog": "Arrows move · Enter opens the run",
}
# Before the first paint, so that an embed never flashes the default experiment.
_MARK_EMBED = Markup(
    "<script>if (new URLSearchParams(location.hash.slice(1)).has('embed')) "
    "document.documentElement.dataset.embed = '';</script>"
)


@cache
def opening_body() -> str:
    page = _Page()
    status = tag(
        "div",
        page.region("p", "sentence", data_part="sentence"),
        page.toasts(),
        page.region("dl", "totals", data_part="totals", tabindex=0),
        id="status",
    )
    return join(
        _MARK_EMBED,
        _cover(),
        page.masthead(),
        display_panel(),
        tag(
            "main",
            [page.region("div", "banner"), page.toolbar(), page.cards(), status],
            [page.drawer(), page.dialog(), my_work_dialog()],
            tag("p.unseen", id="announcer", aria_live="polite"),
            tag("div", id="hint", role="tooltip", popover="manual"),
            tag("progress", id="waiting", aria_label="Working", hidden=True),
        ),
    )


class _Page:
    """The fixed elements, each region of which holds what a new visitor's screen gives it."""

    def __init__(self) -> None:
        screen = Screen()
        self._stand_ins = _stand_ins(screen)
        frame = screen.frame()
        screen.draw(frame)
        self._regions = screen.regions(frame)

    def region(self, element: str, name: str, **attributes: object) -> Markup:
        return tag(element, self._regions.get(name), id=name, **attributes)

    def masthead(self) -> Markup:
        return tag(
            "header",
            tag("h1", _LOGO, tag("span", "Perceptron Lab")),
            self.region("nav", "chapters", aria_label="Chapters", data_part="chapters"),
            self.region("div.row", "actions"),
            id="masthead",
        )

    def toolbar(self) -> Markup:
        opens = {"popovertarget": "drawer", "data_part": "more", "id": "more-button"}
        away = {"href": "", "target": "_blank", "id": "open-whole"}
        return tag(
            "div",
            self.region("div.row", "transport"),
            self.region("div.row", "pace"),
            self.region("div.row", "controls", data_part="controls"),
            button("More settings", symbol="settings", style="quiet", **opens),
            tag("a.button", icon("away"), "Open in a new tab", **away),
            id="toolbar",
        )

    def cards(self) -> Markup:
        region = self.region
        contents: dict[str, list[Content]] = {
            name: [
                region("div.head", f"{name}-head"),
                self._plot(name),
                region("div.legend", f"{name}-legend"),
            ]
            for name in ("main", "side")
        }
        contents["working"] = [
            tag("div.head", region("div.row", "working-head"), region("div.row", "working-tools")),
            region("div", "working", tabindex=0, role="group", aria_label="Working"),
        ]
        curve_head = [
            region("h2", "curve-title"),
            region("div.legend", "curve-legend"),
            region("div.row.end", "curve-tools"),
        ]
        contents["curve"] = [tag("div.head", curve_head), self._plot("curve")]
        cards = (
            tag(
                "section.card",
                [head, region("div.corner", f"{name}-enlarge"), *body],
                id=f"{name}-card",
                data_part=name,
            )
            for name, (head, *body) in contents.items()
        )
        return tag("div", cards, self._code_card(), id="cards")

    def _code_card(self) -> Markup:
        return tag(
            "section.card",
            self.region("div.head", "code-head"),
            self.region("div", "code-source", tabindex=0, role="group", aria_label="Source"),
            tag("div", id="code-editor"),
            self.region("div", "code-result", tabindex=0, role="group", aria_label="Result"),
            id="code-card",
            data_part="code",
            aria_label="Code",
        )

    def drawer(self) -> Markup:
        close = button("Close settings", symbol="close", style="bare quiet", popovertarget="drawer")
        return tag(
            "aside",
            tag("div.head", tag("h2", "More settings"), close),
            self.region("div", "more"),
            id="drawer",
            popover="manual",
            data_part="more",
            aria_label="More settings",
        )

    def dialog(self) -> Markup:
        close = button("Close", command("open"), symbol="close", style="bare quiet")
        return tag(
            "dialog",
            tag("div.head", self.region("h2", "dialog-title"), close),
            self.region("div", "dialog-body"),
            self._plot("dialog"),
            self.region("div.legend", "dialog-legend"),
            id="dialog",
            aria_labelledby="dialog-title",
        )

    def toasts(self) -> Markup:
        job, notice = self.region("div", "job"), self.region("div", "notice", role="alert")
        return tag("div", _loader(), warnings(), job, notice, id="toasts")

    def _plot(self, name: str) -> Markup:
        keyed, canvases = name in _KEY_HELP, [name, *(OVER_PLANE if name == "main" else ())]
        frame = tag(
            "div.frame",
            self.region("div.axes", f"{name}-axes", aria_hidden="true"),
            tag("div.stand-in", self._stand_ins[name], id=f"{name}-stand-in", aria_hidden="true"),
            *(tag("div.canvas", id=f"plot-{canvas}") for canvas in canvases),
            self.region("div.labels", f"{name}-labels"),
            self.region("div.overlay", f"{name}-overlay"),
            _cursor(name) if keyed else None,
            data_plot=name,
            aria_label=_PLOT_NAMES[name],
            role="application" if keyed else "group",
            tabindex=0 if keyed else None,
            aria_describedby=f"{name}-keys" if keyed else None,
        )
        return tag("div.plot", frame)


def _stand_ins(screen: Screen) -> dict[str, list[Markup]]:
    """Each plot as SVG, once for each theme."""
    drawn: dict[str, list[Markup]] = {name: [] for name in screen.looks}
    usual = dict(screen.looks)
    for name, theme in THEMES.items():
        screen.looks.update({plot: replace(look, theme=theme) for plot, look in usual.items()})
        for plot, picture in screen.draw(screen.frame()).items():
            drawn[plot].append(svg(picture, screen.looks[plot], data_only=name))
    screen.looks.update(usual)
    return drawn


def _cursor(plot: str) -> Markup:
    """For web/page/cursor.js."""
    mark = tag("div.cursor", tag("span"), hidden=True, aria_hidden="true")
    return join(mark, tag("p.key-help", _KEY_HELP[plot], id=f"{plot}-keys"))


def _cover() -> Markup:
    """What an embed shows until it has started."""
    return tag(
        "section",
        tag("img", alt="The experiment’s plot as it starts", hidden=True),
        tag(
            "div",
            tag("strong", _LOGO, "Perceptron Lab"),
            tag("p", "Watch it learn, and see why each weight moved."),
            tag("button.primary", icon("play"), tag("span", "Start"), type="button"),
        ),
        id="cover",
        aria_label="Perceptron Lab",
    )


def _loader() -> Markup:
    return tag(
        "div.toast",
        tag("p", "Loading Python…", role="status"),
        tag("progress", value=0, aria_label="Loading"),
        tag("button", "Try again", type="button", hidden=True),
        id="loader",
    )
