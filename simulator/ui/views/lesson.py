"""The banner of a lesson: its words, its goal and its buttons."""

import re

from markupsafe import Markup

from simulator.lessons.record import Record
from simulator.lessons.visit import Visit
from simulator.ui.controls import button, text_box
from simulator.ui.html import Content, command, tag
from simulator.ui.icons import icon

_IN_A_FORMULA = re.compile(r" (?=[=+−·] )|(?<= [=+−·]) |(?<=\d,) (?=[\d−])")
_DONE = tag("b.flag.done", icon("check"), "Done")


def opening(name: str, index: int = 0) -> str:
    """The command that opens a lesson at one of its steps."""
    return command("open_lesson", name=name, step=index + 1)


def banner(visit: Visit, record: Record, *, run_ended: bool) -> Markup:
    step = visit.step
    dots = (_dot(visit, index, record) for index in range(record.steps))
    # The result holds its room unseen, so that nothing moves when it appears.
    outcome = tag(
        "div.outcome",
        tag("p", _unbroken(step.result), id="lesson-result"),
        _hint(visit, run_ended=run_ended),
    )
    return tag(
        "section.lesson" + ".met" * visit.met,
        tag("div.where", tag("h2", visit.lesson.title), tag("div.dots", dots)),
        tag(
            "div.words",
            tag("p", _unbroken(step.text), id="lesson-text", tabindex=-1),
            _goal(visit),
            outcome,
        ),
        _buttons(visit),
        aria_label="Lesson",
        data_lesson=visit.name,
        data_step=visit.index + 1,
        data_hide=" ".join(sorted(step.hidden)),
        data_lock=" ".join(sorted(step.locked)),
    )


def _unbroken(text: str) -> str:
    """So that a line does not end in the middle of a formula."""
    return _IN_A_FORMULA.sub("\N{NO-BREAK SPACE}", text).replace("−(", "−\N{WORD JOINER}(")


def _dot(visit: Visit, index: int, record: Record) -> Markup:
    mark = "done" if index in record.unaided else "shown" if index in record.met else ""
    label = f"Part {index + 1} of {record.steps}" + f", {mark}" * bool(mark)
    return tag(
        f"button.badge.{mark}",
        icon("check") if mark == "done" else str(index + 1),
        type="button",
        data_do=opening(visit.name, index),
        aria_label=label,
        aria_current="step" if index == visit.index else None,
        title="Start this part again" if index == visit.index else label,
    )


def _goal(visit: Visit) -> Markup:
    if visit.doing == "preparing":
        return tag("div.goal", tag("p", "Setting up…", id="lesson-goal"))
    flag = tag("b.flag", "Goal")
    if visit.met:
        flag = tag("b.flag.shown", "Shown") if visit.watched else _DONE
    form = remark = None
    if visit.step.when.ask_for_answer and not visit.answered:
        form = tag(
            "form.row",
            text_box("Answer", name="answer"),
            tag("button.small", "Check"),
            data_submit=command("answer"),
            data_key=f"{visit.name} {visit.index}",
        )
    if visit.answer is not None:
        typed = f"{visit.answer:.6g}".replace("-", "−")
        remark = tag("b.right", f"Yes: {typed}.")
        if not visit.answered:
            remark = tag("b.wrong", f"Not {typed}.")
    words = tag("p", flag, " ", _unbroken(visit.step.goal), " ", remark, id="lesson-goal")
    return tag("div.goal", words, form)


def _hint(visit: Visit, *, run_ended: bool) -> Content:
    if visit.met or visit.doing:
        return None
    again = f"the circled {visit.index + 1}"
    if run_ended:
        way = again if "reset" in visit.step.hidden | visit.step.locked else "Reset"
        words = f"That run ended without meeting the goal. Press {way}, and try again."
    elif visit.answered:
        words = "That is the number. Now do the rest of the goal."
    else:
        return tag("p.note", "The explanation comes here once the goal is met.")
    return tag("p", words, id="lesson-hint")


def _buttons(visit: Visit) -> Markup:
    if visit.doing == "showing":
        show = button("Stop showing", command("show_me"))
    elif visit.watched:
        show = button("Let me try", opening(visit.name, visit.index))
    else:
        show = button("Show me", command("show_me"))
    return tag(
        "div.ways",
        button("Previous", opening(visit.name, visit.index - 1), disabled=not visit.index),
        button(
            "Finish" if visit.is_last else "Next",
            command("next_step"),
            style="primary" if visit.met else "",
        ),
        show,
        button("Exit", command("offer_exit"), style="quiet"),
    )
