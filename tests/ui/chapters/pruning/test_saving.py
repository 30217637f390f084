"""What a pruned network keeps in a file or a link."""

import json
import re

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.core.pruning.comparison import standing
from simulator.scenario.document import write_scenario
from simulator.session.pruning.cuts import sizes_visited
from simulator.session.record.documents import write_link
from tests.page import Page
from tests.scenario.test_saving import SAMPLES

IN_PRUNING = {"view": {"chapter": "pruning", "speed": "max"}}


@pytest.fixture
def page():
    return Page(lazy=True).open("pruning").set("view.speed", "max")


def sent_on(page):
    """The page of someone who opens this one's link."""
    other = Page(lazy=True)
    other.do("open_link", text=write_link(page.session.workspace)[0])
    return other


def way_down(page):
    return np.array([standing(state) for state in sizes_visited(page.session.timeline)])


@pytest.mark.parametrize(("remove", "share"), [("neurons", 75), ("weights", 25)])
def test_a_link_brings_the_original_and_the_sizes_between(page, remove, share):
    original = page.state
    page.set("pruning.remove", remove)
    page.set("pruning.share", share)
    page.do("prune")
    page.do("retrain")
    other = sent_on(sent_on(page))
    assert len(way_down(page)) > 10
    assert way_down(other) == pytest.approx(way_down(page))
    assert other.words("totals") == page.words("totals")
    assert other.words("sentence") == page.words("sentence")
    other.do("tab", value="Before/after")
    assert "Original: 2-16-1" in other.words("side-labels")
    other.do("back")
    assert other.do("back").state.parameters in way_down(page)[-3:-1, 0]
    assert other.do("reset").state.weights == pytest.approx(original.weights, rel=1e-4)


def test_a_long_way_down_is_thinned_but_keeps_its_original(page):
    page.set("model.hidden", 20)
    page.set("pruning.remove", "weights")
    page.set("pruning.share", 90)
    page.do("prune")
    own, sent = way_down(page), way_down(sent_on(page))
    assert 12 < len(sent) < len(own)
    assert sent[[0, -1]] == pytest.approx(own[[0, -1]])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda first: first.pop("hidden"), r"earlier\[0\].hidden"),
        (lambda first: first.update(hidden=[3]), r"earlier\[0\].weights needs 3 row"),
        (lambda first: first.update(epochs=-1), r"earlier\[0\].epochs"),
        (lambda first: first.update(kept=None), r"earlier\[0\].kept"),
        (lambda first: first.update(rate=1), "Unknown key"),
    ],
)
def test_a_damaged_original_is_refused_by_name(page, spoil, message):
    document = json.loads((SAMPLES / "format-1-pruned.json").read_text())
    spoil(document["earlier"][0])
    with pytest.raises(InputError, match=message):
        page.do("load", text=json.dumps(document))


def ranked_names(page):
    return set(re.findall("[hk][₀-₉]+", page.words("side-overlay")))


def test_neurons_keep_their_names_through_cuts_and_links(page):
    page.load(IN_PRUNING | {"data": {"preset": "moons"}, "model": {"hidden": [4, 2]}})
    for item, name in ((1, "h₂"), (1, "h₃"), (2, "k₁")):
        page.do("select", item=item)
        page.do("cut_selected")
        assert page.words("sentence").startswith(f"Cut {name},")
    other = sent_on(page)
    assert ranked_names(page) == ranked_names(other) == {"h₁", "h₄", "k₂"}
    assert other.do("retrain").state.progress.epochs == 20
    for _ in range(3):
        other.do("back")
    assert ranked_names(other) == {"h₁", "h₃", "h₄", "k₁", "k₂"}
    page.set("model.hidden", "3")
    assert ranked_names(page) == {"h₁", "h₂", "h₃"}


def test_a_file_without_numbers_counts_its_neurons_from_one(page):
    page.load(IN_PRUNING | {"data": {"preset": "moons"}, "model": {"hidden": [3]}})
    assert "numbers" not in write_scenario(page.session.scenario())["state"]
    page.do("select", item=0)
    page.do("cut_selected")
    document = write_scenario(page.session.scenario())
    assert document["state"].pop("numbers") == [[2, 3]]
    page.do("load", text=json.dumps(document))
    assert ranked_names(page) == {"h₁", "h₂"}


@pytest.mark.parametrize(
    "numbers",
    [
        None,
        "12",
        [],
        [1, 2],
        [[1]],
        [[1, 1]],
        [[0, 1]],
        [[1, 33]],
        [[1, 2.5]],
        [[1, [2]]],
        [[1, 2], []],
    ],
)
def test_numbers_that_do_not_fit_are_refused_by_name(page, numbers):
    with pytest.raises(InputError, match=r"state\.numbers needs a list for each hidden layer"):
        page.load(IN_PRUNING | {"model": {"hidden": [2]}, "state": {"numbers": numbers}})
