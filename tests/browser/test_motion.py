"""A step moves on screen, unless the visitor has asked for less motion."""

import pytest

from tests.browser.student import Student

# Steps, and reports what came of it once any glide has been answered to its end.
STEP = """async () => {
    const seen = {glides: 0, pulses: 0}, listening = new AbortController();
    const hear = (name, act) => document.addEventListener(name, act, {signal: listening.signal});
    const ended = Promise.withResolvers();
    let begun = false;
    hear("lab:motion", () => {
        begun = true;
        seen.pulses = document.querySelector(".pulses").getAnimations({subtree: true}).length;
    });
    hear("lab:reply", ({detail: {commands}}) => {
        for (const command of commands.filter((each) => each.do === "glide")) {
            seen.glides++;
            if (command.on === 1) ended.resolve();
        }
    });
    await perceptronLab.send({do: "step"});
    seen.steps = perceptronLab.state().steps;
    if (begun) await ended.promise;
    listening.abort();
    return seen;
}"""


@pytest.mark.parametrize(("preference", "legs"), [("no-preference", 3), ("reduce", 0)])
def test_a_step_moves_unless_motion_is_reduced(page, preference, legs):
    page.emulate_media(reduced_motion=preference)
    view = {"chapter": "backprop", "unit": "sample"}
    Student(page).load({"view": view, "model": {"hidden": [2], "start": "random"}})
    seen = page.evaluate(STEP)
    assert (seen["steps"], seen["pulses"], seen["glides"] > 0) == (1, legs, legs > 0)
    page.locator(".pulses").wait_for(state="detached")
