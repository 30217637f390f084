"""Making a lesson in the page, and opening it somewhere else."""

import json
import random
import re
from contextlib import suppress
from html import unescape

import pytest

from simulator.core.errors import InputError
from simulator.lessons.catalogue import lesson_named, lesson_names
from simulator.lessons.draft import Draft
from simulator.lessons.goal_menu import GOALS, goal_name
from simulator.lessons.lesson import read_lesson
from simulator.scenario.chapters import CHAPTERS
from simulator.ui.features.lessons.banner import words_of
from tests.page import Page, change
from tests.random_use import Controls

OR = {"data": {"preset": "or"}, "model": {"weights": [[[-1.5, 1, 1]]]}}


def editor(*texts, scenario=OR, lazy=True):
    page = Page(scenario, lazy=lazy).do("make_lesson")
    for index, text in enumerate(texts):
        page.do("add_step").do("write_step", index=index, key="text", value=text)
    return page


def saved(page):
    return json.loads(page.download("save_draft"))


def texts(page):
    return [step["text"] for step in saved(page)["steps"]]


def student_of(page, *, lazy=True):
    return Page(lazy=lazy).upload(page.download("save_draft"), "lesson.json")


def record(page, goal, *commands, **limits):
    page.do("choose_goal", index=0, value=goal)
    for limit, value in limits.items():
        page.do("limit_goal", index=0, limit=limit, value=str(value))
    page.do("record_solution")
    for each in commands:
        each(page) if callable(each) else page.send(each)
        page.frame()
    assert page.session.lesson.met
    return saved(page.do("keep_solution"))["steps"][0].get("solution")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_step_takes_the_run_the_tab_and_the_parts_as_they_are(chapter):
    page = editor(scenario=None).open(chapter).step(3)
    tab = list(page.chapter.tabs(page.frame()))[-1]
    page.do("tab", value=tab).do("enlarge", panel="side")
    page.do("show_part", name="curve", value="false").do("add_step")
    student = student_of(page)
    assert student.state.weights.tolist() == page.state.weights.tolist()
    assert student.state.progress.steps == page.state.progress.steps
    assert (student.session.view.chapter, student.chapter.tab) == (chapter, tab)
    assert student.session.workspace.choices["enlarge.panel"] == "side"
    assert student.session.lesson.step.hidden == {"curve"}


def test_steps_are_reordered_and_deleted_and_undo_brings_them_back():
    page = editor("a", "b", "c").do("move_step", by=-1).do("move_step", by=-1)
    assert texts(page.do("move_step", by=-1)) == ["c", "a", "b"]
    assert texts(page.do("remove_step")) == ["a", "b"]
    assert texts(page.do("undo_draft")) == ["c", "a", "b"]


@pytest.mark.parametrize(
    ("command", "order"),
    [
        ({"do": "remove_step"}, "abc+"),
        ({"do": "move_step", "by": -1}, "abc+"),
        ({"do": "add_step"}, "abc+"),
        ({"do": "write_step", "index": 0, "key": "text", "value": "z"}, "a+bc"),
    ],
)
def test_undo_picks_the_step_that_it_changed(command, order):
    page = editor("a", "b", "c")
    page.send(command)
    steps = saved(page.do("undo_draft").do("add_step"))["steps"]
    assert "".join(step.get("text", "+") for step in steps) == order


def test_text_that_arrives_as_it_is_typed_is_undone_at_once():
    page = editor("a", "b")
    for typed in ("an", "an ", "an apple"):
        page.do("write_step", index=0, key="text", value=typed)
    assert texts(page) == ["an apple", "b"]
    assert texts(page.do("undo_draft")) == ["a", "b"]


@pytest.mark.parametrize(
    "label",
    ["Lesson title", "Question", "Choice 1", "Choice 3", "Hint, after a miss", "Explanation"],
)
def test_every_box_of_words_is_kept_as_it_is_typed_and_undone_at_once(label):
    page = editor("a").do("choose_goal", index=0, value="choice")
    before = saved(page)
    box = re.search(
        f'<input type="text"[^>]*aria-label="{label}[^>]*>', page.dialog() + page.read()["banner"]
    )
    live = json.loads(unescape(re.search('data-live="([^"]*)', box[0])[1]))
    for typed in ("an", "an apple"):
        page.send(live | {"value": typed})
    page.read()
    assert "an apple" in page.heard("draft")[-1]["head"]
    assert saved(page.do("undo_draft")) == before


def test_a_lesson_has_up_to_100_slides_and_is_done_at_the_last():
    slides = [{"scenario": OR}] + [{"text": f"Slide {n}"} for n in range(2, 101)]
    page = Page(lazy=True).load({"title": "T", "steps": slides}).step()
    assert page.do("next_step").state.progress.steps == 1  # It carries on.
    assert not page.heard("lesson")[-1]["done"]
    assert "Slide 100" in page.do("go_to_step", value="100").text("banner")
    assert page.heard("lesson")[-1]["done"]
    with pytest.raises(InputError, match="at most 100 steps"):
        page.do("make_lesson", copy=True).do("add_step")


def test_a_multiple_choice_question():
    page = editor("Look.").do("choose_goal", index=0, value="choice")
    page.do("write_choice", index=0, number=3, value="$x^2$").do("mark_choice", index=0, value="3")
    page.do("write_choice", index=0, number=1, value=" ")
    page.do("write_step", index=0, key="hint", value="Look again.")
    with pytest.raises(InputError, match="Mark another"):
        page.do("write_choice", index=0, number=2, value="")
    student = student_of(page).do("answer", values={"answer": "1"})
    assert student.session.lesson.step.choices == ("No", "$x^2$")
    assert re.search("Not that one.*Look again", student.text("banner"))
    assert student.do("answer", values={"answer": "2"}).session.lesson.met


@pytest.mark.parametrize("name", GOALS)
def test_each_goal_of_the_menu_is_known_again(name):
    page = editor("a").do("choose_goal", index=0, value=name)
    assert goal_name(saved(page)["steps"][0]) == name
    assert saved(page.do("choose_goal", index=0, value=""))["steps"][0].keys() == {
        *("text", "scenario", "show")
    }


def test_a_goals_words_follow_its_number_until_they_are_rewritten():
    page = editor("a").do("choose_goal", index=0, value="error")
    page.do("limit_goal", index=0, limit="at_most", value="0.5")
    assert saved(page)["steps"][0]["goal"] == "Bring the error down to 0.5."
    page.do("write_step", index=0, key="goal", value="Train.")
    page.do("limit_goal", index=0, limit="at_most", value="0.2")
    assert saved(page)["steps"][0]["goal"] == "Train."


def test_presses_and_settings_are_recorded_and_show_me_plays_them():
    page, rates = editor("a"), [change("training.rate", rate) for rate in (0.3, 0.2)]
    assert record(page, "steps", *rates, "step", "step", "step", at_least=3) == [
        {"do": "set", "key": "training.rate", "value": 0.2},
        {"do": "step", "times": 3},
    ]
    assert (page.session.lesson, page.state.progress.steps) == (None, 0)
    assert student_of(page).do("show_me").session.lesson.met


def test_gestures_are_recorded_as_what_they_changed():
    typed = ({"do": "set_weight", "index": 0, "value": value} for value in ("-3", "-0.5"))
    assert record(editor("a"), "no-mistakes", *typed) == [
        {"do": "set_weight", "weight": 1, "value": -0.5}
    ]
    [added] = record(editor("a"), "inseparable", lambda page: page.click(0.7, 0.7))
    assert added == {"do": "add_point", "class": "A"} | dict.fromkeys(
        "xy", pytest.approx(0.7, 0.05)
    )


def test_play_that_was_paused_by_hand_is_played_back_just_as_far():
    page = editor("a", scenario={"data": {"preset": "xor"}})
    solution = record(page, "rivals", "play", lambda page: page.advance(47), "pause", "pin_run")
    assert solution == [{"do": "train_to", "steps": 47}, {"do": "pin_run"}]
    [pinned] = student_of(page).do("show_me").session.run.compared
    assert pinned.timeline.state.progress.steps == 47


def test_a_solution_that_does_not_play_back_is_not_kept():
    def erase(page):
        page.do("pick_tool", value="erase").click(1, 0).click(0, 1)

    page = editor("a")
    assert record(page, "no-mistakes", change("training.rate", 0.2), erase) is None
    assert "did not meet the goal" in page.context.notice


def test_a_draft_comes_back_from_my_work_and_saves_as_its_file():
    page = editor("a", "b", lazy=False)
    head = page.heard("draft")[-1]["head"]
    other = Page().do("open_lesson", name="xor").do("resume", work="w", head=head, parts={})
    assert "2 steps" in other.text("banner")
    assert not other.heard("draft")  # Opening it changes nothing.
    assert json.loads(other.download("save_stored", name="f", head=head, parts={})) == saved(page)


def test_a_preview_stores_nothing_and_returns_to_the_editor():
    page = editor("a", "b", lazy=False)
    entries = set(page.stored)
    page.do("preview_draft").step().do("next_step").step().do("next_step")
    assert set(page.stored) == entries
    assert "Add this as a step" in page.text("banner")


def test_a_student_keeps_a_given_lesson_and_their_place_in_it():
    student = student_of(editor("a", "b"), lazy=False).do("next_step").step(2).reloaded()
    assert (student.session.lesson.step.text, student.state.progress.steps) == ("b", 2)
    name = student.session.lesson.name
    assert student.do("open_lesson", name=name).session.lesson.step.text == "a"
    with pytest.raises(InputError, match="Open its link or file again"):
        Page(lazy=True).do("open_lesson", name=name)


def embedded(page):
    page.do("open", name="embed").do("embed_from", address="http://localhost/", parts=[])
    return re.search(r'src="[^#]*(#[^"]*)', unescape(unescape(page.dialog())))[1]


def test_an_embed_made_in_a_lesson_opens_the_lesson():
    fragment = embedded(Page(lazy=True).do("open_lesson", name="xor", step=2))
    assert "&hide=chapters,lessons,share,display&lesson=xor&step=2" in fragment
    fragment = embedded(editor("a", "b").do("embed_draft"))
    assert Page(lazy=True).do("open_link", text=fragment).session.lesson.step.text == "a"


def test_an_embed_names_its_lesson_and_closes_on_the_editor():
    page = editor("a").do("write_lesson", key="title", value="Q & A").step()
    own = page.session.workspace
    assert "&title=Q+%26+A&" in embedded(page.do("embed_draft"))
    assert "Close editor" in page.do("open").text("banner")
    assert page.session.workspace is own
    assert page.do("preview_draft").do("open", name="embed").do("open").session.lesson


def test_a_lesson_that_cannot_be_read_leaves_the_work_alone():
    page = Page(OR, lazy=True).step()
    damaged = {"format": 2, "title": "T", "steps": [{"scenario": {"format": 2, "record": 1}}]}
    with pytest.raises(InputError, match="Step 1: scenario: This work is damaged"):
        page.upload(json.dumps(damaged), "lesson.json")
    assert (page.session.lesson, page.state.progress.steps) == (None, 1)


def test_a_copy_of_a_released_lesson_reads_the_same():
    step = {"text": r"- w_1*x *a* $b$ [c](d) \e", "goal": "1. Go", "when": {"steps": 1}}
    own = read_lesson(json.dumps({"format": 1, "title": "T", "steps": [step | {"scenario": {}}]}))
    for lesson in (own, *map(lesson_named, lesson_names())):
        for old, new in zip(lesson.steps, Draft(lesson).lesson.steps, strict=True):
            assert (old.hidden, old.locked, old.solution) == (new.hidden, new.locked, new.solution)
            for key in ("text", "goal", "result", "hint"):
                read = (words_of(each, getattr(each, key)).striptags() for each in (old, new))
                assert len({words.replace("\N{WORD JOINER}", "") for words in read}) == 1


@pytest.mark.parametrize("seed", range(3))
def test_any_use_of_the_editor_leaves_a_lesson_that_opens(seed):
    page, chance = editor("a", "b"), random.Random(seed)
    for _ in range(60):
        page.do("exit_lesson").do("editor_page", value="steps")
        uses = Controls(page.dialog()).uses
        for use in chance.choices(uses, k=2):  # The second is from a screen that is out of date.
            with suppress(InputError):
                page.send(use(chance))
    assert student_of(page).session.lesson
