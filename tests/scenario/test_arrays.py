"""A matrix is read in bulk, and yet each fault in one is named by its row."""

import pytest

from simulator.core.errors import InputError
from simulator.scenario.arrays import read_matrix


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([1, True], "Row 2 of x holds True"),
        ([1, "2"], "Row 2 of x holds '2'"),
        ([1, None], "Row 2 of x holds empty"),
        ([1, [2]], r"Row 2 of x holds \[2\]"),
        ([1, float("nan")], "Row 2 of x holds nan"),
        ([1, -101], "Row 2 of x holds -101"),
        ([1, 10**400], "Row 2 of x holds 1000"),
        ([1], "Row 2 of x has 1 numbers"),
        ([], "Row 2 of x must be a list"),
        (3, "Row 2 of x must be a list"),
    ],
)
def test_a_fault_is_named(row, message):
    with pytest.raises(InputError, match=message):
        read_matrix("x", [[0, 0.5], row], largest=100)


def test_rows_without_numbers_are_refused():
    with pytest.raises(InputError, match="Row 1 of x must be a list"):
        read_matrix("x", [[], []])
