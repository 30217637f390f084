"""Which method obeys which of the page's commands. Each says so itself, and no two may clash."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Method = TypeVar("Method", bound=Callable[..., None])
Handlers = dict[str, Callable[..., None]]


def obeys(command: str, *, instead: bool = False) -> Callable[[Method], Method]:
    """Register a method for `{"do": command, ...}`, whose other keys are its arguments.

    A chapter may obey a common command `instead` of the part that usually does, while it is open.
    """

    def register(method: Method) -> Method:
        vars(method)["obeys"] = command, instead
        return method

    return register


def handlers_of(parts: Iterable[object], common: Handlers | None = None) -> Handlers:
    """The parts' commands, with those that are `common`."""
    common, own = common or {}, {}
    for part in parts:
        for command, (method, instead) in _registered(type(part)).items():
            if command in own or instead != (command in common):
                raise TypeError(f"{type(part).__name__}.{method} clashes over {command!r}.")
            own[command] = getattr(part, method)
    return common | own


def commands_of(kind: type) -> set[str]:
    return set(_registered(kind))


def _registered(kind: type) -> dict[str, tuple[str, bool]]:
    """A subclass overrides a handler as it does any method."""
    members = (member for base in reversed(kind.__mro__) for member in vars(base).items())
    marked = ((name, getattr(value, "obeys", None)) for name, value in members)
    return {mark[0]: (name, mark[1]) for name, mark in marked if mark}
