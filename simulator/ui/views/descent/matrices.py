"""Small matrices, set in brackets."""

from markupsafe import Markup

from simulator.core.arrays import Matrix
from simulator.ui.html import Content, tag
from simulator.ui.numbers import number

MOST_COLUMNS = 4


def matrix(name: str, values: Matrix, digits: int, *, more: bool = False) -> Markup:
    """`more` adds a row of dots, for rows that are left out."""
    rows: list[Content] = [
        tag("tr", (tag("td", number(value, digits)) for value in row)) for row in values
    ]
    if more:
        rows.append(tag("tr.more", (tag("td", "⋯") for _ in values[0])))
    return tag("div.matrix", tag("span", f"{name} ="), tag("table", tag("tbody", rows)))
