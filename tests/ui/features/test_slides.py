"""The working as LaTeX and as a picture, and the frames of an animation."""

import re
import subprocess
from functools import cache
from html import unescape
from xml.etree import ElementTree

import pytest

from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.model.activations import HIDDEN
from simulator.core.pruning.neuron_scores import NEURON_SCORES
from simulator.core.pruning.weight_scores import WEIGHT_SCORES
from simulator.scenario.chapters import CHAPTERS
from simulator.session.comparison.actions import start_race
from simulator.ui.features.slides.making.latex import latex
from tests.page import Page, loaded

AWKWARD = ["cost_$ & 5% {a}#\\input~^", "größe [é] 身長 <b>"]
SMALL = {"data": {"preset": "moons", "size": 30}, "model": {"hidden": [3]}}
BY_PHASE = {"unit": "phase"}


def copied(page):
    found = re.search("<textarea[^>]*>(.*)</textarea>", page.do("open_slides").dialog(), re.DOTALL)
    return unescape(found[1])


def situations():
    for chapter in CHAPTERS:
        yield loaded(chapter, **SMALL if chapter == "pruning" else {})
        yield loaded(chapter, 3, **SMALL if chapter == "pruning" else {})
    for name in OPTIMISERS:
        yield loaded("optimisers", 2, training={"surface": "rosenbrock", "optimiser": name})
    for name in HIDDEN:
        yield loaded("backprop", model={"hidden": [2], "activation": name}, view=BY_PHASE).step(2)
    page = loaded("backprop", **SMALL, view=BY_PHASE, training={"dropout": 0.3, "l2": 0.01})
    yield from (page.step() for _ in range(8))
    page = loaded("pruning", 20, **SMALL)
    yield from (page.set("pruning.score", name) for name in NEURON_SCORES)
    yield page.do("prune_one")
    page.set("pruning.remove", "weights")
    yield from (page.set("pruning.weight_score", name) for name in WEIGHT_SCORES)
    classes = {"data": {"preset": "three-clouds"}, "model": {"hidden": [2, 2, 2, 2]}}
    yield (page := loaded("backprop", 1, **classes, training={"optimiser": "adam"}))
    yield page.do("read_phase", name="error", layer=0)
    yield from (page.do("pick_neuron", column=column, row=0) for column in (0, 1, 5))
    yield from (page.do("pick_weight", layer=layer, row=0, source=1) for layer in (0, 4))
    yield loaded("perceptron", 1, view={"form": "threshold"})
    yield loaded("perceptron", 2, data={"preset": "three-clouds"})
    yield loaded("perceptron", 1, data={"preset": "letters"})
    yield loaded("delta", 1, training={"rule": "least-squares"})
    yield loaded("delta", 1, training={"batch": 4})
    yield loaded("delta", 40, training={"rate": 5})
    yield loaded("filter", 5, training={"rule": "normalised-lms"})
    yield loaded("backprop", 1, **SMALL, training={"optimiser": "levenberg-marquardt"})
    points = {"inputs": [[1, 2], [2, 1]], "targets": [[1], [-1]], "input_names": AWKWARD}
    yield loaded("backprop", data=points | {"class_names": AWKWARD}, view=BY_PHASE).step(7)
    yield loaded("delta", 1).do("look", sizes={}, theme="light", notation="mitchell")


@cache
def workings():
    """Each as it is on screen, as LaTeX and as SVG."""
    return [
        (page.context.working(), copied(page), page.download("save_working", kind="svg"))
        for page in situations()
        if page.read()
    ]


def decimals(text):
    return re.findall(r"\d+\.\d+", text)


def test_every_working_compiles_with_no_package(tmp_path):
    """check.py installs TeX. LaTeX only logs a sign that its fonts lack, so that is looked for."""
    awkward = latex("".join(f"<p>{name} = x<sub>{name}</sub></p>" for name in AWKWARD))
    body = "\\newpage\n".join([awkward, *(tex for _, tex, _ in workings())])
    source = f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}\n"
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    command = ["latex", "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    log = (tmp_path / "all.log").read_text(encoding="latin-1")
    assert done.returncode == 0, log[-2000:]
    assert "Missing character" not in log


def test_no_number_or_sign_is_lost():
    for html, tex, svg in workings():
        shown = re.sub(r'<figure.*?</figure>|<div class="own-head">.*?</div>', "", str(html))
        shown = re.sub(r'<input[^>]* value="([^"]*)"[^>]*>', r" \1 ", shown)
        numbers = decimals(unescape(re.sub("<[^>]*>", " ", shown)))
        assert decimals(tex) == numbers
        assert decimals(" ".join(ElementTree.fromstring(svg).itertext())) == numbers
        assert tex.count("?") == html.striptags().count("?") or "身" in html


@pytest.mark.quick
def test_the_perceptrons_first_step():
    tex = copied(loaded("perceptron").step())
    assert r"$v = 0.24\times 1 - 0.51\times (-1.8) + 0.27\times (-0.46) = 1.034$" in tex
    assert r"$\Delta w = \mu e x$" in tex
    assert r"new & $0.140$ & $-0.330$ & $0.316$" in tex


@pytest.mark.quick
def test_each_neuron_has_a_line_and_what_is_only_to_be_pressed_is_left_out():
    page = loaded("backprop", model={"hidden": [2]}, view=BY_PHASE).step(2)
    _, heading, _, first, second, *_ = filter(None, copied(page).split("\n"))
    assert "Forward: hidden layer" in heading
    assert (first[:8], second[:8]) == ("$h_{1} =", "$h_{2} =")


@pytest.mark.quick
@pytest.mark.parametrize(
    ("html", "tex"),
    [
        ("g / (√ŝ + 10⁻⁸)", r"$g / (\sqrt{\hat{s}} + 10^{-8})$"),
        ("starting at 0. ε is small", r"starting at $0$. $\varepsilon$ is small"),
        ("largest Δw −2.1", r"largest $\Delta w$ $-2.1$"),
        ("δ<sub>h</sub> = µ sgn(e) 1,024", r"$\delta_{h} = \mu \,\mbox{sgn}(e) 1{,}024$"),
    ],
)
def test_words_and_mathematics(html, tex):
    assert latex(f"<p>{html}</p>").splitlines()[1] == tex


@pytest.mark.quick
def test_it_is_in_the_readers_notation():
    page = loaded("delta", 1).do("look", sizes={}, theme="light", notation="mitchell")
    assert r"$e = t - o$" in copied(page)
    assert "η" in page.download("save_working", kind="svg")


def animation(page, plot="main"):
    page.read()
    [film] = page.do("save_animation", plot=plot).heard("animation")
    page.effects.clear()
    return film


def steps_shown(film):
    titles = (ElementTree.fromstring(svg).findtext("{*}title") for svg in film["frames"])
    return [int(title.rpartition(" ")[2].replace(",", "")) for title in titles]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_an_animation_ends_on_the_picture_on_show_and_changes_nothing(chapter):
    page = loaded(chapter, 4, **SMALL if chapter == "pruning" else {})
    page.session.scrub(3)
    state = page.state
    for plot in ("main", "side", "curve"):
        film, still = animation(page, plot), page.download("save_picture", plot=plot, kind="svg")
        assert steps_shown(film) == [0, 1, 2, 3]
        assert film["frames"][-1].replace(" · step 3", "") == still
    assert page.state is state
    assert page.session.timeline.furthest.progress.steps == 4


def test_cuts_and_racers_are_in_the_animation():
    cut = animation(loaded("pruning", 2, **SMALL).do("prune_one"))
    assert steps_shown(cut)[:4] == [0, 1, 2, 2]
    page = loaded("optimisers", training={"surface": "quadratic", "rate": 0.05})
    start_race(page.session, {}, {"Slower": {"training.rate": 0.01}})
    frames = animation(page.press("pause").step(3))["frames"]
    earlier = page.press("back").download("save_picture", plot="main", kind="svg")
    assert frames[2].replace(" · step 2", "") == earlier


def test_a_long_run_is_thinned_and_keeps_both_ends():
    steps = steps_shown(animation(loaded("delta", 5000), "curve"))
    assert (steps[0], steps[-1]) == (0, 5000)
    assert 30 < len(steps) <= 60
    assert steps == sorted(set(steps))


@pytest.mark.quick
def test_there_is_no_animation_before_the_first_step():
    with pytest.raises(InputError, match="Press Step or Play first"):
        Page(lazy=True).do("save_animation", plot="main")
