"""One neuron's boundary as a straight line on the plane, and the ways a hand can move it."""

import numpy as np

from simulator.core.analysis.separability import Margin
from simulator.core.arrays import Array, Matrix, Vector
from simulator.core.data.dataset import Extent
from simulator.core.data.features import RAW
from simulator.core.model.problem import Problem

_TURN = np.linspace(0, 2 * np.pi, 97)


def draws_lines(problem: Problem) -> bool:
    """Whether each unit's v = 0 is a straight line on the plane of its two inputs."""
    data = problem.data
    return bool(data.classes) and data.inputs.shape[1] == 2 and problem.model.features == RAW


def in_data_units(problem: Problem, weights: Vector) -> Vector:
    """The (b, w1, w2) that give the same sums on unscaled points."""
    if not (scale := problem.input_scale):
        return weights
    slopes = weights[1:] / scale.spread
    return np.append(weights[0] - slopes @ scale.centre, slopes)


def _in_network_units(problem: Problem, line: Vector) -> Vector:
    if not (scale := problem.input_scale):
        return line
    return np.append(line[0] + line[1:] @ scale.centre, line[1:] * scale.spread)


def on_plane(problem: Problem, inputs: Array) -> Array:
    """Where inputs, as the neuron sees them, lie among the unscaled points."""
    return problem.input_scale.undo(inputs) if problem.input_scale else inputs


def crossing(line: Vector, extent: Extent) -> Matrix:
    """The part of b + w·x = 0 inside the extent: one row (x0, y0, x1, y1), or none."""
    left, right, bottom, top = extent
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])
    sums = line[0] + corners @ line[1:]
    edges = np.flatnonzero((sums[:-1] > 0) != (sums[1:] > 0))
    shares = sums[edges] / (sums[edges] - sums[edges + 1])
    ends: Matrix = corners[edges] + shares[:, None] * (corners[edges + 1] - corners[edges])
    return ends.reshape(-1, 4)


def margin_shapes(problem: Problem, margin: Margin) -> tuple[Matrix, Matrix]:
    """The two edges u·x = ±γ about the widest separator u, and points of the circle ‖x‖ = R."""
    has_one = len(margin.direction) == 3
    direction = margin.direction if has_one else np.append(0.0, margin.direction)
    lines = [direction + np.array([side * margin.gamma, 0, 0]) for side in (-1, 1)]
    edges = np.vstack([crossing(in_data_units(problem, w), problem.data.extent) for w in lines])
    radius = np.sqrt(max(margin.radius**2 - has_one, 0))
    return edges, on_plane(problem, radius * np.column_stack([np.cos(_TURN), np.sin(_TURN)]))


def through(problem: Problem, weights: Vector, point: Vector) -> Vector:
    """The weights with their line slid onto a point; with no bias, turned onto it."""
    [x], normal = problem.design(point[None])[:, 1:], weights[1:]
    if problem.model.bias != "none":
        return np.append(-normal @ x, normal)
    if not x.any():
        return weights
    turned = np.array([-x[1], x[0]]) * np.hypot(*normal) / np.hypot(*x)
    return np.append(0.0, turned if turned @ normal >= 0 else -turned)


def turned(problem: Problem, weights: Vector, normal: Vector, pivot: Vector) -> Vector:
    """The weights for a new normal in the data's units, the line staying as far from the pivot."""
    old = in_data_units(problem, weights)
    stretch = np.hypot(*normal) / np.hypot(*old[1:])
    bias = stretch * (old[0] + old[1:] @ pivot) - normal @ pivot
    new = _in_network_units(problem, np.append(bias, normal))
    return new if problem.model.bias == "learned" else np.append(weights[0], new[1:])
