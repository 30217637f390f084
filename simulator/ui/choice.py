"""A choice of what to look at, such as a tab, that is saved with the work."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from simulator.core.declaration import Setting
from simulator.core.errors import InputError

if TYPE_CHECKING:
    from simulator.session.frame import Frame
    from simulator.ui.feature import Part

T = TypeVar("T")


class ViewChoice(Generic[T]):
    """An attribute of a `Part`, kept in the workspace. `kind` is the rest of a `Setting`.

    `name` is part of the saved format. A saved value that is not allowed reads as the default.
    One whose name has its owner's in front, as `data.kind`, can also be read from a frame.
    """

    def __init__(self, name: str, default: T, **kind: Any) -> None:
        self._name, self._default = name, default
        self._setting = Setting(default, "", "", **kind)

    def __get__(self, part: "Part", _owner: type | None = None) -> T:
        return self._allowed(part.session.workspace.choices.get(self._key(part), self._default))

    def of(self, frame: "Frame") -> T:
        return self._allowed(frame.choices.get(self._name, self._default))

    def _allowed(self, value: Any) -> T:
        if value is self._default:
            return self._default
        if isinstance(self._default, str) and not self._setting.choices:
            return value if isinstance(value, str) else self._default  # type: ignore[return-value]
        try:
            checked: T = self._setting.check(self._name, value)
        except InputError:
            return self._default
        return checked

    def __set__(self, part: "Part", value: T) -> None:
        choices = part.session.workspace.choices
        if value == self._default:
            choices.pop(self._key(part), None)
        else:
            choices[self._key(part)] = value

    def _key(self, part: "Part") -> str:
        return self._name if "." in self._name else f"{part.name}.{self._name}"
