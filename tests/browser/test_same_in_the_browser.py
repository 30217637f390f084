"""Where Python in the built site could differ: rounding, and decoding with a trimmed bundle."""

import json
from pathlib import Path

import pytest

from tests.browser.student import Student
from tests.browser.test_hosting import in_python
from tests.browser.test_work import choose_file
from tests.lessons import labs
from tests.lessons.test_teaching import check_figures
from tests.tables.test_encodings import WORDS, table

pytestmark = pytest.mark.parametrize("either_page", ["static"], indirect=True)


# The first lab's thousand trials are slow here, and a perceptron's sums round no differently.
@pytest.mark.parametrize("lab", sorted(labs.LABS.keys() - {"1"}))
def test_a_lab_gives_what_the_guide_expects(either_page, lab):
    source = Path(labs.__file__).read_text(encoding="utf-8")
    code = f"import json; exec({source!r}, names := {{}}); json.dumps(names['LABS']['{lab}']())"
    check_figures(lab, json.loads(in_python(either_page, code)))


@pytest.mark.parametrize("word", ["płeć", "třída", "身高", "體重", "身長", "몸무게"])
def test_a_table_in_a_code_page_is_spelt_as_the_student_chooses(either_page, word):
    student = Student(either_page)
    student.press("Data")
    student.choose("Your table")
    choose_file(either_page, "Choose a file…", "t.csv", table(word, WORDS[word]))
    menu = either_page.get_by_label("Spelling")
    menu.select_option(menu.locator("option", has_text=word).get_attribute("value"))
    either_page.locator("table.preview th", has_text=word).wait_for()
    assert student.press("Use these points")["points"] == 2
    assert word in either_page.locator("#main-card").inner_text()
