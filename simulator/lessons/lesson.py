"""A lesson, read from its JSON file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from simulator.core.declaration import Setting, quote
from simulator.core.errors import InputError
from simulator.lessons.actions import Command, read_actions
from simulator.lessons.conditions import Conditions, read_conditions
from simulator.lessons.showing import hidden_but_for, read_parts, read_settings
from simulator.scenario.document import Scenario, parse_json, read_scenario
from simulator.scenario.sections import checked_keys

T = TypeVar("T")
FORMAT = 1
MOST_STEPS, MOST_CLAIMS = 12, 20
LONGEST_TITLE, LONGEST_LINE, LONGEST_TEXT = 60, 140, 600  # Characters.
_ORDER = Setting(1000.0, "", "", bounds=(0, 1000))


@dataclass(frozen=True)
class Claim:
    """Words of a step, and what must be measured for them to be true."""

    says: str
    when: Conditions
    after: tuple[Command, ...] | None  # Done from the step's start. None stands for its solution.


@dataclass(frozen=True)
class Step:
    text: str
    goal: str
    when: Conditions  # The goal is met.
    solution: tuple[Command, ...]
    result: str  # Appears under the goal once that is met.
    hint: str  # Follows a wrong answer, or a run that ends short of the goal.
    scenario: Scenario | None  # None carries on from the step before.
    setup: tuple[Command, ...]
    toolbar: tuple[str, ...]  # Settings to offer in place of the chapter's own controls.
    hidden: frozenset[str]
    locked: frozenset[str]
    claims: tuple[Claim, ...]


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    order: float
    steps: tuple[Step, ...]

    def opening_of(self, index: int) -> tuple[int, Scenario]:
        """The step whose scenario this one uses, and that scenario."""
        scenario = self.steps[index].scenario
        return (index, scenario) if scenario else self.opening_of(index - 1)


def read_lesson(content: bytes) -> Lesson:
    """Raises InputError, naming the step and the key, for anything that is not allowed."""
    document = _keys(parse_json(content, "lesson"), "format title steps", "summary order")
    if isinstance(document["format"], bool) or document["format"] != FORMAT:
        raise InputError(f'A lesson needs "format": {FORMAT}, not {quote(document["format"])}.')
    if not isinstance(document["steps"], list) or not 0 < len(document["steps"]) <= MOST_STEPS:
        raise InputError(f"steps must be a list of 1 to {MOST_STEPS} steps.")
    steps: list[Step] = []
    for number, step in enumerate(document["steps"], 1):
        with _within(f"Step {number}"):
            steps.append(_read_step(step, steps[-1] if steps else None))
    return Lesson(
        _words(document, "title", LONGEST_TITLE),
        _words(document, "summary", LONGEST_LINE),
        _ORDER.check("order", document.get("order", _ORDER.default)),
        tuple(steps),
    )


def _read_step(document: Any, before: Step | None) -> Step:
    needed = "text goal when solution" if before else "text goal when solution scenario"
    given = _keys(document, needed, "scenario result hint setup show lock toolbar claims")
    text, goal = _words(given, "text", LONGEST_TEXT), _words(given, "goal", LONGEST_LINE)
    result = _words(given, "result", LONGEST_TEXT)
    solution = _read(given, "solution", read_actions) or ()
    if not solution:
        raise InputError("solution needs at least one action.")
    shown = _read(given, "show", read_parts)
    locked = _read(given, "lock", read_parts) or frozenset()
    toolbar = _read(given, "toolbar", read_settings) or ()
    as_before = before.hidden if before else frozenset()
    hidden = as_before if shown is None else hidden_but_for(shown)
    with _within("when"):
        when = read_conditions(given["when"])
    if any(command["do"] == "answer" for command in solution) != when.ask_for_answer:
        raise InputError('"answer" must be in both when and solution, or in neither.')
    return Step(
        text,
        goal,
        when,
        solution,
        result,
        _words(given, "hint", LONGEST_LINE),
        _read(given, "scenario", _read_scenario),
        _read(given, "setup", read_actions) or (),
        toolbar,
        hidden - locked - set(toolbar),
        locked if "chapters" in (shown or ()) else locked | {"chapters"},
        _read(given, "claims", lambda claims: _read_claims(claims, (text, goal, result))) or (),
    )


def _read_scenario(document: Any) -> Scenario:
    return read_scenario({"format": 1} | document if isinstance(document, dict) else document)


def _read_claims(document: Any, texts: tuple[str, ...]) -> tuple[Claim, ...]:
    if not isinstance(document, list) or len(document) > MOST_CLAIMS:
        raise InputError(f"Give a list of at most {MOST_CLAIMS} claims, not {quote(document)}.")
    claims = []
    for claim in document:
        given = _keys(claim, "says when", "after")
        says = _words(given, "says", LONGEST_TEXT)
        if not any(says in text for text in texts):
            raise InputError(f"The step's text, goal and result do not say {quote(says)}.")
        when = read_conditions(given["when"])
        claims.append(Claim(says, when, _read(given, "after", read_actions)))
    return tuple(claims)


def _keys(document: Any, needed: str, optional: str) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise InputError(f"Expected a JSON object with {needed.split()}, not {quote(document)}.")
    given = checked_keys("", document, f"{needed} {optional}".split())
    if missing := [key for key in needed.split() if key not in given]:
        raise InputError(f'The key "{missing[0]}" is missing.')
    return given


def _words(given: dict[str, Any], key: str, longest: int) -> str:
    text = given.get(key, "")
    if not isinstance(text, str) or (key in given and not text.strip()):
        raise InputError(f"{key} must be text, not {quote(text)}.")
    if len(text) > longest:
        raise InputError(f"{key} has {len(text):,} characters; the limit is {longest}.")
    return text


def _read(given: dict[str, Any], key: str, reader: Callable[[Any], T]) -> T | None:
    with _within(key):
        return reader(given[key]) if key in given else None


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
