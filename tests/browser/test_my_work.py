"""No work is lost: to a reload, a second tab, a link, a lesson, or storage that fails.

The page's half is the same on both hosts, so most of these use the server, which reloads quickly.
"""

import json
import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.tabs import GUARDED, Tab

SAMPLES = Path(__file__).parents[1] / "scenario" / "samples"
LINK = (SAMPLES / "format-1.link").read_text().strip()
FORMAT_1 = Path(__file__).with_name("format-1.stored").read_text()
HOSTILE = "<img src=x onerror=window.hit=1> $&"
STORE_FORMAT_1 = """(text) => {
    for (const store of [localStorage, sessionStorage])
        store.setItem(`perceptron-lab:work:${location.pathname}`, text);
}"""
# Undo and Redo show only once there is something to undo, which a reload forgets.
PANELS = """() => Object.fromEntries(
    [...document.querySelectorAll("#toolbar, .card, #status, #banner")].map((panel) => [
        panel.id,
        [panel.innerText.replace(/(Un|Re)do\\n/g, ""),
            ...[...panel.querySelectorAll("[type=text], select, :checked")].map((at) => at.value)],
    ]))"""


@pytest.fixture
def new_tab(open_page, served_url):
    """new_tab(fragment) opens the lab in one more tab of the same browser."""
    context = open_page("about:blank", ready=False).context

    def new_tab(fragment="", url=served_url):
        return Tab.open(context, url + fragment)

    new_tab.context = context
    return new_tab


@pytest.fixture
def tab(new_tab):
    """With a point added and two steps taken."""
    tab = new_tab()
    tab.click(0.3, 0.8)
    tab.press("Step", 2)
    return tab


def tool(row, name):
    return row.get_by_role("button", name=name)


def undo(tab):
    tab.page.keyboard.press("Control+z")
    return tab.moment()


def test_a_reload_keeps_a_sliders_change_then_undo_loses_nothing_and_redo_has_keys(tab):
    before = tab.moment()
    slider = tab.page.locator('[data-part="training.rate"] [type="range"]')
    slider.fill("0")
    tab.reload()
    assert (slider.input_value(), tab.moment()) == ("0", before)
    assert float(tab.page.get_by_role("textbox", name="Rate").input_value()) < 0.1
    assert undo(tab) == before
    for keys in ("Control+Shift+z", "Control+y"):
        tab.click(0.6, 0.1)
        assert undo(tab)["points"] == 21
        tab.page.keyboard.press(keys)
        assert tab.state()["points"] == 22
        undo(tab)


@pytest.mark.parametrize("locks", [True, False])
def test_two_tabs_each_keep_their_own(new_tab, locks):
    if not locks:
        new_tab.context.add_init_script("delete Navigator.prototype.locks")
    first = new_tab()
    first.press("Step")
    first.wait_until_stored()
    second = new_tab()
    assert second.moment() == first.moment()
    second.my_work(1)
    second.press("Close")

    second.press("Step")
    second.wait_until_stored()
    first.click(0.3, 0.8)
    moments = [first.moment(), second.moment()]
    for tab, moment in zip((first, second), moments, strict=True):
        tab.reload()
        assert tab.moment() == moment
    first.close()
    second.close()
    found = new_tab().all_work(2)
    assert found in (moments, moments[::-1])


def test_a_link_overwrites_nothing_and_leaves_the_address_once_changed(tab, new_tab):
    mine = tab.moment()
    tab.close()
    tab = new_tab(f"#{LINK}")
    linked = tab.moment()
    tab.reload()
    assert (tab.moment(), linked["steps"], LINK in tab.page.url) == (linked, 7, True)
    tab.my_work(1)
    tab.press("Close")
    tab.press("Step")
    changed = tab.moment()
    tab.reload()
    assert (undo(tab), "#" in tab.page.url) == (changed, False)
    assert tab.all_work(2) == [changed, mine]

    tab.press("Step")
    mine = tab.moment()
    tab.page.evaluate("link => { location.hash = link; }", LINK)
    tab.wait_until("state.steps === 7")
    assert undo(tab) == mine
    assert "#" not in tab.page.url


def test_a_lesson_comes_back_as_it_was_left_and_so_does_own_work(tab, new_tab):
    mine = tab.moment()
    tab.page.evaluate("location.hash = 'lesson=xor'")
    tab.wait_until("state.points === 6")
    tab.click(0.1, 0.1)
    in_lesson = tab.moment()
    tab.press("Share")
    tab.press("Start afresh")
    assert undo(tab) == in_lesson
    tab.reload()
    assert tab.moment() == in_lesson
    assert new_tab().moment() == mine
    tab.press("Exit")
    tab.page.get_by_role("button", name="Back to my own work").click()
    assert tab.moment() == mine

    assert tab.open_entry(tab.my_work(2).filter(has_text="Lesson")) == in_lesson
    tab.press("Exit")
    tab.page.get_by_role("button", name="Keep this experiment").click()
    tab.reload()
    assert (undo(tab), tab.reads("banner")) == (in_lesson, "")
    assert tab.all_work(2) == [in_lesson, mine]


def test_starting_afresh_or_opening_a_file_deletes_nothing(tab):
    mine = tab.moment()
    tab.press("Share")
    tab.press("Start afresh")
    tab.reload()
    assert tab.state()["steps"] == 0
    tab.load({"data": {"preset": "xor"}})
    loaded = tab.moment()
    tab.reload()
    assert tab.moment() == loaded
    tab.page.evaluate("perceptronLab.restart()")
    tab.press("Step")
    restarted = tab.moment()
    assert tab.all_work(3) == [restarted, loaded, mine]


def test_points_clicked_during_play_are_there_after_a_reload(new_tab, site_url):
    tab = new_tab(url=site_url)
    tab.press("Backprop")
    tab.preset("Double moon")
    tab.press("Play")
    for n in range(5):
        tab.click(0.1 + 0.1 * n, 0.9)
    played = tab.state()
    tab.reload()  # Play's progress alone does not hold the student back.
    state = tab.state()
    assert (state["points"], state["chapter"]) == (3005, "backprop")
    assert state["steps"] > 0 < played["steps"]


def test_large_work_keeps_every_chapter_and_guards_an_edit_until_it_is_stored(new_tab):
    tab = new_tab()
    tab.load({"data": {"preset": "moons", "size": 10_500}, "model": {"hidden": [3]}})
    tab.press("Step", 2)
    tab.press("Delta rule")
    tab.press("Step", 3)
    tab.press("Data")
    tab.choose("Points")
    tab.wait_until_stored()
    box = tab.page.get_by_role("textbox", name="of point 1").first
    assert box.evaluate(f"""(box) => {{
        box.value = "0.125";
        box.dispatchEvent(new Event("change", {{bubbles: true}}));
        return {GUARDED};
    }}""")
    tab.reload()
    assert (tab.state()["steps"], tab.press("Backprop")["steps"]) == (3, 2)
    tab.press("Data")
    tab.choose("Points")
    assert box.input_value() == "0.125"


def test_full_storage_is_said_and_keeps_the_older_copy(tab, new_tab):
    mine = tab.moment()
    tab.wait_until_stored()
    tab.page.evaluate("""() => {
        const put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function (...parts) {
            if (self.full && this.name === "facts")
                throw new DOMException("", "QuotaExceededError");
            return put.apply(this, parts);
        };
        self.full = true;
    }""")
    tab.preset("Double moon")
    warning = tab.page.get_by_text("storage is full")
    expect(warning).to_be_visible()
    assert tab.is_guarded()
    assert new_tab().moment() == mine

    tab.page.evaluate("self.full = false")
    tab.press("Step")
    expect(warning).to_be_hidden()
    later = tab.moment()
    tab.reload()
    assert tab.moment() == later


def test_the_browsers_own_quota_is_reported(new_tab, served_url):
    quota = {"origin": served_url.rpartition("/")[0], "quotaSize": 100_000}
    tools = new_tab.context.new_cdp_session(new_tab.context.pages[0])
    tools.send("Storage.overrideQuotaForOrigin", quota)
    tab = new_tab()
    tab.load({"data": {"preset": "moons", "size": 20_000}})
    tab.click(0.3, 0.8)
    expect(tab.page.get_by_text("storage is full")).to_be_visible()
    assert tab.is_guarded()


def test_refused_storage_is_said(new_tab):
    new_tab.context.add_init_script("""Object.defineProperty(window, "indexedDB",
        {get() { throw new DOMException("Refused", "SecurityError"); }})""")
    tab = new_tab()
    assert not tab.is_guarded()
    tab.press("Step")
    expect(tab.page.locator("#storage-warning")).to_contain_text("does not let this page store")
    assert tab.is_guarded()
    tab.press("Dismiss")
    tab.press("My work")
    expect(tab.page.locator("#my-work .refused")).to_be_visible()


def test_a_damaged_entry_costs_only_itself_and_can_be_saved(tab):
    mine = tab.moment()
    tab.page.evaluate("perceptronLab.restart()")
    tab.press("Step")
    tab.wait_until_stored()
    head = tab.in_database("""async (database) => {
        const [{id}] = await (await import("lab/entries.js")).list();
        const head = (await database.get("heads", id)).slice(0, 40);
        await database.put("heads", head, id);
        await database.put("facts", 7, id);
        return head;
    }""")
    tab.reload()
    assert tab.reads("notice")
    tab.press("Step", 3)
    rows = tab.my_work(3)
    with tab.page.expect_download() as saving:
        tool(rows.filter(has_text="Untitled"), "as a file").click()
    assert saving.value.path().read_text().startswith(f"{head}\n")
    assert tab.open_entry(rows.nth(1)) == mine


def test_storage_of_format_1_opens_whole_and_goes_only_once_it_is_an_entry(new_tab):
    tab = new_tab()
    tab.page.evaluate(STORE_FORMAT_1, FORMAT_1)
    tab.page.add_init_script("""if (!sessionStorage.hasRoom) IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError"); }""")
    kept = "Object.values(localStorage).concat(Object.values(sessionStorage))"
    for copies in (2, 0):
        tab.reload()
        assert tab.page.evaluate(kept).count(FORMAT_1) == copies
        state = tab.state()
        assert (state["chapter"], state["points"], state["steps"]) == ("delta", 21, 2)
        assert state["weights"] == [
            [[-0.46900363540000006, 0.15729071012200002, -0.13846579883399998]]
        ]
        assert "pin" in tab.reads("curve-legend")
        tab.page.evaluate("sessionStorage.hasRoom = true")
    assert tab.press("Perceptron")["steps"] == 3
    tab.my_work(1)


def test_one_damaged_chapter_leaves_the_others_and_its_own_text(tab, new_tab):
    damaged = FORMAT_1[:-30]
    tab.page.evaluate(STORE_FORMAT_1, damaged)
    tab = new_tab()
    assert "damaged" in tab.reads("notice")
    assert tab.press("Step")["steps"] == 3
    tab.my_work(3)
    assert damaged in tab.in_database("(database) => database.getAll('heads')")


def test_entries_are_renamed_copied_saved_and_deleted(tab):
    mine, page = tab.moment(), tab.page
    rows = tab.my_work(1)
    tool(rows, "Rename").click()
    page.keyboard.press("Escape")
    expect(tool(rows, "Rename")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.type(f"{HOSTILE}\n")
    expect(rows.get_by_role("button", name=f"Open {HOSTILE}", exact=True)).to_be_visible()
    tool(rows, "Copy").dblclick()
    expect(rows.locator("h3")).to_have_text([HOSTILE, f"{HOSTILE} (copy)"])
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth)")
    assert page.evaluate("[window.hit, document.images.length]") == [None, 2]
    assert violations(page) == []
    with page.expect_download() as saving:
        tool(rows.last, "as a file").click()

    page.keyboard.press("Escape")
    tab.press("Step")
    rows = tab.my_work(2)
    expect(rows.first.locator("h3")).to_have_text(HOSTILE)
    tool(rows.first, "Delete").dblclick()
    expect(tool(rows.first, "Cancel")).to_be_focused()
    tool(rows.first, "Delete for good").dblclick()
    expect(rows.locator("h3")).to_have_text([f"{HOSTILE} (copy)"])
    assert tab.open_entry(rows) == mine
    assert len({key[0] for key in tab.in_database("(all) => all.getAllKeys('parts')")}) == 1

    tab.page.evaluate("perceptronLab.restart()")
    tab.load(json.loads(saving.value.path().read_text()))
    assert tab.moment() == mine


def test_neither_an_embed_nor_a_second_tab_touches_the_first_ones_entry(tab, new_tab):
    mine = tab.moment()
    tab.wait_until_stored()
    embed = new_tab(f"#embed&{LINK}")
    opened = embed.moment()
    embed.click(0.3, 0.8)
    assert embed.state()["points"] == opened["points"] + 1
    assert [undo(embed), undo(embed)] == [opened, opened]
    assert not embed.is_guarded()
    expect(embed.page.get_by_role("button", name="My work")).to_be_hidden()
    assert LINK in embed.page.url
    tab.my_work(1)

    second = new_tab()
    second.press("Step")
    second.close()
    tab.reload()
    assert tab.moment() == mine
    tab.my_work(2)


@pytest.mark.parametrize("kind", ["hide", "lock"])
def test_the_part_undo_covers_redo(new_tab, kind):
    embed = new_tab(f"#embed&{kind}=undo")
    embed.click(0.3, 0.8)
    embed.page.evaluate("perceptronLab.send({do: 'undo'})")
    embed.page.keyboard.press("Control+y")
    assert embed.state()["points"] == 20
    expect(embed.page.locator('button[data-part="redo"]:visible:enabled')).to_have_count(0)


def test_after_random_work_in_two_tabs_a_reload_changes_no_panel(tab, new_tab):
    chance = random.Random(13)
    chapters = ["perceptron", "delta", "optimisers", "backprop", "pruning", "filter"]

    def command():
        spot = {"u": chance.random(), "v": chance.random()}
        return chance.choice(
            [
                *({"do": name} for name in ("step", "step", "step", "back", "undo", "redo")),
                *({"do": name} for name in ("pin_run", "reset")),
                {"do": "point", "plot": chance.choice(["main", "curve"]), "action": "click"} | spot,
                {"do": "set", "key": "training.rate", "value": chance.choice(["0.03", "0.2"])},
                {"do": "set", "key": "view.unit", "value": chance.choice(["sample", "epoch"])},
                {"do": "set", "key": "view.chapter", "value": chance.choice(chapters)},
            ]
        )

    def panels(tab):
        tab.page.wait_for_function("!document.getElementById('job').innerText", polling=20)
        tab.state()
        return tab.page.evaluate(PANELS)

    tab.wait_until_stored()
    tabs = [tab, new_tab()]
    for _ in range(4):
        for _ in range(30):
            tab = chance.choice(tabs)
            tab.page.evaluate("command => perceptronLab.send(command).catch(() => {})", command())
            panels(tab)
        for tab in tabs:
            before = panels(tab)
            tab.reload()
            for name, texts in panels(tab).items():
                assert texts == before[name]
    tab.my_work(2)
