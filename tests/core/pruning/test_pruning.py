from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr
from sklearn.linear_model import LinearRegression

from simulator.core.analysis.quality import quality
from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.learning.training import trained
from simulator.core.model.activations import HIDDEN
from simulator.core.model.changes import with_settings
from simulator.core.pruning.automatic import prune_automatically
from simulator.core.pruning.neuron_scores import NEURON_SCORES
from simulator.core.pruning.ranking import rank, size
from simulator.core.pruning.retraining import grow, retrain
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import cut, pruned, shrink
from simulator.core.pruning.surgery import connections
from simulator.core.pruning.weight_scores import WEIGHT_SCORES
from simulator.core.work import finish
from simulator.scenario.document import read_scenario

EVERY_SCORE = [Pruning(score=name) for name in NEURON_SCORES]
EVERY_SCORE += [Pruning("weights", weight_score=name) for name in WEIGHT_SCORES]


def network(preset="moons", data=None, training=None, **model):
    document = {"format": 1, "view": {"chapter": "pruning"}, "model": model}
    document |= {"data": data or {"preset": preset}, "training": training or {}}
    return read_scenario(document).state


def ranked(state, **settings):
    return finish(rank(state, Pruning(**settings)))


def outputs(state):
    return state.problem.predict(state.weights, state.problem.data.inputs)


def by_hand(state, hold=None):
    """Each hidden layer's outputs and the errors of a tanh network, one neuron held if asked."""
    signal, hidden = state.problem.train.inputs[:, 1:], []
    for column, layer in enumerate(state.layers, 1):
        signal = np.tanh(layer[:, 0] + signal @ layer[:, 1:].T)
        hidden.append(signal.copy())
        if hold and hold[0] == column:
            signal[:, hold[1]] = signal[:, hold[1]].mean()
    return hidden, state.problem.train.targets - signal


@pytest.fixture(scope="module")
def moons():
    return finish(grow(network()))


@pytest.mark.quick
@pytest.mark.parametrize(("preset", "hidden"), [("moons", [5]), ("three-clouds", [4, 3])])
def test_neuron_scores_match_their_definitions(preset, hidden):
    state = trained(network(preset, hidden=hidden), epochs=5)
    signals, e = by_hand(state)
    found = {name: ranked(state, score=name).values for name in NEURON_SCORES}
    places = [(column, j) for column, count in enumerate(hidden, 1) for j in range(count)]
    for item, (column, j) in enumerate(places):
        h, w = signals[column - 1][:, j], state.layers[column][:, j + 1]
        _, without = by_hand(state, (column, j))
        c = w[0] * (h - h.mean())
        terms = np.column_stack([c / c.std(), (c / c.std()) ** 2])
        fitted = LinearRegression().fit(terms, without).predict(terms)
        expected = {
            "nonecs": abs(pearsonr(h, np.linalg.norm(without, axis=1))[0]),
            "nenecs": pearsonr((without - e).ravel(), without.ravel())[0],
            "neneps": (fitted**2).sum(axis=1).mean(),
            "ablation": 0.5 * (without**2 - e**2).sum(axis=1).mean(),
            "magnitude": np.linalg.norm(w),
        }
        assert {name: found[name][item] for name in expected} == pytest.approx(expected)


@pytest.mark.quick
@pytest.mark.parametrize("score", ["nonecs", "nenecs", "neneps", "ablation"])
def test_a_neuron_that_adds_no_variance_scores_zero(score):
    state = network(hidden=[3], activation="relu")
    weights = state.weights.copy()
    first, second = state.problem.network.layers(weights)
    first[0], first[1], second[0, 3] = (-100, 1, 1), (0.3, 0, 0), 0
    assert ranked(state.edited(weights=weights), score=score).values.tolist() == [0, 0, 0]


@pytest.mark.quick
def test_folding_is_the_network_with_the_neuron_held_at_its_mean():
    state = network(hidden=[4, 3])
    made = cut(ranked(state), 2, "fold")
    assert [layer.shape for layer in made.after.layers] == [(3, 3), (3, 4), (1, 4)]
    np.testing.assert_allclose(by_hand(made.after)[1], by_hand(state, (1, 2))[1], atol=1e-12)


@pytest.mark.quick
@pytest.mark.parametrize("activation", HIDDEN)
@pytest.mark.parametrize("bias", ["learned", "none"])
def test_removing_a_duplicate_with_refitting_leaves_the_outputs_unchanged(activation, bias):
    state = network("three-clouds", hidden=[6, 4], activation=activation, bias=bias)
    weights = state.weights.copy()
    first = state.problem.network.layers(weights)[0]
    first[4, 1:] = first[1, 1:] = 0.8, -0.5
    first[4, 0] = first[1, 0]
    state = state.edited(weights=weights)
    made = cut(ranked(state), 4, "refit")
    assert made.after.problem.model.hidden == (5, 4)
    np.testing.assert_allclose(outputs(made.after), outputs(state), atol=1e-9)
    assert abs(outputs(made.bare) - outputs(state)).max() > 1e-3


@pytest.mark.quick
@pytest.mark.parametrize("units", [1, 1000])
def test_surgeon_is_exact_on_a_linear_model_at_its_optimum(units):
    random = np.random.default_rng(3)
    x = random.normal(size=(60, 4)) @ random.normal(size=(4, 4)) * (1, units, 1, 1) + 2
    d = x @ random.normal(size=4) / units + random.normal(size=60)
    document = {"format": 1, "data": {"inputs": x.tolist(), "targets": d[:, None].tolist()}}
    best = trained(read_scenario(document | {"training": {"rule": "least-squares"}}).state, steps=1)
    ranking = ranked(best, remove="weights", weight_score="surgeon")
    for item in range(1, 5):
        after = cut(ranking, item, "fold").after
        assert after.train.loss - best.train.loss == pytest.approx(ranking.values[item], rel=1e-7)
        fit = LinearRegression().fit(np.delete(x, item - 1, axis=1), d)
        np.testing.assert_allclose(np.delete(after.weights, item), [fit.intercept_, *fit.coef_])


@pytest.mark.quick
def test_damage_uses_the_diagonal_of_the_gauss_newton_matrix():
    state = network("three-clouds", hidden=[3, 2])

    def slope(index):
        nudge = 1e-6 * (np.arange(len(state.weights)) == index)
        up, down = (outputs(state.edited(weights=state.weights + s * nudge)) for s in (1, -1))
        return (up - down) / 2e-6

    diagonal = [(slope(q) ** 2).sum(axis=1).mean() for q in range(len(state.weights))]
    found = ranked(state, remove="weights", weight_score="damage").values
    np.testing.assert_allclose(found, 0.5 * np.array(diagonal) * state.weights**2, rtol=1e-5)


@pytest.mark.quick
@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_cut_weights_stay_zero_under_every_optimiser(optimiser):
    state = network(hidden=[4])
    for item in (1, 5):
        state = cut(ranked(state, remove="weights"), item, "fold").after
    changes = {"training.optimiser": optimiser, "training.l2": 0.01, "training.damping": 1.0}
    after = trained(with_settings(state, changes), epochs=3)
    assert after.weights[[1, 5]].tolist() == [0, 0]
    assert (after.weights != state.weights)[state.kept].all()


@pytest.mark.quick
def test_a_neuron_with_no_inputs_left_goes_and_hands_its_constant_to_the_bias():
    state = network(hidden=[2], weights=[[[0.5, 1, 2], [0.1, 3, 4]], [[0.2, 5, 6]]])
    for item in (1, 2):
        state = cut(ranked(state, remove="weights"), item, "none").after
    assert state.problem.model.hidden == (1,)
    np.testing.assert_allclose(state.weights, [0.1, 3, 4, 0.2 + 5 * np.tanh(0.5), 6])


@pytest.mark.quick
def test_the_last_path_cannot_be_cut():
    state = finish(shrink(network(hidden=[3, 3]), Pruning("weights"), 0))
    assert (state.problem.model.hidden, connections(state).sum()) == ((1, 1), 3)
    for ranking in (ranked(state), ranked(state, remove="weights")):
        assert ranking.lowest is None
        for item in ranking.order:
            with pytest.raises(InputError, match="last path"):
                cut(ranking, item, "fold")


@pytest.mark.quick
@given(
    settings=st.sampled_from(EVERY_SCORE),
    repair=st.sampled_from(["none", "fold", "refit", "retrain"]),
    preset=st.sampled_from(["xor", "three-clouds", "line", "slope"]),
    hidden=st.lists(st.integers(2, 3), min_size=1, max_size=3),
    activation=st.sampled_from(list(HIDDEN)),
    bias=st.sampled_from(["learned", "frozen", "none"]),
)
def test_any_network_shrinks_to_a_connected_one(settings, repair, preset, hidden, activation, bias):
    model = {"hidden": hidden, "activation": activation, "bias": bias}
    settings = replace(settings, repair=repair, epochs=1)
    state = finish(shrink(network(preset, **model), settings, 0))
    assert np.isfinite(state.weights).all()
    assert not state.weights[~state.kept].any()
    paths = np.ones(state.problem.network.sizes[0])
    for links in state.problem.network.layers(state.kept):
        paths = links[:, 1:] @ paths
        assert paths.all()
    if settings.of_neurons:
        assert set(state.problem.model.hidden) == {1}
    else:
        assert paths.max() == 1


@pytest.mark.quick
def test_the_test_points_change_nothing(moons):
    data = moons.problem.data
    flipped = np.where(data.held_out[:, None], -1, 1)
    spoiled = replace(data, inputs=data.inputs * (2 - flipped), targets=data.targets * flipped)
    twin = moons.edited(replace(moons.problem, data=spoiled))
    assert quality(twin, test=True) < 0.5
    for settings in EVERY_SCORE:
        assert (finish(rank(twin, settings)).values == finish(rank(moons, settings)).values).all()
    ours, theirs = (finish(prune_automatically(s, Pruning())).state for s in (moons, twin))
    assert ours.weights.tolist() == theirs.weights.tolist()


@pytest.mark.quick
def test_automatic_pruning_stops_in_tolerance_and_takes_back_the_last_cut(moons):
    outcome = finish(prune_automatically(moons, Pruning()))
    assert size(outcome.state, Pruning()) <= 4
    assert quality(outcome.state) >= quality(moons) - 0.01
    assert quality(outcome.state, test=True) >= quality(moons, test=True) - 0.015
    assert outcome.taken_back > 1


@pytest.mark.quick
@pytest.mark.parametrize(("remove", "keep"), [("neurons", 1), ("neurons", 9), ("weights", 40)])
def test_automatic_pruning_to_a_size_goes_there_whatever_it_costs(moons, remove, keep):
    settings = Pruning(remove, keep=keep, epochs=3)
    left = size(finish(prune_automatically(moons, settings)).state, settings)
    assert keep - 2 * (remove == "weights") <= left <= keep  # A stranded neuron takes two more.


@pytest.mark.quick
def test_retraining_that_diverges_keeps_the_network():
    wild = network(activation="linear", output="linear", training={"optimiser": "descent"})
    wild = with_settings(wild, {"training.rate": 100.0})
    after = finish(retrain(wild, 5))
    assert (after.weights.tolist(), after.progress.status) == (wild.weights.tolist(), "running")


def test_the_named_scores_beat_random_with_six_neurons_left():
    presets = {"moons": 0.35, "circles": 0.25, "quadrants": 0.2}
    starts = [
        finish(grow(network(data={"preset": name, "noise": noise, "seed": seed}, seed=seed)))
        for name, noise in presets.items()
        for seed in (11, 12, 13, 14)
    ]
    mean = {
        score: np.mean([pruned(s, score, 6, seed=n).test.accuracy for n, s in enumerate(starts)])
        for score in ("nonecs", "nenecs", "neneps", "random")
    }
    assert min(mean["nonecs"], mean["nenecs"], mean["neneps"]) >= mean["random"] + 0.08


@pytest.mark.quick
def test_surgeon_is_refused_past_its_size():
    with pytest.raises(InputError, match="up to 400 weights, and this network has 1,185"):
        ranked(network(hidden=[32, 32]), remove="weights", weight_score="surgeon")
