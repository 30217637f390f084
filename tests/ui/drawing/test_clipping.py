"""Lines and arrows that are broken, or leave the picture."""

import re

import numpy as np
import pytest

from simulator.ui.drawing.clipping import clipped
from simulator.ui.drawing.layers import layers
from simulator.ui.drawing.palette import ACCENT
from simulator.ui.drawing.picture import Arrow, Line, Look, Picture
from simulator.ui.drawing.svg import svg

pytestmark = pytest.mark.quick


def test_clipping_keeps_exactly_the_part_of_a_segment_in_the_box():
    ends = np.random.default_rng(0).uniform(-3, 3, (300, 4))
    shares = np.linspace(0, 1, 4001)[:, None]
    for given, kept in zip(ends, clipped(ends, (-1, 1, 0, 2)), strict=True):
        points = given[:2] + shares * (given[2:] - given[:2])
        inside = points[(abs(points - (0, 1)) <= 1).all(axis=1)]
        expected = inside[[0, -1]].ravel() if len(inside) else [np.nan] * 4
        assert kept == pytest.approx(expected, abs=0.002, nan_ok=True)


def test_an_arrow_to_a_far_place_keeps_its_direction():
    picture = Picture(marks=[Arrow((0, 0), (1e9, 2e8), ACCENT)])
    shaft = layers(picture, Look((100, 100)))["segments"]
    assert shaft["y1"] / shaft["x1"] == pytest.approx([0.2])


def test_a_saved_picture_does_not_join_the_strokes_of_a_broken_line():
    line = Line([0, 1, np.nan, 0, 1], [0, 0, np.nan, 1, 1], ACCENT)
    [path] = re.findall(' d="(.*?)"', svg(Picture(marks=[line]), Look((10, 10))))
    assert path == "M0.0 10.0L10.0 10.0M0.0 0.0L10.0 0.0"
