"""The lessons of this build: every JSON file in this folder, named as its file is."""

from functools import cache
from importlib.resources import files

from simulator.core.declaration import quote
from simulator.core.errors import InputError
from simulator.lessons.lesson import Lesson, read_lesson


def lesson_names() -> list[str]:
    entries = (entry.name for entry in files("simulator.lessons").iterdir())
    return sorted(name.removesuffix(".json") for name in entries if name.endswith(".json"))


@cache
def lesson_named(name: str) -> Lesson:
    if name not in lesson_names():
        raise InputError(f"There is no lesson called {quote(name)}. Press Lessons for the list.")
    try:
        return read_lesson((files("simulator.lessons") / f"{name}.json").read_bytes())
    except InputError as error:
        raise InputError(f"{name}.json cannot be used. {error}") from None


def catalogue() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons in teaching order, and what is wrong with any file that was left out."""
    lessons, faults = {}, []
    for name in lesson_names():
        try:
            lessons[name] = lesson_named(name)
        except InputError as error:
            faults.append(str(error))
    return dict(sorted(lessons.items(), key=lambda item: item[1].order)), faults
