"""A lesson's banner, the list of lessons, and the ways out of one."""

import re

from markupsafe import Markup

from simulator.lessons.lesson import Lesson, Step
from simulator.lessons.visit import Visit
from simulator.ui.controls import button
from simulator.ui.html import Content, command, tag
from simulator.ui.icons import icon
from simulator.ui.numbers import counted

_TICK = tag("span.badge.done", icon("check"), tag("span.unseen", "Done:"))
_IN_A_FORMULA = re.compile(r" (?=[=+−·] )|(?<= [=+−·]) |(?<=\d,) (?=[\d−])")


def banner(visit: Visit, met: set[int]) -> Markup:
    step, steps = visit.step, visit.lesson.steps
    text = _unbroken(step.result if visit.met and step.result else step.text)
    words = tag("div.page", tag("p", text, id="lesson-text", tabindex=-1), _goal(visit))
    return tag(
        "section.lesson" + ".met" * visit.met,
        tag(
            "div.where",
            tag("h2", visit.lesson.title),
            tag("div.dots", (_dot(visit, index, index in met) for index in range(len(steps)))),
        ),
        tag("div.pages", words, map(_spacer, steps)),
        _buttons(visit),
        aria_label="Lesson",
        data_lesson=visit.name,
        data_step=visit.index + 1,
        data_hide=" ".join(sorted(step.hidden)),
        data_lock=" ".join(sorted(step.locked)),
    )


def lesson_list(
    lessons: dict[str, Lesson], faults: list[str], done: set[str], current: str
) -> Content:
    entries = (
        _choice(
            lesson.title,
            lesson.summary,
            command("open_lesson", name=name),
            _TICK if name in done else tag("span.badge", f"{n}"),
            aria_current="true" if name == current else None,
        )
        for n, (name, lesson) in enumerate(lessons.items(), 1)
    )
    progress = f"{len(done & lessons.keys())} of {len(lessons)} done."
    return [
        tag("p.note", f"A few minutes each. Your own work comes back when you exit. {progress}"),
        tag("div.lesson-choices.two", entries),
        (tag("p.note", fault) for fault in faults),
    ]


def ways_out(visit: Visit, met: int, following: tuple[str, Lesson] | None) -> Content:
    steps = len(visit.lesson.steps)
    onward = None
    if following and visit.is_last:
        name, lesson = following
        onward = _choice(
            f"Next lesson: {lesson.title}",
            lesson.summary,
            command("open_lesson", name=name),
            tag("span.badge", icon("book")),
            data_part="lessons",
        )
    return [
        tag(
            "p",
            "Lesson done. " * (met == steps),
            f"You have met {met} of {counted(steps, 'goal')}.",
        ),
        tag(
            "div.lesson-choices",
            onward,
            _choice(
                "Back to my own work",
                "As it was before the lesson.",
                command("exit_lesson"),
                tag("span.badge", icon("undo")),
            ),
            _choice(
                "Keep this experiment",
                "Explore it with every control. Undo brings back your own work.",
                command("exit_lesson", keep=True),
                tag("span.badge", icon("settings")),
            ),
        ),
    ]


def _unbroken(text: str) -> str:
    """So that a line does not end in the middle of a formula."""
    return _IN_A_FORMULA.sub("\N{NO-BREAK SPACE}", text)


def _choice(title: str, note: str, do: str, badge: Markup, **attributes: str | None) -> Markup:
    words = tag("span", tag("b", title), tag("span.note", note))
    return tag("button", badge, words, type="button", data_do=do, **attributes)


def _dot(visit: Visit, index: int, met: bool) -> Markup:
    return tag(
        "button.badge" + ".done" * met,
        icon("check") if met else str(index + 1),
        type="button",
        data_do=command("open_lesson", name=visit.name, step=index + 1),
        aria_label=f"Part {index + 1} of {len(visit.lesson.steps)}" + ", done" * met,
        aria_current="step" if index == visit.index else None,
        title="Start this part again" if index == visit.index else None,
    )


def _goal(visit: Visit) -> Markup:
    if visit.doing == "preparing":
        return tag("div.goal", tag("p", "Setting up…", id="lesson-goal"))
    step, answer = visit.step, visit.answer
    label = tag("b.flag", [icon("check"), "Done"] if visit.met else "Goal")
    form = remark = None
    if step.when.ask_for_answer:
        form = tag(
            "form.row",
            tag("input", type="text", name="answer", autocomplete="off", aria_label="Answer"),
            tag("button.small", "Check"),
            data_submit=command("answer"),
            data_key=f"{visit.name} {visit.index}",
        )
    if answer is not None:
        typed = f"{answer:.6g}".replace("-", "−")
        right = step.when.accept(answer)
        remark = tag("b.remark", f"Yes: {typed}." if right else f"Not {typed}.")
    return tag(
        "div.goal",
        tag("p", label, " ", step.goal, " ", remark, id="lesson-goal"),
        None if visit.met else form,
    )


def _spacer(step: Step) -> Markup:
    """Unseen, under the page on show, so that the banner is as tall as its longest step."""
    goal = tag("p", tag("b.flag"), " ", step.goal, " Not 0.000." * step.when.ask_for_answer)
    return tag(
        "div.page.spacer",
        tag("div.pages", (tag("p", _unbroken(text)) for text in (step.text, step.result))),
        tag("div.goal", goal, tag("div.room") if step.when.ask_for_answer else None),
    )


def _buttons(visit: Visit) -> Markup:
    previous = command("open_lesson", name=visit.name, step=visit.index)
    return tag(
        "div.ways",
        button("Previous", previous, disabled=not visit.index),
        button(
            "Finish" if visit.is_last else "Next",
            command("next_step"),
            style="primary" if visit.met else "",
        ),
        button("Stop showing" if visit.doing == "showing" else "Show me", command("show_me")),
        button("Exit", command("offer_exit"), style="quiet"),
    )
