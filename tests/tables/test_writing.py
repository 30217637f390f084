import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.tables import Choice, read_table, select, to_csv

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1+1"]
LABELS = [
    *("=1+1", "'=1+1", "'a", "-", "+", "NA", "1,5", "5%", "a;=1", 'say "hi"', "a\nb", "# a", "é"),
    *("<img src=x onerror=alert(1)>", "1 2 3", "a|b", "a\tb"),
]
NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


def one_line(name):
    return " ".join(name.split())


@pytest.mark.quick
@pytest.mark.parametrize("text", FORMULAS)
def test_formulas_stay_text_in_names_and_cells(text):
    rows = list(csv.reader(io.StringIO(to_csv([text], [[text]]))))
    assert rows == [["'" + text]] * 2


def test_numbers_stay_numbers():
    row = [-1.5, np.float64(-1e-20), np.int64(-3), 2.0, "-1", None, float("nan")]
    assert to_csv("abcdefg", [row]) == "a,b,c,d,e,f,g\n-1.5,-1e-20,-3,2,-1,,\n"


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*LABELS, "1", "2020"]), min_size=3, max_size=3, unique_by=one_line),
    st.lists(
        st.tuples(st.sampled_from(LABELS), NUMBERS, NUMBERS, st.sampled_from(["train", "test"])),
        min_size=1,
        max_size=6,
    ),
)
def test_what_is_written_reads_back(names, rows):
    table = read_table(to_csv([*names, "set"], rows).encode())
    got = select(table, Choice((1, 2), 0, "classes"))
    assert table.names[:3] == tuple(map(one_line, names))
    assert rows == [
        (got.class_names[label], *inputs, "test" if held_out else "train")
        for label, inputs, held_out in zip(got.labels, got.inputs, got.held_out, strict=True)
    ]
