"""Each chapter's controls and views. Its entry in scenario/chapters.py names its screen."""

from pkgutil import resolve_name

from simulator.scenario.chapters import CHAPTERS
from simulator.ui.chapters.screen import ChapterScreen


def screen_of(chapter: str) -> type[ChapterScreen]:
    kind: type[ChapterScreen] = resolve_name(f"{__name__}.{CHAPTERS[chapter].screen}")
    return kind
