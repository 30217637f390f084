"""A lecture is made with the mouse, and given in a browser that has never seen it."""

import json

from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.student import Student
from tests.browser.tabs import Tab

CHAPTERS = {5: "Delta rule", 10: "Backprop"}


def write(page, name, text):
    page.get_by_role("textbox", name=name, exact=True).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def test_a_lecture_of_15_slides_is_made_with_the_mouse_and_opens_elsewhere(open_page, tmp_path):
    page = open_page()
    lecturer, screens = Student(page), []
    lecturer.press("Lessons")
    lecturer.press("Make a lesson")
    expect(page.get_by_role("textbox", name="Lesson title")).to_be_focused()
    page.keyboard.type("Week 1")
    for number in range(1, 16):
        if number in CHAPTERS:
            lecturer.press(CHAPTERS[number])
        screens.append(lecturer.press("Step"))
        lecturer.press("Add this as a step")
        expect(page.locator("#step-text")).to_be_focused()
        page.keyboard.insert_text(f"Slide {number}: *so* $w_{{{number}}} = \\mu e$ <b>")
        if number == 1:
            expect(page.locator(".as-seen em")).to_have_text("so", timeout=30_000)
        lecturer.press("Done")

    lecturer.press("Edit steps")
    lecturer.press("Earlier")
    lecturer.select("Goal", "Multiple-choice question")
    write(page, "Choice 3", "Perhaps")
    page.get_by_role("radio", name="Choice 2 is right").click()
    lecturer.state()
    assert violations(page) == []
    page.get_by_role("button", name="Slide 2:").click()
    lecturer.state()
    lecturer.select("Goal", "No point is wrong")
    lecturer.press("Record solution")
    lecturer.type("Speed", "max")
    lecturer.press("Play")
    lecturer.press("Keep this solution")
    expect(page.locator("#dialog")).to_contain_text("Show me has 2 actions", timeout=30_000)
    lecturer.press("Done")

    Tab(page).reload()
    expect(page.locator("#banner")).to_contain_text("15 steps")
    lecturer.press("Share lesson")
    link = page.get_by_role("textbox", name="Link", exact=True).input_value()
    with page.expect_download() as download:
        lecturer.press("Save lesson file")
    file = download.value.path()
    assert json.loads(file.read_text())["title"] == "Week 1"
    page.close()

    page = open_page(link)
    student = Student(page)
    for number in (*range(1, 14), 15, 14):
        state, screen = student.state(), screens[number - 1]
        assert (state["chapter"], state["weights"]) == (screen["chapter"], screen["weights"])
        expect(page.locator("#lesson-text math msub")).to_have_text(f"w{number}")
        page.keyboard.press("PageDown")
    expect(page.locator("#lesson-text em")).to_have_text("so")
    expect(page.locator("#lesson-text")).to_contain_text("<b>")
    page.keyboard.press("PageUp")
    student.press("No")
    expect(page.locator("#lesson-goal")).to_contain_text("Done")
    assert violations(page) == []
    page.get_by_role("combobox", name="Part").focus()
    student.select("Part", "3 of 15")
    page.keyboard.press("PageUp")
    expect(page.locator("#lesson-text")).to_contain_text("Slide 2:")
    student.press("Show me")
    expect(page.locator("#lesson-goal")).to_contain_text("Shown", timeout=30_000)

    student.press("Exit")
    student.press("Back to my own work")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_focused()
    student.press("Lessons")
    page.locator("#dialog [data-open-file]").set_input_files(file)
    expect(page.locator("#lesson-text")).to_contain_text("Slide 1:")
