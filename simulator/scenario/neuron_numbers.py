"""The `numbers` key: what a pruned network's hidden neurons are called, such as h₂ and h₇."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from simulator.core.errors import InputError
from simulator.core.model.problem import Problem
from simulator.core.model.settings import MOST_NEURONS


def read_numbers(where: str, section: Mapping[str, Any], problem: Problem) -> Problem:
    """Without the key, each layer counts from 1."""
    layers, hidden = section.get("numbers", []), problem.model.hidden
    if "numbers" in section and not (
        isinstance(layers, list) and len(layers) == len(hidden) and all(map(_fits, layers, hidden))
    ):
        raise InputError(
            f"{where}.numbers needs a list for each hidden layer, with a different whole number "
            f"from 1 to {MOST_NEURONS} for each of its neurons."
        )
    return replace(problem, numbers=tuple(map(tuple, layers)))


def write_numbers(problem: Problem) -> dict[str, Any]:
    """Nothing, unless cuts have left gaps."""
    usual = replace(problem, numbers=()).numbers
    return {} if problem.numbers == usual else {"numbers": list(map(list, problem.numbers))}


def _fits(layer: Any, neurons: int) -> bool:
    return (
        isinstance(layer, list)
        and all(type(number) is int and 1 <= number <= MOST_NEURONS for number in layer)
        and len(set(layer)) == len(layer) == neurons
    )
