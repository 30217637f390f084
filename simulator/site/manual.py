"""The manual in docs/, as pages of the site."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import urlsplit

from jinja2 import Environment
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin

from simulator.site.cache import Files, read_files
from simulator.ui.hosts.page import WEB, web_text

DOCS = WEB.with_name("docs")
CONTENTS = "README.md"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(anchors_plugin, max_level=3)
_COMMENT = re.compile(r"^<!--.*-->$", re.MULTILINE)


def manual_pictures() -> Files:
    return {f"pictures/{name}": data for name, data in read_files(DOCS / "pictures").items()}


def manual_pages(pictures: Mapping[str, str]) -> dict[str, str]:
    """By their paths in the site. `pictures` gives where each of `manual_pictures` lies there."""
    files = read_files(DOCS)
    examples = {name: data.decode() for name, data in files.items() if name.startswith("examples/")}
    texts = {name: data.decode() for name, data in files.items() if name.endswith(".md")}
    places = {name: f"manual/{name}" for name in examples} | dict(pictures)
    places |= {name: f"manual/{name.removesuffix('.md')}.html" for name in texts}
    places[CONTENTS] = "manual/index.html"
    template = Environment(autoescape=True).from_string(web_text("manual.html"))

    def page(name: str) -> str:
        tokens = _MARKDOWN.parse(_COMMENT.sub("", texts[name]))
        for token in tokens:
            if token.children:
                token.children = list(_relinked(token.children, name, places))
        body = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
        return template.render(
            title=tokens[1].content,
            body=Markup(body),
            site="../" * places[name].count("/"),
            is_contents=name == CONTENTS,
        )

    pages = {places[name]: page(name) for name in texts}
    return pages | {places[name]: text for name, text in examples.items()} | _styles()


def _relinked(tokens: list[Token], page: str, places: Mapping[str, str]) -> Iterator[Token]:
    """A link to the source code, which is not published, leaves only its words."""
    is_kept = True
    for token in tokens:
        if attribute := {"link_open": "href", "image": "src"}.get(token.type):
            address = urlsplit(str(token.attrs[attribute]))
            target = posixpath.normpath(posixpath.join(posixpath.dirname(page), address.path))
            is_kept = bool(address.scheme) or not address.path or target in places
            if target in places and not address.scheme:
                path = posixpath.relpath(places[target], posixpath.dirname(places[page]))
                token.attrs[attribute] = f"{path}#{address.fragment}".removesuffix("#")
        if is_kept or token.type not in {"link_open", "link_close"}:
            yield token


def _styles() -> dict[str, str]:
    return {"manual/manual.css": web_text("styles/00-tokens.css") + web_text("manual.css")}
