"""Files and links bring back the same moment, and bad ones are refused by their cause."""

import json
import tracemalloc
import zlib
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.core.data.presets import PRESETS
from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.learning.training import trained
from simulator.scenario.chapters import CHAPTERS
from simulator.scenario.document import parse_json, read_scenario, write_scenario
from simulator.scenario.links import LONGEST_LINK
from simulator.scenario.points import POINT_KEYS
from simulator.scenario.progress import STATE_KEYS
from simulator.scenario.reference import refreshed
from simulator.session.comparison.actions import pin_run
from simulator.session.record.documents import (
    file_text,
    parse_work,
    read_link,
    read_work,
    write_link,
)
from simulator.session.session import Session

SAMPLES = Path(__file__).parent / "samples"
SAMPLE = (SAMPLES / "format-1.json").read_text()
LINK = (SAMPLES / "format-1.link").read_text().strip()
# What the release that wrote the samples had after three more steps.
THREE_STEPS_ON = [
    0.921178565276,
    0.925117463925,
    0.0,
    -0.304129577556,
    -0.338572936051,
    -0.369472881773,
    -0.279262526413,
    0.667489678513,
    -0.574747392541,
]

SETTINGS = {
    "training.optimiser": list(OPTIMISERS),
    "training.batch": [1, 3, "all"],
    "training.order": ["listed", "shuffled", "random-mistake"],
    "training.rate": [0.01, 0.3, 1000],
    "training.final_rate": [0.001],
    "training.loss": ["cross-entropy"],
    "training.l1": [0.01],
    "training.rule": ["least-squares"],
    "model.hidden": [(2,), (3, 2)],
    "model.output": ["step", "logistic", "softmax", "linear"],
    "model.bias": ["frozen", "none"],
    "model.features": [("x1*x2", "x1"), ("sin(x2)",)],
    "model.scaling": [True, False],
    "view.unit": ["phase", "sample", "epoch"],
}
CHANGES = [{key: value} for key, values in SETTINGS.items() for value in values]
ACTIONS = st.one_of(
    st.sampled_from(CHANGES), st.sampled_from(["step", "cut", "erase", "clear", "pin"])
)


def act(session, action):
    state, data = session.state, session.data
    if action == "step":
        session.timeline.advance(7)
        session.step()
    elif action == "cut":
        session.cut(state.edited(kept=state.kept & (np.arange(len(state.kept)) != 1)))
    elif action == "pin":
        pin_run(session, "pinned")
    elif action in ("erase", "clear"):
        rows = np.arange(len(data))
        session.edit_points(data.without(rows[:1] if action == "erase" else rows))
    elif action.get("training.rule") is None or session.view.chapter == "delta":
        session.set(action)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.sampled_from(list(CHAPTERS)),
    st.sampled_from(list(PRESETS)),
    st.lists(ACTIONS, min_size=2, max_size=8),
    st.booleans(),
)
def test_the_next_step_is_the_same_step(chapter, preset, actions, by_link):
    ours = Session(read_scenario({"format": 1, "data": {"preset": preset, "size": 12}}))
    ours.open_chapter(chapter)
    for action in [*actions, "step"]:
        if chapter != "filter" or action in ("step", "cut", "pin"):
            with suppress(InputError):
                act(ours, action)
    saved = ours.workspace
    theirs = Session(read_link(write_link(saved)[0]) if by_link else parse_work(file_text(saved)))
    assert write_scenario(theirs.scenario()) == write_scenario(ours.scenario())
    for session in (ours, theirs):
        session.step()
        session.timeline.advance(13)
    assert write_scenario(theirs.scenario()) == write_scenario(ours.scenario())


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9)), min_size=1, max_size=5),
    st.text(max_size=30),
)
def test_a_link_keeps_every_digit_and_letter(rows, name):
    data = {"inputs": [[x] for x, _ in rows], "targets": [[d] for _, d in rows], "classes": 0}
    document = {"data": data | {"input_names": [name]}, "model": {"scaling": True}}
    points = read_link(write_link(read_work({"format": 1} | document))[0]).points
    assert list(zip(points.inputs[:, 0], points.targets[:, 0], strict=True)) == rows
    assert points.input_names == (name,)


@pytest.mark.quick
@pytest.mark.parametrize(
    "read", [lambda: read_scenario(parse_json(SAMPLE)), lambda: read_link(LINK).scenario()]
)
def test_format_1_still_opens_and_goes_on_as_it_did(read):
    scenario = read()
    assert scenario.points.input_names == ("Größe", "mass")
    assert scenario.points.held_out.tolist() == [False, False, True, False, False, False]
    assert trained(scenario.state, steps=3).weights == pytest.approx(THREE_STEPS_ON, abs=1e-10)


@pytest.mark.parametrize(
    "text",
    [f"https://example.org/lab/#{LINK}", f"#a=1&{LINK}&lesson=x", f"{LINK[:70]}%0D%0A{LINK[70:]}"],
    ids=["address", "other keys", "wrapped"],
)
def test_a_link_is_found_among_other_text(text):
    assert read_link(text).run.state.progress.steps == 7


def test_a_link_cut_anywhere_is_refused():
    for length in range(2, len(LINK)):
        with pytest.raises(InputError, match="cut off or damaged"):
            read_link(LINK[:length])


def link_of(content, version=1):
    return f"s={version}.{urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}"


BAD_DOCUMENTS = {
    '{"format": 3, "novelty": 1}': "format 3, from a newer",
    '{"format": "1"}': 'needs "format": 1',
    "[1]": "must be a JSON object",
    " ": "is empty",
    SAMPLE[:200]: "not valid JSON",
    "[" * 100_000: "nests too deeply",
    '{"format": 1, "training": {"rate": "fast"}}': "training.rate must be a number",
    '{"format": 1, "training": {"rate": NaN}}': "training.rate must be a number",
    '{"format": 1, "data": {"inputs": [[NaN]], "targets": [[1]]}}': "Row 1 of data.inputs",
    '{"format": 1, "model": {"weights": [[[0, 1, Infinity]]]}}': "layer 1 of model.weights",
    '{"format": 1, "model": {"hidden": [1000000000]}}': "model.hidden must be a whole number",
    '{"format": 1, "data": {"size": 1e12}}': "data.size must be a whole number",
    '{"format": 1, "data": {"columns": [1000000000, 1]}}': "data.columns must be a whole number",
    json.dumps({"format": 1, "data": {"inputs": [[0]] * 50_001}}): "the limit is 50,000",
    '{"format": 1, "state": {"cursor": 20}}': "state.cursor is past the end",
}


@pytest.mark.parametrize(("text", "cause"), BAD_DOCUMENTS.items(), ids=BAD_DOCUMENTS.values())
def test_a_bad_file_or_link_gets_one_line_with_the_cause(text, cause):
    for read in (
        lambda: read_scenario(parse_json(text)),
        lambda: read_link(link_of(text.encode())),
    ):
        with pytest.raises(InputError, match=cause) as refusal:
            read()
        assert len(str(refusal.value)) < 160
        assert "\n" not in str(refusal.value)


def test_links_of_other_kinds_are_refused():
    for text, cause in {
        "s=3.anything": "format 3, from a newer",
        "lesson=xor": "holds no scenario",
        "s=1." + "A" * LONGEST_LINK: "more than a link can hold",
        LINK[:300] + LINK[301:]: "damaged",
    }.items():
        with pytest.raises(InputError, match=cause):
            read_link(text)


def test_a_link_that_inflates_hugely_is_never_unpacked():
    deflater, block = zlib.compressobj(1), b" " * 10**6
    packed = b"".join(deflater.compress(block) for _ in range(100)) + deflater.flush()
    link = "s=1." + urlsafe_b64encode(packed).decode().rstrip("=")
    tracemalloc.start()
    with pytest.raises(InputError, match="unpacks to more than 10 MB"):
        read_link(link)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 40e6


def places_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 1)):
            yield from places_in(value[key], (*path, key))


@pytest.mark.parametrize(
    "wrong",
    [None, True, "x", -1, 1e308, 10**400, float("nan"), [], [[]], {}],
    ids=lambda value: str(value)[:6],
)
def test_any_wrong_value_is_refused_or_gives_a_run_that_can_be_saved_again(wrong):
    refused = 0
    for *parents, last in filter(None, places_in(json.loads(SAMPLE))):
        holder = document = json.loads(SAMPLE)
        for key in parents:
            holder = holder[key]
        holder[last] = wrong
        try:
            session = Session(read_scenario(document))
        except InputError:
            refused += 1
            continue
        session.step()
        assert (
            read_link(write_link(session.workspace)[0]).run.state.progress == session.state.progress
        )
    assert refused > 60


def test_the_manual_lists_every_key():
    page = (Path(__file__).parents[2] / "docs/reference/scenario.md").read_text(encoding="utf-8")
    assert page == refreshed(page), (
        "Run: python -m simulator.scenario.reference docs/reference/scenario.md"
    )
    keys = [*(f"data.{key}" for key in POINT_KEYS), *(f"state.{key}" for key in STATE_KEYS)]
    assert [key for key in keys if f"`{key}`" not in page] == []
