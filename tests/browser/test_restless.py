"""A restless class: hundreds of quick, random actions, mostly during play."""

import re

import numpy as np
import pytest

from simulator.ui.numbers import number
from tests.browser.student import Student

# Real DOM events on whatever is on screen, with no wait for Python between them.
FIDGET = """async ([seed, count]) => {
    const chance = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const pick = (items) => items[Math.floor(chance() * items.length)];
    const typed = ["0", "1", "2", "-1", "0.5", "7", "900", "1e-9", "1e99", "all", "", "x", "8, 8"];
    const leaves = /save|export|download|copy|link|snippet|lesson/i;
    const {point} = await import("lab/pointer.js");
    for (let n = 0; n < count; n++) {
        const dialog = document.querySelector("dialog[open]");
        const everywhere = [...(dialog ?? document).querySelectorAll("[data-do], [data-send]")];
        const usable = everywhere.filter((control) => {
            const command = control.dataset.do ?? control.dataset.send;
            return !leaves.test(command) && control.type !== "file";
        });
        const roll = chance();
        if (roll < 0.15) {
            perceptronLab.send({do: dialog ? "open" : "play"}).catch(() => {});
        } else if (roll < 0.35 && !dialog) {
            const frame = pick([...document.querySelectorAll(".card [data-plot]")]);
            for (const action of pick([["click"], ["grab", "drag", "drop"], ["hover", "leave"]]))
                point(frame, action, chance(), chance());
        } else {
            const control = pick(usable);
            if (control.type === "text") control.value = pick(typed);
            else if (control.type === "range") control.value = Math.floor(chance() * control.max);
            else if (control.options) control.value = pick(control.options).value;
            else control.click();
            if (/text|range|select/.test(control.type))
                for (const kind of ["input", "change"])
                    control.dispatchEvent(new Event(kind, {bubbles: true}));
        }
        await new Promise((done) => setTimeout(done, 16 * chance()));
        if (/\\b(NaN|nan|undefined)\\b/.test(document.querySelector("main").textContent))
            throw new Error(`After action ${n}: ${document.querySelector("main").innerText}`);
    }
}"""
DRAWN_POINTS = """() => {
    const layers = (name) => Bokeh.documents.at(-1).get_model_by_name(name).renderers;
    const count = (layer) => layer.data_source.data.x.length;
    return count(layers("plot-main").at(-2)) + count(layers("plot-dots")[0]);
}"""


@pytest.mark.parametrize(("seed", "host"), [(11, "site_url"), (12, "served_url")])
def test_afterwards_plot_formula_and_state_agree(request, open_page, seed, host):
    page = open_page(request.getfixturevalue(host))
    student = Student(page)
    page.evaluate(FIDGET, [seed, 400])
    for command in [
        {"do": "pause"},
        {"do": "open"},
        {"do": "set", "key": "view.chapter", "value": "backprop"},
        # They may have left data that is shown as a table or as images, and has no dots.
        {"do": "set", "key": "data.preset", "value": "three-clouds"},
        {"do": "step"},
        {"do": "set", "key": "view.show_test", "value": "true"},
        {"do": "tab", "value": "Weights"},
    ]:
        page.evaluate("command => perceptronLab.send(command)", command)
    assert "fault of ours" not in page.inner_text("main")
    state = student.state()
    assert page.evaluate(DRAWN_POINTS) == state["points"]
    boxes = page.locator("#side-overlay table input").evaluate_all("all => all.map(b => b.value)")
    weights = np.concatenate([np.ravel(layer) for layer in state["weights"]])
    for shown in (float(text.replace("−", "-")) for text in boxes):
        assert np.isclose(weights, shown, rtol=1e-3, atol=1e-4).any()

    student.load({"data": {"preset": "overlapping"}, "training": {"rule": "delta"}})
    student.choose("Class A")
    student.choose("Add")
    student.choose("Network")
    if page.locator('[data-part="predict"] [aria-pressed="true"]').count():
        page.locator('[data-part="predict"] button').click()
    student.press("Play")
    for n in range(10):
        student.click(0.1 + 0.08 * n, 0.9)
    student.press("Pause")
    state = student.press("Step")
    assert state["points"] == page.evaluate(DRAWN_POINTS) == 50
    [[weights]] = state["weights"]
    assert np.isfinite(weights).all()
    new_row = re.search(r"new\s+(.*)", student.reads("working"))[1].split()
    assert new_row == [number(weight, 3, fixed=True) for weight in weights]
    assert number(round(weights[1], 2), 2, fixed=True) in student.reads("side-labels")
