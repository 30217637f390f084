import pytest

from simulator.ui.drawing.axes import ticks
from simulator.ui.drawing.picture import Picture
from simulator.ui.numbers import number, percent, weighted_sum

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.25, "−0.25"),
        (-1e-17, "0"),
        (100, "100"),
        (0.00234, "0.0023"),
        (3.21e-7, "3.2×10⁻⁷"),
        (float("nan"), "too large"),
    ],
)
def test_numbers_read_as_a_teacher_writes_them(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1 / 2000, "0.05%"), (0.5, "50.0%"), (1 - 1 / 5000, "99.98%"), (1, "100%")],
)
def test_one_in_thousands_is_neither_lost_nor_a_power_of_ten(share, text):
    assert percent(share) == text


def test_a_sum_folds_signs_into_its_operators():
    assert weighted_sum([-0.5, -2, 3], [1, -1, 2]).split() == ["−0.5×1", "−", "2×(−1)", "+", "3×2"]


def test_tiny_ticks_stay_short():
    _, y = ticks(Picture((0, 1, 0, 3e-10)), (300, 150))
    assert [text for _, text in y] == ["0", "10⁻¹⁰", "2×10⁻¹⁰", "3×10⁻¹⁰"]


@pytest.mark.parametrize(
    ("low", "high", "texts"),
    [(0.01, 10, ["10", "1", "0.1", "0.01"]), (1e-5, 1e10, ["10¹⁰", "10⁵", "1", "10⁻⁵"])],
)
def test_a_log_axis_keeps_to_one_notation(low, high, texts):
    _, found = ticks(Picture((0, 1, low, high), log_y=True), (300, 80))
    assert [text for _, text in found] == texts


def test_a_half_rounds_up_however_it_was_worked_out():
    assert number(0.49 - 0.05 * 0.83 - 0.49) == number(-0.05 * 0.83) == "−0.042"
    assert number(0.125, 2) == "0.13"


@pytest.mark.parametrize(
    ("right", "texts"), [(8000, ["0", "5000"]), (15_000, ["0", "5k", "10k", "15k"])]
)
def test_an_axis_counts_in_thousands_throughout_or_not_at_all(right, texts):
    found, _ = ticks(Picture((0, right, 0, 1)), (150, 80))
    assert [text for _, text in found] == texts
