"""The reader's symbols reach every view, and nothing of the user's own."""

import json
import re
from html import unescape

import pytest

from simulator.lessons.catalogue import catalogue
from simulator.scenario.chapters import CHAPTERS
from simulator.ui.notation import NOTATIONS, region_in, text_in
from tests.page import Page

# Looser than the product's own pattern: these letters, outside any word of three or more.
HAYKIN = re.compile(r"µ|“mu”|(?<![A-Za-z’'])(?!by\b|my\b)[a-z]?[dy](?![A-Za-z])")
SCENARIOS = [{"view": {"chapter": name}} for name in CHAPTERS] + [
    {"view": {"chapter": "delta"}, "data": {"preset": "line"}, "model": {"output": "tanh"}},
    {"view": {"chapter": "backprop"}, "data": {"preset": "spiral"}},
    {
        "view": {"chapter": "backprop"},
        "data": {"preset": "three-clouds"},
        "model": {"output": "softmax"},
        "training": {"loss": "squared", "optimiser": "adam"},
    },
]


def reading(notation, scenario=None):
    return Page(scenario).do("look", sizes={}, theme="light", notation=notation)


def read_out(html):
    """What is seen, heard or hinted."""
    hints = re.findall(r' (?:title|aria-[a-z]+|alt|placeholder|data-name)="([^"]*)"', html)
    return unescape(" ".join([re.sub("<[^>]*>", " ", html), *hints]))


def left_over(page):
    texts = {name: read_out(html) for name, html in page.html.items()}
    return [
        (name, text[max(found.start() - 20, 0) : found.end() + 20])
        for name, text in texts.items()
        for found in HAYKIN.finditer(text)
    ]


def views_of(page):
    """Goes through the tabs, the phases of a step, and Predict."""
    yield
    for tab in page.screen.chapter.tabs(page.screen.frame()):
        yield page.do("tab", value=tab)
    page.do("tab", value="").do("predict")
    yield
    if "answer-0" in page.html["working"]:
        yield page.do("check_prediction", values={"answer-0": "7"})
        yield page.do("prediction_working")
    page.do("stop_predicting")
    if "phase" in page.screen.chapter.units:
        page.set("view.unit", "phase")
    for _ in range(9):
        yield page.step()
    if page.session.view.chapter == "backprop":
        last = len(page.state.problem.model.hidden)
        yield page.do("pick_neuron", column=last + 1, row=0)
        yield page.do("pick_weight", layer=last, row=0, source=1)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=json.dumps)
def test_no_symbol_of_haykins_is_left_on_screen(scenario):
    page = reading("mitchell", scenario)
    for _ in views_of(page):
        assert not left_over(page)


@pytest.mark.parametrize("dialog", ["compare", "trials", "share", "embed", "lessons"])
def test_no_symbol_of_haykins_is_left_in_a_dialog(dialog):
    page = reading("hagan", {"view": {"chapter": "delta"}}).do("start_race", name="rates")
    assert not left_over(page.do("open", name=dialog))
    assert page.text("dialog-body")


def test_no_symbol_of_haykins_is_left_in_a_lesson():
    lessons, _ = catalogue()
    steps = [step for lesson in lessons.values() for step in lesson.steps]
    written = " ".join(f"{s.text} {s.goal} {s.hint} {s.result}" for s in steps)
    assert HAYKIN.search(written)
    assert not HAYKIN.findall(text_in(NOTATIONS["hagan"], written))
    page = reading("hagan").do("open_lesson", name="perceptron-rule", step=2)
    assert "The number α (“alpha”) is the learning rate" in page.text("banner")


@pytest.mark.parametrize(
    ("name", "error", "change"),
    [("haykin", "d − y", "µ e x"), ("mitchell", "t − o", "η e x"), ("hagan", "t − a", "α e x")],
)
def test_the_letters_change_and_the_numbers_do_not(name, error, change):
    page, usual = reading(name).step(5), Page().step(5)
    assert f"e = {error}" in page.text("working")
    assert f"Δw = {change}" in page.text("working")
    assert f'aria-label="Rate {change[0]}"' in page.html["controls"]
    assert re.findall(r"[\d.]+", page.text("working")) == re.findall(
        r"[\d.]+", usual.text("working")
    )


def test_each_visitor_has_their_own_and_can_change_back():
    one, other = reading("hagan"), Page()
    assert "t − a" in one.do("restart").text("working")
    assert "d − y" in other.step().text("working")
    one.do("look", sizes={}, theme="light", notation="no such book")
    assert "d − y" in one.text("working")


def test_a_refusal_names_the_rate_as_its_label_does():
    page = reading("mitchell")
    page.turn({"do": "set", "key": "training.rate", "value": "y"})
    assert "Rate η" in page.text("notice")
    assert re.search(r"\by\b", page.text("notice"))


def test_only_what_is_read_is_rewritten():
    html = '<path d="M0 0" y="1"/><b class="y" title="y, every day">gap d 1</b><input value="d">'
    assert region_in(NOTATIONS["hagan"], "more", html) == html.replace('"y, ', '"a, ')


def test_a_saved_picture_and_an_embed_keep_the_notation():
    page = reading("mitchell", {"view": {"chapter": "filter"}})
    assert "Error e = t − o" in page.download("save_picture", plot="main", kind="svg")
    page.do("open", name="embed").do("embed_from", address="https://example.edu/", parts=[])
    assert "notation=mitchell" in page.html["dialog-body"]


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "backprop"])
def test_a_users_own_names_are_never_rewritten(chapter):
    """The same table under two sets of names must read the same, but for those names."""

    def seen(names):
        first, second, one, other = names
        rows = "".join(f"{n},{n * n % 7},{(one, other)[n % 2]}\n" for n in range(12))
        page = reading("hagan", {"view": {"chapter": chapter}}).do("open", name="import")
        page.do("read_text", values={"text": f"{first},{second},kind\n{rows}"})
        texts = [read_out(page.html["dialog-body"])]
        page.do("use_table").step()
        for tab in page.screen.chapter.tabs(page.screen.frame()):
            texts += map(read_out, page.do("tab", value=tab).html.values())
        texts.append(read_out(page.do("open", name="points").html["dialog-body"]))
        return " ".join(texts)

    names = {"Q1": "y", "Q2": "size (µm)", "Q3": "d", "Q4": "e d"}
    expected = re.sub("Q[1-4]", lambda found: names[found[0]], seen(names))
    assert seen(names.values()).split() == expected.split()
