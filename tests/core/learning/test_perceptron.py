import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

from simulator.core.analysis.convergence import conditions, verdict_on
from simulator.core.analysis.line import crossing, in_data_units, through, turned
from simulator.core.data.dataset import PLANE, Dataset
from simulator.core.data.presets import Recipe
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.training import presenting, trained
from simulator.core.model.changes import suited, with_data, with_settings
from simulator.core.model.settings import Model, Training
from simulator.core.model.state import State

pytestmark = pytest.mark.quick
GRID = st.tuples(st.integers(-3, 3), st.integers(-3, 3))
MODELS = st.builds(
    Model,
    start=st.just("zero"),
    output=st.sampled_from(["sign", "step"]),
    bias=st.sampled_from(["learned", "none", "frozen"]),
    seed=st.integers(0, 99),
    scaling=st.booleans(),
)
TRAININGS = st.builds(
    Training,
    rate=st.sampled_from([0.01, 0.5, 3.0]),
    order=st.sampled_from(["listed", "shuffled", "random-mistake"]),
    tie=st.sampled_from(["low", "high"]),
)


def from_zero(data, **training):
    return State.start(suited(data, Model(start="zero"), Training(**training)))


@pytest.mark.parametrize("preset", ["separable", "overlapping", "random-line"])
@pytest.mark.parametrize("bias", ["learned", "none"])
def test_weights_agree_with_scikit_learn(preset, bias):
    data = Recipe.of(preset).make()
    start = np.array([0.013 * (bias == "learned"), -0.917, -0.629])  # Off zero, where ties differ.
    state = State.start(suited(data, Model(bias=bias), Training(rate=0.1)), start)
    theirs = Perceptron(eta0=0.2, shuffle=False, max_iter=7, tol=None, fit_intercept=start[0] != 0)
    theirs.fit(data.inputs, data.labels, coef_init=start[None, 1:].copy(), intercept_init=start[0])
    ours = trained(state, epochs=7)
    assert ours.progress.updates > 1
    assert ours.weights == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-12)


@given(
    st.lists(GRID, min_size=2, max_size=12),
    st.lists(GRID, min_size=2, max_size=4, unique=True),
    MODELS,
    TRAININGS,
)
def test_updates_never_exceed_the_bound(points, directions, model, training):
    points = np.array(points, dtype=float)
    labels = (points @ np.array(directions).T).argmax(axis=1)
    data = Dataset.labelled(points, labels, len(directions))
    timeline = Timeline(State.start(suited(data, model, training)))
    verdict = verdict_on(timeline.state)
    assume(verdict.separable)
    assert all(conditions(timeline).values())
    end = trained(timeline.state, epochs=int(verdict.margin.bound) + 2)
    assert end.progress.status == "converged"
    assert end.progress.updates <= verdict.margin.bound + 1e-9


def test_the_bound_for_and_is_known_by_hand():
    margin = verdict_on(from_zero(Recipe.of("and").make())).margin  # Best: (−3, 2, 2)/√17.
    assert (margin.radius**2, margin.gamma**-2, margin.bound) == pytest.approx((3, 17, 51))


@given(st.lists(st.tuples(GRID, st.integers(0, 2)), min_size=1, max_size=7), st.booleans())
def test_the_verdict_on_three_classes_agrees_with_a_linear_program(rows, frozen):
    points, labels = (np.array(column) for column in zip(*rows, strict=True))
    model = Model(bias="frozen" if frozen else "learned")
    state = State.start(suited(Dataset.labelled(1.0 * points, labels, 3), model, Training()))
    biases, leads = state.layers[0][:, 0], []
    for x, own in zip(points, labels, strict=True):
        for other in {0, 1, 2} - {own}:
            lead = np.zeros((3, 3))
            lead[own], lead[other] = (1, *x), (-1, *-x)
            leads.append([*lead.ravel(), -1])
    fixed = [(biases[k // 3],) * 2 if frozen and k % 3 == 0 else (None, None) for k in range(9)]
    best = linprog([0] * 9 + [-1], -np.array(leads), [0] * len(leads), bounds=[*fixed, (None, 1)])
    assert verdict_on(state).separable == (-best.fun > 1e-7)


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        (lambda state: presenting(state, 2), set()),
        (lambda state: with_settings(state, {"training.order": "shuffled"}), set()),
        (lambda state: with_settings(state, {"training.rate": 2.0}), {"steady"}),
        (lambda state: with_settings(state, {"training.batch": "all"}), {"single"}),
        (lambda state: state.edited(weights=-state.weights), {"untouched"}),
        (lambda state: with_data(state, state.problem.data.moved(0, -1, 0)), {"untouched"}),
    ],
)
def test_the_theorem_is_claimed_only_while_a_run_keeps_to_it(change, broken):
    timeline = Timeline(from_zero(Recipe.of("and").make()))
    timeline.advance(6)
    timeline.edit(change(timeline.state))
    timeline.advance(2)
    assert {name for name, kept in conditions(timeline).items() if not kept} == broken
    timeline.go_to(5)
    assert all(conditions(timeline).values())


def test_a_line_is_cut_to_the_plane():
    assert crossing(np.array([2.0, 1, 1]), PLANE).tolist() == [[1, -3, -3, 1]]
    assert not len(crossing(np.array([9.0, 1, 1]), PLANE))


@pytest.mark.parametrize("bias", ["learned", "none"])
@pytest.mark.parametrize("scaling", [False, True])
def test_a_dragged_line_lands_under_the_pointer(bias, scaling):
    model = Model(bias=bias, scaling=scaling)
    state = State.start(suited(Recipe.of("separable").make(), model, Training()))
    problem, spot = state.problem, np.array([1.5, -2.0])
    moved = through(problem, state.weights, spot)
    assert problem.design(spot[None]) @ moved == pytest.approx([0])
    assert np.hypot(*moved[1:]) == pytest.approx(np.hypot(*state.weights[1:]))
    new = turned(problem, state.weights, spot, np.zeros(2))
    assert in_data_units(problem, new)[1:] == pytest.approx(spot)
    assert (moved[0] == new[0] == 0) == (bias == "none")
