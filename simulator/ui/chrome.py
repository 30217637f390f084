"""The HTML around the plots: chapters, the transport, card headings and the running totals."""

from collections.abc import Iterable
from functools import cache

from markupsafe import Markup

from simulator.scenario.chapters import CHAPTERS
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.ui import controls
from simulator.ui.chapters.screen import ChapterScreen
from simulator.ui.controls import button
from simulator.ui.feature import Feature
from simulator.ui.html import EMPTY, command, join, tag
from simulator.ui.views.terms import meaning_of


def controls_regions(
    frame: Frame, chapter: ChapterScreen, features: Iterable[Feature]
) -> dict[str, Markup]:
    """What only a command can change."""
    pace = controls.step_unit(frame, chapter.units) if len(chapter.units) > 1 else None
    return {
        "chapters": join(_chapter_link(frame, name, each.label) for name, each in CHAPTERS.items()),
        "actions": _buttons(frame, features, "masthead"),
        "pace": join(pace, controls.slider(frame, "view.speed", caption="Speed · Steps a second")),
        "controls": join(chapter.toolbar(frame)),
        "more": join(chapter.more(frame)),
        "main-head": join(chapter.main_head(frame)),
        "side-head": join(chapter.side_head(frame)),
        "curve-tools": join(
            chapter.curve_head(frame),
            _buttons(frame, features, "curve"),
            tag("i", id="comparing", hidden=True) if frame.compared else None,  # For the layout.
        ),
        "working-tools": _buttons(frame, features, "working"),
    }


@cache
def transport(*, playing: bool, can_go_back: bool) -> Markup:
    play = "pause" if playing else "play"
    return join(
        button("Reset", command("reset"), symbol="reset", style="quiet", data_part="reset"),
        button(
            "Back",
            command("back"),
            symbol="back",
            aria_disabled=None if can_go_back else "true",
            data_part="back",
        ),
        button(play.title(), command(play), symbol=play, style="primary", data_part="play"),
        button("Step", command("step"), symbol="step", data_part="step"),
    )


def heading(title: str, note: str) -> Markup:
    return join(tag("h2", title), tag("span.note", note))


def totals(pairs: list[tuple[str, str]]) -> Markup:
    """Cells have fixed widths, so that nothing shifts as the numbers change."""
    return join(
        tag("div" + ".wide" * (" of " in value), _term(name), tag("dd", value))
        for name, value in pairs
    )


def notice(text: str) -> Markup:
    close = button("Dismiss", command("dismiss"), symbol="close", style="bare quiet")
    return tag("div.toast", tag("p", text), close) if text else EMPTY


def job(work: Job | None) -> Markup:
    if not work:
        return EMPTY
    done = f"{work.done:.2f}" if work.done >= 0.01 else None  # An empty bar would look stuck.
    bar = tag("progress", value=done, aria_label=work.label)
    return tag("div.toast", tag("p", work.label), bar, button("Stop", command("pause")))


@cache
def _term(name: str) -> Markup:
    return tag("dt", name, title=meaning_of(name))


def _buttons(frame: Frame, features: Iterable[Feature], place: str) -> Markup:
    actions = {each.name: each.action(frame) for each in features if each.place == place}
    return join(tag("span.action", html, data_part=name) for name, html in actions.items() if html)


def _chapter_link(frame: Frame, name: str, label: str) -> Markup:
    current = "page" if name == frame.view.chapter else None
    do = command("set", key="view.chapter", value=name)
    return tag("button", label, type="button", data_do=do, aria_current=current)
