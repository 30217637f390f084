"""Each command has one registered owner, and a chapter cannot take one over in silence."""

import re
from pathlib import Path

import pytest

from simulator.core.errors import InputError
from simulator.scenario.chapters import CHAPTERS
from simulator.ui.commands import handlers_of, obeys
from tests.page import Page

pytestmark = pytest.mark.quick
SOURCE = "".join(
    path.read_text("utf-8") for path in (Path(__file__).parents[2] / "simulator/ui").rglob("*.py")
)


class Usual:
    @obeys("step")
    def step(self):
        return "usual"


class Special:
    @obeys("step", instead=True)
    def step(self):
        return "special"


def test_a_chapter_takes_a_command_over_only_by_saying_so():
    common = handlers_of([Usual()])
    assert handlers_of([Special()], common)["step"]() == "special"
    for parts, others in (([Usual(), Usual()], {}), ([Usual()], common), ([Special()], {})):
        with pytest.raises(TypeError, match="clashes over 'step'"):
            handlers_of(parts, others)


def test_every_command_that_a_control_sends_is_obeyed():
    sent = set(re.findall(r'\bcommand\(\s*"(\w+)"', SOURCE))
    assert len(sent) > 60
    assert sent <= set(re.findall(r'@obeys\("(\w+)"', SOURCE))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_an_unknown_command_is_refused_and_another_chapters_is_ignored(chapter):
    page = Page().open(chapter)
    with pytest.raises(InputError, match="no command 'fly'"):
        page.do("fly")
    assert page.turn({"do": "unfold", "lines": 2}) == [None]
