import argparse
import json

import pytest

from simulator.commands import data as command
from simulator.core.errors import InputError

TABLE = "x,y,kind\n1.5,-2.25,a\n3,4.5,b\n"


@pytest.fixture
def data(tmp_path, capsys):
    def run(text, *flags):
        path = tmp_path / "table.csv"
        if text is not None:
            path.write_text(text)
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        command.run(parser.parse_args([str(path), *flags]))
        return capsys.readouterr()

    return run


def test_json(data):
    assert json.loads(data(TABLE, "--json").out) == {
        "rows": 2,
        "skipped": 0,
        "columns": {"inputs": ["x", "y"], "target": "kind"},
        "inputs": [[1.5, -2.25], [3.0, 4.5]],
        "targets": ["a", "b"],
        "classes": {"a": 1, "b": 1},
    }


@pytest.mark.parametrize("flags", [["--inputs", "2", "--target", "X"], ["--target", "1"]])
def test_columns_by_name_or_number(data, flags):
    report = json.loads(data(TABLE, "--json", *flags).out)
    assert report["columns"] == {"inputs": ["y"], "target": "x"}
    assert (report["targets"], report["classes"]) == ([1.5, 3], {})


def test_skipped_rows_are_explained(data):
    reason = '1 row skipped (line 4): "x" has no value.\n'
    assert data(TABLE + "NA,1,a", "--json").err == reason
    summary = data(TABLE + "NA,1,a").out
    assert '"kind": "a" 1, "b" 1' in summary
    assert summary.endswith(reason)


def test_a_question_names_the_flags_that_answer_it(data):
    text = "x;y\n1,234;5\n"
    with pytest.raises(InputError, match="--decimal point or --decimal comma"):
        data(text)
    assert json.loads(data(text, "--json", "--decimal", "comma").out)["inputs"] == [[1.234]]


def test_bad_arguments(data):
    with pytest.raises(InputError, match="Cannot read"):
        data(None)
    with pytest.raises(InputError, match=r'no column "z"\. The columns are "x", "y", "kind"'):
        data(TABLE, "--target", "z")
    with pytest.raises(InputError, match='encoding "klingon"'):
        data(TABLE, "--encoding", "klingon")
