"""Tens of thousands of points are scored and painted in pieces, and none is left out."""

import pytest
from playwright.sync_api import expect

import simulator
from tests.browser.student import Student

# Whether every point has paint under it, and all the paint is near a point.
PAINTED = """(count) => {
    const plot = Bokeh.index.roots.find((root) => root.model.name === "plot-dots");
    const {x, y} = plot.model.renderers[0].data_source.data, {canvas} = plot.canvas_view.primary;
    const {width, height} = canvas;
    const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
    const near = new Uint8Array(width * height);
    for (let k = 0; k < x.length; k++) {
        const at = Math.floor((1 - y[k]) * height) * width + Math.floor(x[k] * width);
        if (!data[4 * at + 3]) return false;
        for (let up = -8; up <= 8; up++) near.fill(1, at + up * width - 8, at + up * width + 9);
    }
    return x.length === count && near.every((isNear, at) => isNear || !data[4 * at + 3]);
}"""


def scenario(preset, size):
    data = {"preset": preset, "size": size, "test_share": 0}
    return {"data": data, "training": {"batch": 1}, "view": {"chapter": "backprop"}}


def test_the_plane_has_all_the_points_and_none_of_those_before(either_page):
    student = Student(either_page)
    for preset, size in [("moons", 20_000), ("circles", 15_000), ("spiral", 1000)]:
        student.load(scenario(preset, size))
        either_page.wait_for_function(PAINTED, arg=size, polling=100)
    student.load(scenario("moons", 49_000))
    student.load(scenario("xor", 4))
    either_page.wait_for_timeout(500)  # Long enough for abandoned painting to have ended.
    assert either_page.evaluate(PAINTED, 0)


def test_a_steps_promise_waits_for_its_scores(either_page):
    large = scenario("moons", 49_000) | {"model": {"hidden": [32] * 6}}
    large["view"]["unit"] = "sample"
    Student(either_page).load(large)
    state = either_page.evaluate(
        "async () => (await perceptronLab.send({do: 'step'}), perceptronLab.state())"
    )
    expected = simulator.load(large).train(steps=1).report()["train"]["loss"]
    assert (state["steps"], state["train"]["loss"]) == (1, pytest.approx(expected))
    expect(either_page.locator("#waiting")).to_be_hidden()
    expect(either_page.locator("#totals")).not_to_have_attribute("aria-busy", "true")
