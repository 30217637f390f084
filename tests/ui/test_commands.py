from collections import Counter

import pytest

from simulator.ui.chapters import CHAPTER_VIEWS
from simulator.ui.features import FEATURES
from simulator.ui.screen import Screen
from simulator.ui.tools.points import PointTools


@pytest.mark.parametrize("chapter", CHAPTER_VIEWS.values())
def test_each_command_has_one_owner(chapter):
    parts = (Screen, chapter, PointTools, *FEATURES)
    names = Counter(name for part in parts for name in dir(part) if name.startswith("do_"))
    shared = {name for name, owners in names.items() if owners > 1}
    # A chapter may have its own transport, and settings that follow from a choice.
    assert shared <= {"do_play", "do_step", "do_set", "do_preset"}
