import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.spatial import ConvexHull

from simulator.core.analysis.hull import convex_hull
from simulator.core.analysis.separability import judge, max_margin

SQUARE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
AND, XOR = np.array([[0, 0, 0, 1], [0, 1, 1, 0]])
FORMS = ["cloud", "lattice", "collinear", "repeated"]


def sample(form, rng):
    """Whole-number points, so that moving and stretching them changes no verdict."""
    count, size = rng.integers(1, 25), rng.integers(1, 5)
    points = rng.integers(-2, 3, (count, size))
    if form == "cloud":
        points = rng.integers(-500, 500, (count, size))
    elif form == "collinear":
        points = points[0] + rng.integers(-6, 7, (count, 1)) * points[-1]
    elif form == "repeated":
        points = points[rng.integers(0, min(count, 4), count)]
    labels = np.where(points @ rng.integers(-3, 4, size) + rng.integers(-2, 3) > 0, 1, -1)
    labels[0] *= rng.choice([1, -1])
    return points.astype(float), labels


def linear_program(points, labels, bias):
    """Maximise the smallest product, capped at 1, with the bias held as the model holds it."""
    count, size = points.shape
    rows = labels[:, None] * np.c_[np.ones(count), points]
    result = linprog(
        [0] * (size + 1) + [-1],
        A_ub=np.c_[-rows, np.ones(count)],
        b_ub=np.zeros(count),
        bounds=[(bias, bias), *[(None, None)] * size, (None, 1)],
    )
    assert result.success
    return -result.fun > 1e-7


def in_hull(spot, points, within):
    near = {"A_ub": np.r_[points.T, -points.T], "b_ub": np.r_[spot, -spot] + within}
    return linprog(np.zeros(len(points)), A_eq=np.ones((1, len(points))), b_eq=1, **near).success


@pytest.mark.parametrize("bias", [None, 0.0, 0.5, -2.0])
@pytest.mark.parametrize("form", FORMS)
def test_verdict_agrees_with_a_linear_program(form, bias):
    rng = np.random.default_rng(1)
    verdicts = set()
    for _ in range(40):
        points, labels = sample(form, rng)
        expected = linear_program(points, labels, bias)
        verdicts.add(expected)
        for scale in (1, 0.1, 5000, 1e-9, 1e150):
            assert judge(points * scale, labels, bias).separable == expected
    assert verdicts == {True, False}


@pytest.mark.parametrize("form", FORMS)
def test_distance_from_the_origin_changes_nothing_and_the_evidence_holds(form):
    rng = np.random.default_rng(2)
    for _ in range(60):
        points, labels = sample(form, rng)
        expected = linear_program(points, labels, None)
        for scale, shift in [(1, 0), (0.1, 70.3), (1000, 5000), (1, 1e6), (1, 1.7e9)]:
            moved = points * scale + shift
            verdict = judge(moved, labels)
            assert verdict.separable == expected
            if expected:
                assert verdict.margin.gamma > 0
                continue
            for side in (labels > 0, labels < 0):
                assert in_hull((verdict.spot - shift) / scale, points[side], within=1e-3)


@pytest.mark.quick
def test_margin_agrees_with_a_quadratic_program():
    rng = np.random.default_rng(3)
    for size in (2, 3, 5, 8):
        rows = rng.normal(size=(40, size))
        rows[:, 0] = np.abs(rows[:, 0]) + 0.05
        best = minimize(
            lambda w: w @ w / 2,
            20 * np.eye(size)[0],
            jac=lambda w: w,
            constraints={"type": "ineq", "fun": lambda w, rows=rows: rows @ w - 1},
            tol=1e-12,
        ).x
        margin = max_margin(rows)
        assert margin.gamma == pytest.approx(1 / np.linalg.norm(best), rel=1e-6)
        assert margin.direction == pytest.approx(best / np.linalg.norm(best), abs=1e-6)


@pytest.mark.quick
def test_and_gate_has_the_textbook_margin():
    margin = judge(SQUARE, AND).margin
    assert margin.direction == pytest.approx(np.array([-3, 2, 2]) / 17**0.5)
    assert (margin.gamma, margin.radius, margin.bound) == pytest.approx((17**-0.5, 3**0.5, 51))


@pytest.mark.quick
@pytest.mark.parametrize("centre", [1, 5000, 1e5])
def test_thin_margin_far_from_the_origin_keeps_its_precision(centre):
    margin = judge(centre + np.array([[-0.5], [0.5], [9]]), np.array([-1, 1, 1])).margin
    assert margin.gamma == pytest.approx(0.5 / np.hypot(centre, 1), rel=1e-4)


@pytest.mark.quick
def test_xor_overlaps_in_the_middle():
    assert judge(SQUARE, XOR).spot == pytest.approx([0.5, 0.5])
    rows = np.array([[-1], [1], [1], [-1]]) * np.c_[np.ones(4), SQUARE]
    assert max_margin(rows) is None
    assert max_margin(rows[:3]).gamma > 0


@pytest.mark.quick
def test_disjoint_hulls_can_fail_for_want_of_the_right_bias():
    for bias in (0.0, 1.0):
        verdict = judge(SQUARE, AND, bias)
        assert (verdict.separable, verdict.spot) == (False, None)
    assert judge(SQUARE, AND, -1.0).separable


@pytest.mark.quick
def test_no_points_are_separable():
    assert judge(np.empty((0, 2)), np.empty(0)).separable


@pytest.mark.quick
def test_one_point_among_thousands_turns_the_verdict():
    points = np.random.default_rng(4).uniform(0, 5000, (3000, 2))
    labels = points[:, 0] > points[:, 1]
    assert judge(points, labels).separable
    points[labels.argmax()] = (2000, 2100)
    assert not judge(points, labels).separable


@pytest.mark.quick
@pytest.mark.parametrize("count", [5, 30, 3000])
def test_hull_agrees_with_qhull(count):
    rng = np.random.default_rng(count)
    for points in (
        rng.normal(size=(count, 2)) * (1, 1000) + 5000,
        rng.integers(0, 9, (count, 2)),
    ):
        expected = points[ConvexHull(points).vertices].tolist()
        start = expected.index(min(expected))
        assert convex_hull(points).tolist() == expected[start:] + expected[:start]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("points", "corners"),
    [
        ([], []),
        ([[1, 2]] * 20, [[1, 2]]),
        ([[3, 4], [1, 2]], [[1, 2], [3, 4]]),
        ([[i, 2 * i] for i in range(20)], [[0, 0], [19, 38]]),
        ([[1, i % 7] for i in range(20)], [[1, 0], [1, 6]]),
    ],
)
def test_flat_hulls(points, corners):
    assert convex_hull(points).tolist() == corners
