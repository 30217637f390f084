"""HTML from Python. Plain strings are always escaped, so users' text stays text."""

import json
from collections.abc import Iterable
from html import escape
from typing import Any, TypeAlias

from markupsafe import Markup

Content: TypeAlias = "str | Iterable[Content] | None"  # Markup is the str that is not escaped.
EMPTY = Markup("")
_VOID = {"input", "br", "hr", "img"}


def join(*contents: Content) -> Markup:
    return Markup(_text(contents))


def tag(name: str, /, *contents: Content, **attributes: Any) -> Markup:
    """`tag("p.note", "Hi", aria_label="x")`. Attributes that are None or False are left out."""
    name, *classes = name.split(".")
    opening = f'{name} class="{" ".join(classes).strip()}"' if classes else name
    for key, value in attributes.items():
        if value is not None and value is not False:
            text = "" if value is True else escape(str(value))
            opening += f' {key.rstrip("_").replace("_", "-")}="{text}"'
    return Markup(f"<{opening}>" if name in _VOID else f"<{opening}>{_text(contents)}</{name}>")


def command(do: str, /, **arguments: Any) -> str:
    """A command for a `data-do` or `data-send` attribute. See `commands.obeys`."""
    return json.dumps({"do": do} | arguments)


def table(kind: str, header: Iterable[Content], rows: Iterable[Iterable[Content]]) -> Markup:
    """A table whose first column heads its rows."""
    head = tag("tr", (tag("th" if cell else "td", cell) for cell in header))
    body = (
        tag("tr", (tag("td" if column else "th", cell) for column, cell in enumerate(row)))
        for row in rows
    )
    return tag(f"table.{kind}", tag("thead", head), tag("tbody", body))


def _text(content: Content) -> str:
    if isinstance(content, Markup):
        return str(content)
    if isinstance(content, str):
        return escape(content, quote=False)
    return "".join(map(_text, content)) if content else ""
