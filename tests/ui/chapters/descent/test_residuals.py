"""How residuals are drawn where no axis is the target's."""

import numpy as np
import pytest

from simulator.ui.drawing.palette import NEGATIVE, POSITIVE, faded
from simulator.ui.views.plane import point_size
from tests.page import Page


def test_a_halo_is_as_thick_as_its_residual_and_points_nowhere():
    page = Page({"view": {"chapter": "delta"}, "model": {"weights": [[[1, 9, -4]]]}})
    data, halos = page.session.data, page.pictures["main"].marks[0]
    errors = data.targets[:, 0] - 1 - data.inputs @ (9, -4)
    assert halos.ends == pytest.approx(np.tile(data.places, 2), abs=1e-3)
    assert np.ptp((halos.width - point_size(data)) / abs(errors)) < 1e-12
    assert (faded(halos.colour, 1) == np.where(errors > 0, POSITIVE, NEGATIVE)).all()
