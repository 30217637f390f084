"""How a setting is declared. Its control, file key, check and error message all come from here."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from simulator.core.code import Labels, check_source
from simulator.core.errors import InputError

T = TypeVar("T")
LARGEST_SEED = 2**31 - 1
_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2}(,\d{3})+")
_BETWEEN_ITEMS = re.compile(r",|(?<=\d)[-–−](?=\d)")  # 8, 8 or 8-8


@dataclass(frozen=True, eq=False)
class Setting:
    """A switch, or one of `choices`, or a number in `bounds`; a list of them if `most` is set."""

    default: Any
    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)
    bounds: tuple[float, float] | None = None
    whole: bool = False
    most: int = 0
    stops: tuple[Any, ...] = ()  # The values that its slider offers.
    is_source: bool = False  # Whether it is Python, as text.
    reads: Callable[[str], object] | None = None  # If it is a formula: refuses a bad one.

    def check(self, key: str, value: Any) -> Any:
        """Return the value in its stored form, or refuse it by name."""
        if value is None and self.default is None:
            return None
        if not self.most:
            return self._check_one(key, value)
        if not isinstance(value, list | tuple) or len(value) > self.most:
            raise InputError(f"{key} must be a list of at most {self.most}, not {quote(value)}.")
        return tuple(self._check_one(f"Each of {key}", item) for item in value)

    def parse(self, key: str, text: str) -> Any:
        """Read a value as it is typed in a box or on the command line."""
        if self.most:
            words = _BETWEEN_ITEMS.sub(" ", text).split()
            return self.check(key, [self._read(word) for word in words])
        return self.check(key, self._read(text) if text.strip() else None)

    def _read(self, text: str) -> Any:
        if isinstance(self.default, bool):
            return {"true": True, "false": False}.get(text, text)
        if text in self.choices or self.is_source or self.reads:
            return text
        number = read_number(text, whole=self.whole)
        return text if number is None else number

    def _check_one(self, key: str, value: Any) -> Any:
        if isinstance(self.default, bool):
            if isinstance(value, bool):
                return value
            raise InputError(f"{key} must be true or false, not {quote(value)}.")
        if isinstance(value, str) and value in self.choices:
            return value
        if isinstance(self.choices, Labels) and (code := self.choices.entries.code(value)):
            return code
        if isinstance(value, str) and self.is_source:
            return check_source(value)
        if isinstance(value, str) and self.reads:
            try:
                self.reads(value)
            except InputError as error:
                raise InputError(f"{key} cannot be used. {error}") from None
            return " ".join(value.split())
        if self.bounds and is_number(value) and self.bounds[0] <= value <= self.bounds[1]:
            if not self.whole:
                return float(value)
            if value == int(value):
                return int(value)
        raise InputError(f"{key} must be {self._allowed()}, not {quote(value)}.")

    def _allowed(self) -> str:
        options = [f'"{choice}"' for choice in self.choices] + ["text"] * self.is_source
        if self.reads:
            return "a formula"
        if self.bounds:
            kind = "a whole number" if self.whole else "a number"
            options.insert(0, f"{kind} from {self.bounds[0]:,.10g} to {self.bounds[1]:,.10g}")
        return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))


def setting(default: T, label: str, help: str, **kind: Any) -> T:  # noqa: A002
    """Declare a field of a settings dataclass; `kind` is the rest of `Setting`."""
    return field(default=default, metadata={"setting": Setting(default, label, help, **kind)})


def seed_setting(label: str, help: str) -> int:  # noqa: A002
    return setting(1, label, help, bounds=(0, LARGEST_SEED), whole=True)


def declared(section: type) -> Mapping[str, Setting]:
    return {item.name: item.metadata["setting"] for item in fields(section) if item.metadata}


def within_section(name: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Of values keyed as `training.rate`, one section's, under their own names."""
    prefix = name + "."
    return {key.removeprefix(prefix): v for key, v in values.items() if key.startswith(prefix)}


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def read_number(text: str, *, whole: bool = False) -> float | None:
    """A typed number or fraction, with either minus sign and decimal mark; None if it is neither.

    "1,000" is a thousand if the number must be `whole`, and is otherwise refused.
    """
    if text.count("/") == 1:
        above, below = (read_number(part) for part in text.split("/"))
        return read_number(str(above / below)) if above is not None and below else None
    groups_thousands = _THOUSANDS.fullmatch(text.strip())
    if groups_thousands and not whole:
        raise InputError(f"The comma in {quote(text)} is ambiguous: leave it out, or use a point.")
    try:
        number = float(text.replace("−", "-").replace(",", "" if groups_thousands else "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def quote(value: Any) -> str:
    """A refused value, cut short enough for a one-line message."""
    if value is None:
        return "empty"
    text = f"{value:.12g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= 40 else text[:39] + "…"
