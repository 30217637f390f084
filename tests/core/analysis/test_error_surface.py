"""Least squares, rate limits, slices of the error surface, and what the optimisers see."""

from itertools import product

import numpy as np
import pytest

from simulator.core.analysis.bowl import bowl_of, in_own_units, rate_limits
from simulator.core.analysis.contours import conics, contour, grid
from simulator.core.analysis.error_grid import error_grid
from simulator.core.analysis.next_step import NextStep
from simulator.core.analysis.standings import standings_of
from simulator.core.data.dataset import Dataset
from simulator.core.data.presets import Recipe
from simulator.core.learning.landscape import Landscape
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.training import trained
from simulator.core.model.changes import with_settings
from simulator.core.model.problem import Problem
from simulator.core.model.settings import Model, Training
from simulator.core.model.state import State

pytestmark = pytest.mark.quick
# Data and certified values: NIST Statistical Reference Datasets, linear regression (public domain).
NORRIS = """
0.2 0.1   337.4 338.8   118.2 118.1   884.6 888   10.1 9.2   226.5 228.1
666.3 668.5   996.3 998.5   448.6 449.1   777 778.9   558.2 559.2   0.4 0.3
0.6 0.1   775.5 778.1   666.9 668.8   338 339.3   447.5 448.9   11.6 10.8
556 557.7   228.1 228.3   995.8 998   887.6 888.8   120.2 119.6   0.3 0.3
0.3 0.6   556.8 557.6   339.1 339.3   887.2 888   999 998.5   779 778.9
11.1 10.2   118.3 117.6   229.2 228.9   669.1 668.4   448.9 449.2   0.5 0.2
"""
NORRIS_CERTIFIED = [-0.262323073774029, 1.00211681802045]
LONGLEY = """
83 234289 2356 1590 107608 1947 60323
88.5 259426 2325 1456 108632 1948 61122
88.2 258054 3682 1616 109773 1949 60171
89.5 284599 3351 1650 110929 1950 61187
96.2 328975 2099 3099 112075 1951 63221
98.1 346999 1932 3594 113270 1952 63639
99 365385 1870 3547 115094 1953 64989
100 363112 3578 3350 116219 1954 63761
101.2 397469 2904 3048 117388 1955 66019
104.6 419180 2822 2857 118734 1956 67857
108.4 442769 2936 2798 120445 1957 68169
110.8 444546 4681 2637 121950 1958 66513
112.6 482704 3813 2552 123366 1959 68655
114.2 502601 3931 2514 125368 1960 69564
115.7 518173 4806 2572 127852 1961 69331
116.9 554894 4007 2827 130081 1962 70551
"""
LONGLEY_CERTIFIED = [
    -3482258.63459582,
    15.0618722713733,
    -0.035819179292591,
    -2.02022980381683,
    -1.03322686717359,
    -0.0511041056535807,
    1829.15146461355,
]
SOLVERS = ("newton", "gauss-newton", "levenberg-marquardt")
SQUARE = (-3.0, 3.0, -3.0, 3.0)


def neuron(data, output="linear", *, scaling=False, bias="learned", weights=None, **training):
    model = Model(output=output, scaling=scaling, bias=bias)
    problem = Problem.of(data, model, Training(**{"rule": "delta", "batch": "all"} | training))
    return State.start(problem, None if weights is None else np.array(weights, dtype=float))


def classic(surface, optimiser, at=None, **training):
    weights = at and (0, *at)
    return neuron(
        Recipe().make(), surface=surface, optimiser=optimiser, weights=weights, **training
    )


def random_fit(seed, rows=23):
    rng = np.random.default_rng(seed)
    columns = rng.integers(1, 6)
    inputs = rng.normal(rng.normal(), rng.uniform(0.3, 3, columns), (rows, columns))
    return Dataset.measured(inputs, rng.normal(size=(rows, 1)))


@pytest.mark.parametrize("scaling", [False, True])
@pytest.mark.parametrize(
    ("text", "certified"),
    [(NORRIS, NORRIS_CERTIFIED), (LONGLEY, LONGLEY_CERTIFIED)],
    ids=["Norris", "Longley"],
)
def test_least_squares_gives_the_certified_values(text, certified, scaling):
    rows = np.array(text.split(), dtype=float).reshape(-1, len(certified))
    state = neuron(Dataset.measured(rows[:, :-1], rows[:, -1:]), scaling=scaling)
    by_rule = trained(with_settings(state, {"training.rule": "least-squares"}), steps=1)
    for weights in (bowl_of(state).bottom, by_rule.weights):
        assert in_own_units(state.problem, weights)[0] == pytest.approx(certified, rel=1e-8)


def test_newton_follows_the_known_iterates_on_rosenbrock():
    """Rosenbrock's (1960) valley, from his starting point."""
    state = classic("rosenbrock", "newton")
    for known in ((-1.1752809, 1.38067416), (0.76311487, -3.17503385), (0.76342968, 0.58282478)):
        state = trained(state, steps=1)
        assert state.weights[1:] == pytest.approx(known, abs=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_batch_descent_converges_just_under_the_limit_and_diverges_just_over(seed):
    reduction, bias = ("mean", "sum")[seed % 2], ("learned", "frozen", "none")[seed % 3]
    state = neuron(random_fit(seed), reduction=reduction, bias=bias)
    inputs = state.problem.train.inputs[:, state.free]
    largest = np.linalg.norm(inputs, 2) ** 2 / (len(inputs) if reduction == "mean" else 1)
    limit = rate_limits(state).unstable
    assert limit == pytest.approx(2 / largest)
    under, over = (with_settings(state, {"training.rate": k * limit}) for k in (0.98, 1.02))
    values = rate_limits(state).eigenvalues
    steps = max(int(5 * values[-1] / values[0]), 400)
    assert trained(under, steps=steps).weights == pytest.approx(bowl_of(state).bottom, abs=1e-3)
    assert trained(over, steps=2000).progress.status == "diverged"


@pytest.mark.parametrize(("size", "reduction"), list(product((1, 2, 5, 22), ("mean", "sum"))))
def test_no_batch_is_stiffer_than_the_limit_shown(size, reduction):
    for seed in range(10):
        state = neuron(random_fit(seed), batch=size, reduction=reduction)
        inputs, limits = state.problem.train.inputs, rate_limits(state)
        batches = np.split(np.random.default_rng(seed).permutation(inputs), range(size, 23, size))
        stiffest = max(
            np.linalg.norm(rows, 2) ** 2 / (len(rows) if reduction == "mean" else 1)
            for rows in batches
        )
        assert stiffest <= limits.stiffness * (1 + 1e-12)
        assert size > 1 or limits.stiffness == pytest.approx(stiffest)


@pytest.mark.parametrize("optimiser", SOLVERS)
@pytest.mark.parametrize("output", ["linear", "tanh", "logistic"])
def test_singular_matrices_never_crash(optimiser, output):
    tables = [[[1, 1]], [[0, 0], [0, 0]], [[1, 2], [2, 4], [3, 6]], [[1e9, 1e9], [1e9, -1e9]]]
    for rows, weights in product(tables, (None, (0, 0, 0), (500, 500, 500))):
        data = Dataset.labelled(np.array(rows, dtype=float), np.arange(len(rows)) % 2)
        state = neuron(data, output, optimiser=optimiser, weights=weights)
        assert np.isfinite(NextStep(state).model_contours((1, 2))).all()
        assert np.isfinite(NextStep(state).eigenvalues).all()
        assert np.isfinite(trained(state, steps=3).weights).all()


@pytest.mark.parametrize("optimiser", SOLVERS[:2])
def test_on_a_linear_neuron_one_step_is_least_squares(optimiser):
    state = neuron(random_fit(3), optimiser=optimiser)
    assert trained(state, steps=1).weights == pytest.approx(bowl_of(state).bottom)


@pytest.mark.parametrize("output", ["linear", "tanh", "logistic"])
@pytest.mark.parametrize("axes", [(4, 5), (8, 6)])
def test_a_slice_has_the_heights_of_the_error(output, axes):
    state = neuron(Recipe.of("three-clouds").make(), output, reduction="sum", l1=0.2, l2=0.1)
    found = error_grid(state.problem, state.weights, axes, SQUARE)
    assert not found.groups
    assert found.heights.ravel()[::97] == pytest.approx(true_heights(state, axes, found, 97))


@pytest.mark.parametrize("preset", ["gaussians", "moons", "hills"])
def test_a_slice_for_many_points_is_close(preset):
    state = neuron(Recipe(preset, 3000).make(), "tanh")
    found = error_grid(state.problem, state.weights, (1, 2), SQUARE)
    assert 0 < found.groups <= 200
    gap = found.heights.ravel()[::11] - true_heights(state, (1, 2), found, 11)
    assert abs(gap).max() < 0.02 * np.ptp(found.heights)


def true_heights(state, axes, found, every):
    places = grid(SQUARE, len(found.heights))[::every]
    weights = np.tile(state.weights, (len(places), 1))
    weights[:, axes] = places
    return [Landscape.of(state.problem, state.free).error(row) for row in weights]


def test_the_jacobian_and_hessian_match_finite_differences():
    state = neuron(Recipe().make(), "tanh")
    ahead, train, nudges = NextStep(state), state.problem.train, 1e-4 * np.eye(3)

    def errors(w):
        return train.targets[:, 0] - np.tanh(train.inputs @ w)

    def slopes(f, w):
        return np.array([f(w + h) - f(w - h) for h in nudges]).T / 2e-4

    def gradient(w):
        return slopes(lambda at: (errors(at) ** 2).mean() / 2, w)

    jacobian = slopes(errors, state.weights)
    assert ahead.jacobian(20) == pytest.approx(jacobian, abs=1e-6)
    assert ahead.gauss_newton_matrix == pytest.approx(jacobian.T @ jacobian / 20, abs=1e-6)
    assert ahead.hessian == pytest.approx(slopes(gradient, state.weights), abs=1e-6)


def test_the_model_of_a_bowl_is_its_own_contour():
    ends = NextStep(classic("quadratic", "newton", (1, 1))).model_contours((1, 2))
    assert set((ends[:, 0] ** 2 + 10 * ends[:, 1] ** 2).round(9)) == {11, 3.3}


def test_level_lines_lie_on_their_levels():
    curve, centre = np.array([[1.0, 3.0], [3.0, -2.0]]), np.array([0.5, -1])
    x, y = (grid(SQUARE, 101) - centre).T
    heights = (x * x + 6 * x * y - 2 * y * y).reshape(101, 101)
    for ends in (conics(curve, centre, np.array([2.0])), contour(heights, SQUARE, 2)):
        moves = ends.reshape(-1, 2) - centre
        assert len(moves) > 50
        assert (moves @ curve * moves).sum(axis=1) == pytest.approx(2, abs=0.01)


def test_newton_finds_a_saddle_as_readily_as_a_minimum():
    for surface, at, shape in (
        ("saddle", None, "saddle"),
        ("basins", (-0.1, 1), "saddle"),
        ("basins", (-1.5, 1), "bowl"),
    ):
        end = NextStep(trained(classic(surface, "newton", at), steps=12))
        assert (end.is_level, end.shape) == (True, shape)


def test_only_those_who_get_there_arrive():
    runs = [Timeline(classic("quadratic", name)) for name in ("descent", "newton")]
    for run in runs:
        run.advance(3)
    slow, quick = standings_of(runs)
    assert (slow.finish, quick.finish.by.steps) == (None, 1)
