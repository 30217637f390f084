"""Importing a table and editing points, through the page's commands."""

import json
import re
from base64 import b64encode

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.core.learning.training import trained
from simulator.scenario.chapters import CHAPTERS
from simulator.scenario.document import write_scenario
from simulator.session.record.documents import file_text
from simulator.ui.screen import Screen

WIDE = "a,b,c,kind\n1,10,5,x\n2,20,6,y\n3,30,8,x\n"


class Visit:
    def __init__(self, chapter="perceptron"):
        self.screen = Screen()
        self.session, self.context = self.screen.session, self.screen.context
        self.session.open_chapter(chapter)

    def do(self, do, **arguments):
        """Returns the dialog's HTML."""
        self.screen.obey({"do": do, **arguments})
        frame = self.screen.frame()
        self.screen.draw(frame)
        return self.screen.regions(frame)["dialog-body"]

    def read(self, content, name="t.csv"):
        return self.do("read_file", name=name, base64=b64encode(content.encode()).decode())

    def use(self, content):
        self.read(content)
        self.do("use_table")
        return self.session.data


def exam_marks():
    marks = np.random.default_rng(5).uniform(30, 100, (100, 3))
    return "\n".join(f"{a},{b},{int(a + b + (c - 65) / 3 > 125)}" for a, b, c in marks)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_marks_from_30_to_100_train_with_the_defaults(chapter):
    visit = Visit(chapter)
    left, right, *_ = visit.use(exam_marks()).extent
    assert 15 < left < 31 < 99 < right < 115
    assert "Scale inputs" in visit.context.notice
    assert trained(visit.session.state, epochs=20).train.accuracy > 0.85


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_prices_in_thousands_are_fitted_from_any_chapter(chapter):
    visit = Visit(chapter)
    visit.use("area,price\n" + "\n".join(f"{a},{150 * a + 9000}" for a in range(900, 4000, 100)))
    moved = chapter in ("perceptron", "filter")
    assert visit.session.view.chapter == ("delta" if moved else chapter)
    assert ("Delta rule chapter" in visit.context.notice) == moved
    state = trained(visit.session.state, epochs=60)
    assert state.problem.predict(state.weights, np.array([[2000.0]])) == pytest.approx(309e3, 0.05)


@pytest.mark.parametrize(
    ("name", "counts", "credit"),
    [("iris", [50, 50, 50], "Fisher"), ("penguins", [151, 68, 123], "Gorman")],
)
def test_samples_come_with_their_credit(name, counts, credit):
    visit = Visit()
    assert credit in visit.do("read_sample", name=name)
    visit.do("import_share", value="0.2")
    visit.do("use_table")
    assert np.bincount(visit.session.data.labels).tolist() == counts
    assert visit.session.data.held_out.sum() == round(0.2 * sum(counts))
    assert credit in visit.context.notice


@pytest.mark.parametrize(
    ("picks", "inputs", "target"),
    [
        ([("First input", "2")], ("c", "b"), "kind"),
        ([("First input", "1")], ("b", "a"), "kind"),
        ([("Second input", "")], ("a",), "kind"),
        ([("Second input", ""), ("Second input", "2")], ("a", "c"), "kind"),
        ([("Second input", ""), ("Second input", "0")], ("a",), "kind"),
        ([("Target", "2")], ("a", "b"), "c"),
        ([("Target", "1")], ("a",), "b"),
        ([("Target", "2"), ("First input", "2")], ("c", "b"), "a"),
        ([("Target", "2"), ("Second input", ""), ("Second input", "2")], ("a", "c"), "kind"),
    ],
)
def test_columns_take_the_roles_they_are_given(picks, inputs, target):
    visit = Visit()
    visit.read(WIDE.replace("\n2,", "\n7,"))
    for role, value in picks:
        visit.do("pick_column", role=role, value=value)
    visit.do("use_table")
    assert (visit.session.data.input_names, visit.session.data.target_name) == (inputs, target)


def test_a_third_input_can_be_ticked():
    visit = Visit()
    visit.read(WIDE.replace("\n2,", "\n7,"))
    assert "all 3 inputs" in visit.do("use_column", column=2, value="true")
    visit.do("use_table")
    assert visit.session.data.inputs.tolist() == [[1, 10, 5], [7, 20, 6], [3, 30, 8]]


def test_an_ambiguous_file_is_asked_about():
    visit = Visit()
    page = visit.read("x;y;kind\n1,234;2,345;a\n3,456;4,567;b\n")
    assert "read_as" in page
    assert "Use these points" not in page
    visit.do("read_as", option="decimal", value="comma")
    visit.do("use_table")
    assert visit.session.data.inputs[0].tolist() == [1.234, 2.345]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("PK\x03\x04\x00", "not a plain-text table"),
        ("a,b\nx,y\nz,w\n", "numbers"),
        ("a,kind\n1e12,x\n1,y\n", "within ±1,000,000,000"),
        ("a,label\n" + "".join(f"{k / 3},c{k}\n" for k in range(9)), "limit is 6 classes"),
    ],
)
def test_a_failed_import_says_why_and_leaves_the_work(content, cause):
    visit = Visit()
    before = write_scenario(visit.session.scenario())
    assert cause in visit.read(content)
    with pytest.raises(InputError, match=cause):
        visit.do("use_table")
    assert write_scenario(visit.session.scenario()) == before


@pytest.mark.parametrize(("name", "limit"), [("a.csv", "10 MB"), ("a.JSON", "100 MB")])
def test_a_huge_file_is_refused_by_its_size_alone(name, limit):
    with pytest.raises(InputError, match=limit):
        Visit().do("offer_file", name=name, size=10**9)


def test_an_import_with_very_long_names_can_be_saved_opened_and_undone():
    visit = Visit()
    before = visit.session.data
    visit.use(f"{'x' * 900},b,kind\n1,2,{'a' * 900}\n3,1,{'a' * 900}\n")
    other = Visit()
    other.read("\ufeff" + file_text(visit.session.workspace), name="renamed.txt")
    assert other.session.data.inputs.tolist() == [[1, 2], [3, 1]]
    visit.do("undo")
    assert visit.session.data is before


def test_points_are_typed_edited_and_removed():
    visit = Visit()
    visit.do("clear_points")
    visit.do("open", name="points")
    visit.do("type_point", values={"0": "1,5", "1": "−2", "class": "1", "set": "train"})
    visit.do("type_point", values={"0": "0", "1": "0", "class": "0", "set": "train"})
    visit.do("type_point", values={"0": "40", "1": "1", "class": "2", "set": "test"})
    visit.do("edit_point", row=0, column=1, value="0.123456789")
    visit.do("edit_point", row=0, column="class", value="0")
    page = visit.do("remove_point", row=1)
    data = visit.session.data
    assert data.inputs.tolist() == [[1.5, 0.123456789], [40, 1]]
    assert (data.labels.tolist(), data.held_out.tolist()) == ([0, 2], [False, True])
    assert data.extent[1] > 40
    assert 'value="0.123456789"' in page
    with pytest.raises(InputError, match="x₂ must be a number"):
        visit.do("edit_point", row=0, column=1, value="nan")
    assert visit.session.data is data


@pytest.mark.parametrize(("inputs", "targets"), [(1, 1), (1, 2), (2, 1), (3, 2)])
def test_numbers_to_fit_are_edited_in_any_shape(inputs, targets):
    visit = Visit()
    data = {"inputs": [[2] * inputs], "targets": [[3] * targets]}
    visit.do("load", text=json.dumps({"format": 1, "data": data, "training": {"rule": "delta"}}))
    visit.do("open", name="points")
    visit.do("type_point", values={str(k): str(k) for k in range(5)} | {"set": "train"})
    visit.do("edit_point", row=0, column=inputs, value="9")
    data = visit.session.data
    assert np.hstack([data.inputs, data.targets]).tolist() == [
        [2] * inputs + [9] + [3] * (targets - 1),
        list(range(inputs + targets)),
    ]


def test_pages_and_the_test_share():
    visit = Visit()
    visit.use(exam_marks())
    visit.do("open", name="points")
    assert "100 points: 70 training, 30 test" in visit.do("split_points", value="0.3")
    page = visit.do("turn_page", value="10")
    assert ("Remove point 91" in page, "Remove point 90" in page) == (True, False)
    with pytest.raises(InputError, match="from 1 to 10"):
        visit.do("turn_page", value="11")


@pytest.mark.parametrize("chapter", sorted(set(CHAPTERS) - {"filter"}))
def test_hostile_names_are_never_markup_in_any_view_or_tooltip(chapter):
    name = "\"'><img src=x onerror=alert(1)>"
    cell = '"' + name.replace('"', '""')
    rows = "".join(f'{k % 3},{k % 5},{cell}{k % 2}"\n' for k in range(12))
    visit = Visit(chapter)
    pages = [visit.read(f'{cell}a",{cell}b",{cell}c"\n{rows}', name=name)]
    visit.do("use_table")
    assert visit.session.data.class_names == (name + "0", name + "1")
    visit.do("step")
    screen = visit.screen
    for tab in screen.chapter.tabs(screen.frame()):
        visit.do("tab", value=tab)
        pages += screen.regions(screen.frame()).values()
    pages += [visit.do("open", name=dialog) for dialog in ("points", "share")]
    assert "&lt;img" in "".join(pages)
    assert "<img" not in "".join(pages)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_one_undo_takes_back_an_import_and_any_change_of_chapter(chapter):
    visit = Visit(chapter)
    visit.do("step")
    before = write_scenario(visit.session.scenario())
    visit.use("x,y\n" + "\n".join(f"{k},{1.5 * k}" for k in range(20)))
    visit.do("undo")
    assert visit.session.view.chapter == chapter
    assert write_scenario(visit.session.scenario()) == before


def test_a_data_set_to_fit_leaves_the_perceptron_and_one_undo_returns():
    visit = Visit()
    before = visit.session.data
    visit.do("preset", name="line")
    assert (visit.session.view.chapter, visit.session.recipe.preset) == ("delta", "line")
    assert "Delta rule chapter" in visit.context.notice
    visit.do("undo")
    assert (visit.session.view.chapter, visit.session.data) == ("perceptron", before)


def test_the_dialog_offers_an_even_random_line_and_scenarios_keep_theirs():
    visit = Visit()
    visit.do("preset", name="random-line")
    assert np.bincount(visit.session.data.labels).tolist() == [59, 41]
    visit.do("load", text='{"format": 1, "data": {"preset": "random-line"}}')
    assert np.bincount(visit.session.data.labels).tolist() == [5, 95]


@pytest.mark.parametrize(
    ("rows", "rest"), [(6, []), (7, ["and 1 more row"]), (8, ["and 2 more rows"])]
)
def test_the_preview_counts_the_rows_that_it_leaves_out(rows, rest):
    body = Visit().read("x,y,kind\n" + "1.5,2.5,a\n" * rows)
    assert re.findall("<caption>(.*?)<", body) == rest
