"""The error surface, the paths on it and the residuals."""

import numpy as np
import pytest

from simulator.core.data.presets import Recipe
from simulator.ui.drawing.layers import layers
from simulator.ui.drawing.palette import ACCENT
from simulator.ui.drawing.picture import Arrow, Image, Label
from simulator.ui.views.surface.contours import _off_the_map
from simulator.ui.views.surface.start_label import start_label
from simulator.ui.views.surface.window import SliceWindow
from tests.page import Page, loaded, opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def drag(page, plot, *places):
    actions = ["grab", *["drag"] * (len(places) - 2), "drop"]
    for action, (u, v) in zip(actions, places, strict=True):
        page.read({"do": "point", "plot": plot, "action": action, "u": u, "v": v})


def test_dragging_the_start_restarts_and_is_one_undo():
    page = opened("delta")
    page.read("step", "step")
    before, (left, right, _, _) = page.state, page.pictures["side"].extent
    drag(page, "side", (0.5, 0.5), (0.6, 0.7), (0.9, 0.9))
    start = page.state
    assert start.progress.steps == 0
    assert start.weights[1] == pytest.approx(left + 0.9 * (right - left), abs=0.01)
    page.read("step", "reset")
    assert page.state.weights.tolist() == start.weights.tolist()
    page.read("undo", "undo")
    assert page.state is before


@pytest.mark.parametrize("chapter", ["delta", "optimisers"])
def test_moving_one_of_3000_points_moves_the_surface(chapter):
    page = opened(chapter, Recipe("gaussians", 3000).make())

    def ground():
        return next(mark for mark in page.pictures["side"].marks if isinstance(mark, Image))

    before = ground()
    page.session.edit_points(page.session.data.moved(0, 2.9, -2.9))
    labels = page.read()["side-labels"]
    assert ground().extent == before.extent
    assert (ground().colours != before.colours).any()
    assert ("Approximate" in labels) == (chapter == "optimisers")


@pytest.mark.parametrize(("v", "edge"), [(0.04, 3), (0.5, 2)])
def test_the_caption_keeps_clear_of_the_weights(v, edge):
    page = opened("optimisers", training_surface="rosenbrock")
    drag(page, "main", (0.5, 0.5), (0.2, v), (0.2, v))
    [caption] = (each for each in page.marks(Label) if each.text.startswith("E = "))
    assert caption.y == page.pictures["main"].extent[edge]


def test_gauss_newtons_first_step_on_rosenbrock_stays_on_the_map():
    page = opened("optimisers", training_surface="rosenbrock", training_optimiser="gauss-newton")
    assert "Off the map" not in page.read("step")["main-labels"]
    assert page.state.weights[1:] == pytest.approx((1, -3.84))


def test_a_runaway_path_keeps_its_direction():
    page = opened("delta", model_bias="none", training_batch="all", training_rate=3)
    page.advance(200)
    page.read()
    picture, inputs = page.pictures["side"], page.session.data.inputs
    drawn = layers(picture, page.looks["side"])["lines"]
    u, v = (drawn[name][0][np.isfinite(drawn[name][0])][-2:] for name in ("xs", "ys"))
    left, right, bottom, top = picture.extent
    slope = np.ptp(v) * (top - bottom) / (np.ptp(u) * (right - left))
    x, y = np.linalg.eigh(inputs.T @ inputs)[1][:, -1]  # It runs off along the sharpest bend.
    assert slope == pytest.approx(y / x, rel=1e-3)


@pytest.mark.parametrize("way", [(0, -1), (0, 1), (1, 0), (-1, 0)])
def test_off_the_map_is_said_at_the_edge_that_was_crossed(way):
    window = SliceWindow((1, 2), (-2, 2, -2, 2), through_best=False)
    label = _off_the_map(4.5 * np.array(way), window, Page(lazy=True).looks["main"])
    assert (label.x, label.y) == pytest.approx(2 * np.array(way), abs=0.25)


@pytest.mark.parametrize(
    ("start", "towards", "side"),
    [
        ((5, 5), ((5, 9),), "below"),
        ((5, 5), ((6, 1),), "above"),
        ((5, 5), ((6, 9), (6, 1)), "left"),
        ((0.2, 5), ((9, 6),), "below"),  # At the left it would leave the frame.
    ],
)
def test_the_word_start_keeps_clear_of_the_paths(start, towards, side):
    assert start_label(start, towards, (0, 10, 0, 10), (400, 400)).style == f"start {side}"


@pytest.mark.parametrize("plot", ["side", "main"])
def test_a_runaway_path_is_saved_to_its_end(plot):
    page = loaded("delta", 25, training={"rate": 2})
    if plot == "main":
        page.do("swap")
    _, *last, step = page.download_rows("save_lines", plot=plot)[-1].values()
    assert list(map(float, last)) == page.state.weights[1:].tolist()
    assert abs(float(last[0])) > 1e9
    assert step == "25"


def test_each_place_of_a_long_path_is_saved_with_its_step():
    page = loaded("delta", 3000)
    rows = page.download_rows("save_lines", plot="side")
    _, *place, step = rows[-40].values()
    assert len(rows) < 3000
    assert list(map(float, place)) == loaded("delta", int(step)).state.weights[1:].tolist()


def test_the_downhill_arrow_is_square_to_the_contours_of_its_slice():
    page = loaded("delta", model={"weights": [[[40, 1, -1]]]})
    x, d = page.state.problem.train.inputs, page.session.data.targets[:, 0]
    for through, bias in (("best", np.linalg.lstsq(x, d)[0][0]), ("now", 40)):
        page.do("slice_through", value=through)
        picture, arrows = page.draw()["side"], page.marks(Arrow, "side")
        [way] = (np.subtract(arrow.end, arrow.start) for arrow in arrows if arrow.colour == ACCENT)
        downhill = (d - x @ (bias, 1, -1)) @ x[:, 1:]
        assert way / np.hypot(*way) == pytest.approx(downhill / np.hypot(*downhill))
        assert any("−g" in key.text for key in picture.legend) == (through == "now")


@pytest.mark.parametrize(
    ("chapter", "document"),
    [
        ("delta", {}),
        ("delta", {"training": {"rate": 0.4}}),
        ("delta", {"training": {"rate": 2}}),
        ("optimisers", {}),
        ("optimisers", {"training": {"optimiser": "momentum", "rate": 1}}),
    ],
)
def test_the_surfaces_window_depends_only_on_the_run_and_seldom_moves(chapter, document):
    watched, windows = loaded(chapter, **document), []
    for _ in range(60):
        watched.advance(5)
        windows.append(watched.draw()["side"].extent)
    assert np.diff(windows, axis=0).any(axis=1).sum() <= 3
    assert loaded(chapter, 300, **document).draw()["side"].extent == windows[-1]


def test_a_click_for_a_new_start_leaves_the_window_still():
    page = loaded("delta")
    window = page.draw()["side"].extent
    for u, v in ((0.1, 0.9), (0.6, 0.5), (0.9, 0.2)):
        page.do("point", plot="side", action="click", u=u, v=v)
        assert page.draw()["side"].extent == window
