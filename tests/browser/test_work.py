"""Data in and work out, through the page."""

import csv
import io
import json
import runpy
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.student import Student
from tests.browser.tabs import Tab

LINK = (Path(__file__).parents[1] / "scenario" / "samples" / "format-1.link").read_text().strip()
HOSTILE = "<img src=x onerror=window.hit=1>"
TABLE = f"Marks\r\n\r\nGröße;{HOSTILE};kind\r\n31,5;40;=1+1\r\n90;75,5;{HOSTILE}\r\nNA;50;=1+1\r\n"
TRANSFER = """([kind, name, text]) => {
    const data = new DataTransfer();
    if (name) data.items.add(new File([text], name));
    else data.setData("text/plain", text);
    const options = {bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data};
    const event = new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options);
    document.getElementById("curve-card").dispatchEvent(event);
}"""
FRAME = """document.body.append(Object.assign(document.createElement("iframe"),
    {src: location.pathname, style: "position: fixed; inset: 0; width: 100%; height: 100%"}))"""
WATCH_BUSY = """() => {
    window.busy = [];
    new MutationObserver((changes) => busy.push(...changes.map(({oldValue}) => !oldValue)))
        .observe(dialog, {subtree: true, attributeFilter: ["aria-busy"], attributeOldValue: true});
}"""
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
    Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }})"""


def moment(student):
    state = student.state()
    return {key: state[key] for key in ("chapter", "points", "steps", "weights")}


def choose_file(page, label, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_text(label).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def download(page, name):
    with page.expect_download() as saving:
        page.get_by_role("button", name=name, exact=True).click()
    return saving.value.path()


def rows_in(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_a_hostile_table_is_imported_trained_and_exported_as_text(page):
    student = Student(page)
    page.emulate_media(color_scheme="dark")
    student.press("Data")
    student.choose("Your table")
    choose_file(page, "Choose a file…", "marks.csv", TABLE.encode("cp1252"))
    expect(page.locator(".tally")).to_contain_text("2 rows used, 1 skipped")
    expect(page.locator(".tally")).to_contain_text('"Größe" has no value')
    assert student.press("Use these points")["points"] == 2
    assert "Scale inputs" in student.reads("notice")
    assert HOSTILE in student.reads("main-legend")
    weights = student.press("Step", 4)["weights"]
    student.press("Data")
    student.choose("Points")
    assert HOSTILE in student.reads("dialog-body")
    student.press("Close")
    student.press("Share")

    assert rows_in(download(page, "Save the points as CSV")) == [
        ["Größe", HOSTILE, "kind"],
        ["31.5", "40", "'=1+1"],
        ["90", "75.5", HOSTILE],
    ]
    *_, last = rows_in(download(page, "Save the steps as CSV"))
    assert [float(cell) for cell in last[-3:]] == weights[0][0]
    header, first, *_ = rows_in(download(page, "Save the learning curves as CSV"))
    assert first[header.index("steps")] == "0"
    script = runpy.run_path(download(page, "Save the network as Python"))
    assert (script["LAYERS"][0].tolist(), script["CLASSES"]) == (weights[0], [HOSTILE, "=1+1"])
    drawing = ElementTree.parse(download(page, "Save Data plane as SVG")).getroot()
    assert {"Größe", HOSTILE, "60", "boundary"} <= set(drawing.itertext())
    buttons = page.get_by_role("button", name="as PNG").all()
    assert len(buttons) == 3
    for button in buttons:
        saved = download(page, button.get_attribute("aria-label"))
        pixels = np.asarray(Image.open(io.BytesIO(saved.read_bytes())).convert("L"))
        assert pixels.shape[1] > 1500
        assert (pixels[0, 0], pixels[200:-200, 250:].min() < 200) == (255, True)
    assert page.evaluate("[window.hit, document.images.length]") == [None, 0]


def test_dropping_pasting_and_typing_points(page):
    student = Student(page)
    page.evaluate(TRANSFER, ["drop", "a.csv", "x;y;kind\n1,234;2,345;a\n3,456;4,567;b\n"])
    page.locator(".callout button").first.click()
    assert student.press("Use these points")["points"] == 2
    page.evaluate(TRANSFER, ["paste", "", "1\t2\t1\n2\t1\t0\n0.5\t2\t1\n"])
    assert student.press("Use these points")["points"] == 3
    student.press("Data")
    student.choose("Points")
    page.get_by_role("textbox", name="of a new point").first.click()
    for _ in range(2):  # The boxes empty, and the first takes the focus again.
        for key in [*"0.25", "Tab", *"-1", "Enter"]:
            page.keyboard.press(key)
        student.state()
    student.select("Use of point 5", "Test")
    assert "5 points: 4 training, 1 test" in student.reads("dialog-body")
    assert page.get_by_role("textbox", name="of point 5").first.input_value() == "0.25"


def test_a_file_and_a_link_give_the_same_next_step(page):
    student = Student(page)
    student.load({"model": {"hidden": [3]}, "training": {"optimiser": "adam"}})
    student.press("Step", 3)
    student.press("Share")
    saved = download(page, "Save file").read_bytes()
    link = page.get_by_role("textbox", name="Link").input_value()
    student.press("Close")
    student.press("Step")
    expected = moment(student)
    assert json.loads(saved)["format"] == 2

    student.press("Share")
    student.press("Start afresh")
    student.press("Share")
    choose_file(page, "Open file…", "saved.json", saved)
    student.wait_until("state.steps === 3")
    student.press("Step")
    assert moment(student) == expected

    page.goto(link)
    student.wait_until("state.steps === 3")
    student.press("Step")
    assert moment(student) == expected
    page.wait_for_function("!location.hash")

    page.goto(link[:-40])
    expect(page.locator("#notice")).to_contain_text("cut off or damaged")
    page.evaluate("history.replaceState(null, '', location.pathname)")
    page.evaluate(TRANSFER, ["drop", "new.json", '{"format": 3}'])
    expect(page.locator("#notice")).to_contain_text("from a newer Perceptron Lab")
    assert moment(student) == expected


def test_a_file_too_large_for_one_websocket_message_opens_on_a_server(served_page, tmp_path):
    page, name = served_page, "😀" * 200
    data = {"inputs": [[0, 1]] * 3, "targets": [[1]] * 3, "class_names": ["a", name]}
    text = json.dumps({"format": 1, "data": data}, ensure_ascii=False)
    student = Student(page)
    student.press("Share")
    large = tmp_path / "large.json"  # On disk, since Playwright is slow to pass so many bytes.
    large.write_bytes(b" " * 29_000_000 + text.encode())
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Open file…").click()
    chooser.value.set_files(large)
    student.wait_until("state.points === 3")
    student.press("Undo")
    # The first piece ends among the emoji, and for one of these in the middle of one.
    for spaces in (1_999_700, 1_999_701):
        page.evaluate("text => perceptronLab.load(text)", " " * spaces + text)
        assert student.press("Step")["points"] == 3
        student.press("Share")
        saved = json.loads(download(page, "Save file").read_bytes())
        assert saved["data"]["class_names"] == ["a", name]
        student.press("Close")


def test_copying_and_saving_say_how_they_are_going(page):
    student = Student(page)
    page.context.grant_permissions(["clipboard-read"])
    student.press("Share")
    expect(page.get_by_text("works only on your computer")).to_be_visible()
    page.evaluate(WATCH_BUSY)
    download(page, "Save Data plane as PNG")
    page.wait_for_function("busy.join() === 'true,false'")
    student.press("Save the steps as CSV")  # Refused, since there are none.
    page.wait_for_function("busy.join() === 'true,false,true,false'")
    for button, box in [("Copy link", "Link"), ("Copy HTML", "HTML to paste")]:
        student.press(button)
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == page.get_by_role("textbox", name=box).input_value()
        assert page.url in copied
        if box == "Link":
            student.press("Embed…")
            student.state()


def test_a_link_opens_over_kept_work_and_a_reload_keeps_what_follows(served_page, wait_until_ready):
    page = served_page
    student, address = Student(page), page.url
    student.click(0.3, 0.8)
    student.press("Step", 2)
    earlier = moment(student)
    Tab(page).wait_until_stored()
    page.goto("about:blank")
    page.goto(f"{address}#{LINK}")
    wait_until_ready(page)
    assert student.state()["steps"] == 7
    student.press("Undo")
    assert (moment(student), page.evaluate("location.hash")) == (earlier, "")
    student.press("Step")
    later = moment(student)
    Tab(page).reload()
    assert moment(student) == later != earlier


def test_a_reload_keeps_the_curve_and_a_pinned_run(served_page):
    page = served_page
    drawn = """() => Bokeh.documents.at(-1).get_model_by_name("plot-curve").renderers
        .flatMap(({data_source: {data}}) => data.xs ?? []).map((line) => line.length)"""
    student = Student(page)
    student.press("Step", 5)
    student.press("Compare")
    student.press("Pin this run")
    student.press("Step", 3)
    before = page.evaluate(drawn), student.reads("curve-legend")
    Tab(page).reload()
    assert (page.evaluate(drawn), student.reads("curve-legend")) == before
    assert before[0][0] == 6


def test_work_outlives_python_even_without_storage(open_page, site_url, wait_until_ready):
    page = open_page("about:blank", ready=False)
    page.add_init_script(NO_STORAGE)
    page.goto(f"{site_url}#{LINK}")
    wait_until_ready(page)
    student = Student(page)
    assert student.press("Step", 2)["steps"] == 8
    before = moment(student)
    assert page.evaluate("location.hash") == f"#{LINK}"
    page.workers[-1].evaluate("postMessage({kind: 'died', message: 'Python stopped.'})")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#loader")).to_be_hidden(timeout=90_000)
    assert moment(student) == before


def test_a_frame_neither_reads_nor_writes_kept_work(served_page):
    page = served_page
    student = Tab(page)
    stored = "async (all) => [await all.getAll('heads'), {...localStorage}, {...sessionStorage}]"
    student.click(0.3, 0.8)
    student.wait_until_stored()
    kept = student.in_database(stored)
    with page.expect_event("framenavigated") as navigation:
        page.evaluate(FRAME)
    frame = navigation.value
    frame.wait_for_function("window.perceptronLab")
    frame.evaluate("perceptronLab.ready.then(() => perceptronLab.send({do: 'step'}))")
    assert frame.evaluate("perceptronLab.state().points") == student.state()["points"] - 1
    expect(frame.get_by_role("button", name="My work")).to_be_hidden()
    assert student.in_database(stored) == kept
    page.evaluate("document.querySelector('iframe').remove()")
