"""Conditions on facts, such as {"mistakes": 0, "epochs": {"at_most": 5}}. All must hold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simulator.core.declaration import is_number, quote
from simulator.core.errors import InputError
from simulator.lessons.facts import ANSWER, NUMBER, Fact, fact_named
from simulator.scenario.sections import checked_keys
from simulator.session.frame import Frame

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Conditions:
    tests: dict[str, tuple[Fact, Callable[[Any], bool]]]  # By the fact's name.

    @property
    def ask_for_answer(self) -> bool:
        return ANSWER in self.tests

    def hold(self, frame: Frame, answer: float | None = None) -> bool:
        return all(
            passes(answer if name == ANSWER else fact.measure(frame))
            for name, (fact, passes) in self.tests.items()
        )

    def accept(self, answer: float) -> bool:
        _, passes = self.tests[ANSWER]
        return passes(answer)


def read_conditions(document: Any) -> Conditions:
    if not isinstance(document, dict) or not document:
        raise InputError(f'Name at least one fact, as in {{"mistakes": 0}}, not {quote(document)}.')
    facts = {name: fact_named(name) for name in document}
    return Conditions({n: (fact, _read_test(n, fact, document[n])) for n, fact in facts.items()})


def _read_test(name: str, fact: Fact, wanted: Any) -> Callable[[Any], bool]:
    if isinstance(wanted, dict) and fact.kind.bounds and not fact.kind.most:
        low, high = _read_range(name, wanted)
    else:
        low = high = fact.kind.check(name, wanted)
    if not is_number(low):
        return lambda value: bool(value == low)
    low, high = low - _ROUNDING * abs(low), high + _ROUNDING * abs(high)
    return lambda value: is_number(value) and bool(low <= value <= high)


def _read_range(name: str, document: dict[str, Any]) -> tuple[float, float]:
    given = checked_keys(name, document, ["at_least", "at_most", "about", "within"])
    limits = {key: NUMBER.check(f"{name}.{key}", value) for key, value in given.items()}
    if limits.keys() == {"about", "within"}:
        low, high = limits["about"] - limits["within"], limits["about"] + limits["within"]
    elif limits and limits.keys() <= {"at_least", "at_most"}:
        low, high = limits.get("at_least", -float("inf")), limits.get("at_most", float("inf"))
    else:
        raise InputError(f'{name} takes "at_least", "at_most", both, or "about" with "within".')
    if low > high:
        raise InputError(f"No value of {name} is at least {low:g} and at most {high:g}.")
    return low, high
