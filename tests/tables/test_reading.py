import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.core.errors import InputError
from simulator.tables import AmbiguousTableError, ReadOptions, propose, read_table, select

pytestmark = pytest.mark.quick
PLAIN = "x,y,kind\n1.5,-2.25,a\n3,4.5,b\n1200.5,2,a\n"
BODY = PLAIN.partition("\n")[2]
GERMAN = "x;y;kind\n1,5;-2,25;a\n3;4,5;b\n1200,5;2;a\n"
INPUTS = [[1.5, -2.25], [3, 4.5], [1200.5, 2]]


def load(content, options=None):
    table = read_table(content, options)
    return select(table, propose(table))


FORMS = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "runs of spaces": PLAIN.replace(",", "   ").replace("\n", " \n  "),
    "spaces and tabs": "x y\tkind\n1.5 -2.25\ta\n3 4.5\tb\n1200.5 2\ta\n",
    "space after comma": PLAIN.replace(",", ", "),
    "markdown": "```\n| x | y | kind |\n|--|--|--|\n|1.5|-2.25|a|\n|3|4.5|b|\n|1200.5|2|a|\n```",
    "decimal commas": GERMAN,
    "decimal commas, tabs": GERMAN.replace(";", "\t"),
    "decimal commas, spaces": GERMAN.replace(";", " "),
    "decimal commas, quoted": 'x,y,kind\n"1,5","-2,25",a\n3,"4,5",b\n"1200,5",2,a',
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u202f200"),
    "thousands commas": PLAIN.replace("1200.5", '"1,200.5"'),
    "typographic minus": PLAIN.replace("-", "\u2212"),
    "brackets": PLAIN.replace("-2.25", "(2.25)"),
    "units in cells": "x,y,kind\n1.5 cm,-2.25%,a\n3 cm,4.5%,b\n1200.5 cm,2%,a",
    "windows": PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "empty rows": PLAIN.replace("\n", "\n\n  \n,,\n"),
    "title": "Lab 2 results\n\n" + PLAIN,
    "title with commas": "Results, week 3, group A\n" + PLAIN,
    "padded title": "Results,,\nRows:,3,\n,,\n" + PLAIN,
    "title over spaces": "My own little table\n" + PLAIN.replace(",", " "),
    "comments": '# one, "two\n% three\n' + PLAIN.replace("3,", "# 9,9,c\n3,") + "// end",
    "header in a comment": "# x,y,kind\n" + BODY,
    "units row": "x,y,kind\n(cm),kg,-\n" + BODY,
    "group names": "Values,,Label\n" + PLAIN,
    "declared separator": "sep=;\n" + GERMAN,
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators in rows": "x,y,kind\n" + BODY.replace("\n", ",\n"),
    "optional remarks": "x,y,kind,notes\n" + BODY.replace(",b", ',b,"see\nroom 12, left"'),
    "row numbers": ",x,y,kind\n0,1.5,-2.25,a\n1,3,4.5,b\n2,1200.5,2,a",
    "row numbers under #": "#,x,y,kind\n1,1.5,-2.25,a\n2,3,4.5,b\n3,1200.5,2,a",
    "R": '"x" "y" "kind"\n"1" 1.5 -2.25 "a"\n"2" 3 4.5 "b"\n"3" 1200.5 2 "a"',
    "label first": "kind,x,y\na,1.5,-2.25\nb,3,4.5\na,1200.5,2",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form):
    got = load(FORMS[form].encode())
    assert (got.input_names, got.target_name) == (("x", "y"), "kind")
    assert got.inputs.tolist() == INPUTS
    assert (got.class_names, got.labels.tolist(), got.skipped) == (("a", "b"), [0, 1, 0], ())


@pytest.mark.parametrize("title", ["", "Results of lab 2\n"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "  "])
def test_without_a_header_no_row_is_lost(title, separator):
    got = load(title + BODY.replace(",", separator))
    assert (got.inputs.tolist(), got.target_name) == (INPUTS, "column 3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "año", "espèce", "x (µm)", "højde", "“b’s” €", "±"])
def test_encodings_that_excel_writes(encoding, name):
    assert read_table(f"{name},y\n1,2\n".encode(encoding)).names == (name, "y")


def test_export_details_that_look_like_data_are_left_out():
    got = load("Year,2020\nkind,x\na,1.5\nb,2.5\na,3")
    assert (got.inputs.tolist(), got.class_names) == ([[1.5], [2.5], [3]], ("a", "b"))


def test_a_long_run_of_spaces_is_only_padding():
    assert load(PLAIN.replace("3,", " " * 99_000 + "3,")).inputs.tolist() == INPUTS


def test_other_scripts():
    assert load("x,y,k\n−1,2,猫\n1,2,😀\n".encode()).class_names == ("猫", "😀")
    assert read_table("рост,y\n1,2".encode("cp1251"), ReadOptions(encoding="cp1251")).names == (
        "рост",
        "y",
    )


def test_names_keep_their_commas_and_are_made_distinct():
    table = read_table('"a, ""b""",x,x,,"two\nlines"\n1,2,3,4,5')
    assert table.names == ('a, "b"', "x", "x (3)", "column 4", "two lines")


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("x;y\n1,234;5\n2;6", {"point": [1234, 2], "comma": [1.234, 2]}),
        ("x;y\n1.234;5\n2;6", {"point": [1.234, 2], "comma": [1234, 2]}),
        ('x,y\n"1,234",5\n2,6', {"point": [1234, 2], "comma": [1.234, 2]}),
        ("0,1\n.5,.1\n.6,.2\n.7,.3", {"yes": [0.5, 0.6, 0.7], "no": [0, 0.5, 0.6, 0.7]}),
        ("1,2,label\n5,7,a\n6,9,b", {"yes": [5, 6], "no": [1, 5, 6]}),
        ("2019,2020,k\n5,7,a\n6,9,a", {"yes": [5, 6], "no": [2019, 5, 6]}),
        ("Results, week one\n1,2,a\n1,4,b", {"no": [1, 1]}),
    ],
)
def test_an_ambiguous_file_gets_a_question_whose_answers_work(text, readings):
    with pytest.raises(AmbiguousTableError, match=r"[Ll]ine \d.*\?") as caught:
        read_table(text)
    assert readings == {
        answer.value: read_table(text, answer.apply(ReadOptions())).columns[0].numbers.tolist()
        for answer in caught.value.answers
    }


def test_other_cells_settle_the_decimal_mark():
    assert load("x;y\n1,234;0,5\n2;6").inputs.tolist() == [[1.234], [2]]
    assert load("x,y\n1.234,5\n2,6").inputs.tolist() == [[1.234], [2]]
    got = load("x;y\n1.234;0,5\n2;6")
    assert got.inputs.tolist() == [[1234], [2]]
    assert "was read as 1234" in got.notes[0]


def workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return content.getvalue()


REFUSED = {
    "xlsx": (workbook(), "save it as .CSV"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(range(256)), "save it as .CSV"),
    "json": ('{"format": 1, "a": 2}', "not a plain-text table"),
    "empty": (b"", "empty"),
    "header only": ("x,y,kind\n", "no rows"),
    "one column": ("x\n1\n2\n", "only one column"),
    "open quote": ('x,y,k\n1,2,"a\n3,4,b\n', "Line 2 opens a quotation"),
    "commas for both": ("x,y,k\n1,5,2,5,a\n3,5,4,5,b", "decimal commas need semicolons"),
    "bytes": (b"1" * 10_000_001, "10 MB"),
    "rows": ("1,2\n" * 50_001, "50,000 rows"),
    "lines": ("1,2\n" * 2_000_000, "50,000 rows"),
    "columns": ("1," * 1000 + "1", "1,000 columns"),
    "cells": (("1," * 99 + "1\n") * 10_001, "1,000,000 cells"),
    "line length": ("1," * 60_000, "100,000 characters"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_cause(case):
    content, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        load(content)


def test_the_row_limit_itself_is_allowed():
    assert load("x,y,label\n" + "1,2,a\n3,4,b\n" * 25_000).rows_used == 50_000


PIECES = [*',,,;\t "#\n\n\n', "1", "0", "2.5", "1,234", "1e999", "a", "NA", "set", "id", "-", "5%"]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, "yes", "no"]))
def test_any_text_gives_rows_or_one_line_of_explanation(pieces, header):
    try:
        got = load("".join(pieces), ReadOptions(header=header))
    except InputError as error:
        outcome = str(error).isprintable()
    else:
        outcome = len(got.inputs) == len(got.targets) == got.rows_used > 0
    assert outcome
