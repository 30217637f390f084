import pytest

from simulator.core.declaration import read_number
from simulator.core.errors import InputError
from simulator.scenario.sections import setting_named

pytestmark = pytest.mark.quick


def parse(key, text):
    return setting_named(key).parse(key, text)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("data.size", "1,000", 1000),
        ("training.rate", "0,125", 0.125),
        ("data.gap", "−4", -4),
        ("training.batch", "all", "all"),
        ("training.stop_epochs", " ", None),
        ("model.hidden", "8, 8 2", (8, 8, 2)),
        ("model.hidden", "7-7-7-7", (7, 7, 7, 7)),
    ],
)
def test_values_are_read_as_people_type_them(key, text, value):
    assert parse(key, text) == value


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("view.speed", "1,000", "ambiguous"),
        ("training.rate", "nan", "from 0 to 1,000"),
        ("training.rate", "", "not empty"),
        ("training.batch", "2.5", "whole number"),
        ("model.hidden", "7, -7", "not -7"),
    ],
)
def test_other_values_are_refused_with_the_cause(key, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(key, text)


@pytest.mark.parametrize("text", ["1,000", "−1,250", " 12,500 "])
def test_every_typed_number_refuses_a_comma_that_could_mean_either(text):
    with pytest.raises(InputError, match="ambiguous"):
        read_number(text)


@pytest.mark.parametrize(("text", "value"), [("0,125", 0.125), ("−1,25", -1.25), ("1,2500", 1.25)])
def test_a_comma_that_cannot_group_thousands_is_a_decimal_mark(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [("1/8", 0.125), ("−3 / 1,5", -2), ("1/0", None), ("1/2/3", None), ("1e300/1e-300", None)],
)
def test_a_fraction_is_a_number(text, value):
    assert read_number(text) == value
