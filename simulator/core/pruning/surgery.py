"""Taking connections out of a network, and making up for them.

A neuron is cut by cutting its outgoing connections: with none left it goes, like any other.
"""

from dataclasses import replace
from itertools import compress

import numpy as np

from simulator.core.arrays import Array, Mask, Vector
from simulator.core.errors import InputError
from simulator.core.model.network import Network, flatten
from simulator.core.model.state import State
from simulator.core.pruning.activity import activity_of

LAST_PATH = "That is the last path from the inputs to an output, so it cannot be cut."


def connections(state: State) -> Mask:
    """The weights that are left, less the biases."""
    return state.kept & ~state.problem.network.is_bias


def outgoing(network: Network, column: int, index: int) -> Mask:
    """The connections that leave a neuron. The inputs are column 0."""
    marks = np.zeros(network.size, dtype=bool)
    network.layers(marks)[column][:, index + 1] = True
    return marks


def severs(state: State, lost: Mask) -> bool:
    """Whether losing these connections would leave an output with no path from the inputs."""
    network = state.problem.network
    return bool((_fed(network, state.kept)[-1] & ~_fed(network, state.kept & ~lost)[-1]).any())


def survivors(network: Network, kept: Mask) -> list[Mask]:
    """For each column, the neurons that lie on a path from the inputs to an output."""
    alive = _fed(network, kept)
    alive[-1] = np.ones_like(alive[-1])
    for column, links in list(enumerate(network.layers(kept)))[:0:-1]:
        alive[column] &= links[alive[column + 1], 1:].any(axis=0)
    return alive


def without(state: State, lost: Mask, weights: Vector | None = None) -> State:
    """The network with these connections at zero for good, less any neuron that this strands."""
    if severs(state, lost):
        raise InputError(LAST_PATH)
    problem, network = state.problem, state.problem.network
    kept = state.kept & ~lost
    weights = np.where(kept, state.weights if weights is None else weights, 0.0)
    alive = survivors(network, kept)
    if all(column.all() for column in alive):
        return state.edited(problem, weights, kept)
    # A neuron with no inputs left sends a constant, which the next biases can send for it.
    constants = problem.respond(weights, problem.train.inputs[:1]).signals
    for layer, signal, fed in zip(
        network.layers(weights)[1:], constants, _fed(network, kept)[1:], strict=False
    ):
        layer[:, 0] += layer[:, 1:][:, ~fed].dot(signal[1:, 0][~fed])

    def closed_up(flat: Array) -> Array:
        layers = zip(network.layers(flat), alive, alive[1:], strict=False)
        return flatten([layer[to][:, np.append(True, source)] for layer, source, to in layers])

    numbers = tuple(map(tuple, map(compress, problem.numbers, alive[1:])))
    model = replace(problem.model, hidden=tuple(map(len, numbers)))
    smaller = replace(problem, model=model, numbers=numbers)
    return state.edited(smaller, closed_up(weights), closed_up(kept))


def folded(state: State, lost: Mask) -> Vector:
    """The weights with w × mean(h) of each lost connection added to the bias that it fed."""
    network, weights = state.problem.network, state.weights.copy()
    for layer, cut, signal in zip(
        network.layers(weights), network.layers(lost), activity_of(state).signals, strict=True
    ):
        layer[:, 0] += (layer * cut).dot(signal.mean(axis=1))
    return weights


def refitted(state: State, lost: Mask) -> Vector:
    """The weights with each lost signal regressed on those that survive, and handed to them."""
    problem, network, weights = state.problem, state.problem.network, state.weights.copy()
    left = state.kept & ~lost & (~network.is_bias | (problem.model.bias != "none"))
    for layer, cut, stays, signal in zip(
        network.layers(weights),
        network.layers(lost),
        network.layers(left),
        activity_of(state).signals,
        strict=True,
    ):
        alike: dict[bytes, list[int]] = {}  # Neurons with the same sources share one regression.
        for row in np.flatnonzero(cut.any(axis=1)):
            alike.setdefault(stays[row].tobytes(), []).append(int(row))
        for rows in alike.values():
            sources, missing = stays[rows[0]], (layer[rows] * cut[rows]).dot(signal)
            shares = np.linalg.lstsq(signal[sources].T, missing.T, rcond=1e-10)[0]
            layer[np.ix_(np.array(rows), np.flatnonzero(sources))] += shares.T
    return weights


def _fed(network: Network, kept: Mask) -> list[Mask]:
    """For each column, the neurons that the inputs reach."""
    fed: list[Array] = [np.ones(network.sizes[0], dtype=bool)]
    for links in network.layers(kept):
        fed.append(np.asarray(links[:, 1:][:, fed[-1]].any(axis=1)))
    return fed
