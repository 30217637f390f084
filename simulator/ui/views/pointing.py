"""Says which weight, neuron or point a number is of, so that pointing at one lights them all.

An element's `data-of` holds such names, and web/page/pointing.js does the lighting.
"""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from simulator.core.analysis.chain import Link
from simulator.core.model.network import Network
from simulator.ui.numbers import number, products

POINT = "point"  # The one that the step on show presents.
ERROR = "error"  # The filter's diagram has a place for it.


def weight(index: int) -> str:
    return f"w{index}"


def neuron(column: int, row: int) -> str:
    return f"n{column}-{row}"


def neurons(network: Network, column: int) -> list[str]:
    return [neuron(column, row) for row in range(network.sizes[column])]


def weights_into(network: Network, layer: int, row: int) -> list[str]:
    """A neuron's own, the bias first."""
    first = Link(layer, row, 0).index(network)
    return [weight(first + source) for source in range(network.sizes[layer] + 1)]


def sources(network: Network, layer: int) -> list[str]:
    """What those weights multiply. The bias's 1 is nothing to point at, and inputs are a point."""
    return ["", *(f"{name} {POINT}" if not layer else name for name in neurons(network, layer))]


def number_of(name: str, text: str) -> Markup:
    """`text` is a number or a name of ours, which needs no escaping."""
    return Markup(f'<span data-of="{name}">{text}</span>' if name else text)


def vector_of(names: Iterable[str], values: Iterable[Any], digits: int) -> Markup:
    pairs = zip(names, values, strict=True)
    return Markup(f"({', '.join(number_of(n, number(value, digits)) for n, value in pairs)})")


def sum_of(
    weights: tuple[Iterable[str], Iterable[Any]],
    inputs: tuple[Iterable[str], Iterable[Any]],
    digits: int,
    *,
    bare_bias: bool = False,
) -> Markup:
    """A weighted sum of two lists of numbers, each given with its names.

    With `bare_bias` the first term is written without its ×1.
    """
    terms = zip(weights[0], inputs[0], products(weights[1], inputs[1], digits), strict=True)
    return Markup(
        " ".join(
            f"{sign}{number_of(of_w, w)}"
            + ("" if bare_bias and not place else f"×{number_of(of_x, x)}")
            for place, (of_w, of_x, (sign, w, x)) in enumerate(terms)
        )
    )
