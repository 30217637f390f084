"""The reader's notation, and the light between the working and the plots."""

from tests.browser.student import Student

LIT = """() => [...document.querySelectorAll("[data-of]")]
    .filter((each) => getComputedStyle(each).getPropertyValue("--lit") === "1")
    .map((each) => `${each.closest("[id]").id} ${each.getAttribute("data-of")}`)"""


def test_the_notation_is_chosen_remembered_and_set_by_an_embed(open_page, wait_until_ready):
    page = open_page()
    student = Student(page)
    student.press("Display and keyboard")
    page.get_by_role("radio", name="Mitchell").check()
    assert "e = t − o" in student.reads("working")
    page.reload()
    wait_until_ready(page)
    assert page.get_by_role("textbox", name="Rate η").first.is_visible()
    page.goto(page.url.partition("#")[0] + "#embed=start&notation=hagan")
    page.reload()
    wait_until_ready(page)
    assert "e = t − a" in student.reads("working")


def test_a_number_and_its_weight_light_each_other_by_mouse_and_by_finger(open_page):
    page = open_page(has_touch=True)
    Student(page).press("Step", times=5)
    page.locator('#working [data-of="w1"]').first.hover()
    assert set(page.evaluate(LIT)) == {"working w1", "side-labels w1"}
    page.locator('#side-labels span[data-of="w2"]').hover()
    assert set(page.evaluate(LIT)) == {"working w2", "side-labels w2"}
    page.locator('#working [data-of="point"]').first.tap()
    # The plane has no spots to light until the last step's glide is over.
    page.wait_for_function(f"() => ({LIT})().includes('main-labels point')")
    page.locator("#working h3").first.tap()
    assert not page.evaluate(LIT)
