"""The HTML page, which is the same in the static site and on a server but for its connector."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, Template

from simulator.ui.shell import opening_body

_PACKAGE = Path(__file__).parents[2]
# A wheel carries web/ inside the package; a checkout has it alongside.
WEB = _PACKAGE / "web" if (_PACKAGE / "web").is_dir() else _PACKAGE.parent / "web"


def page_template() -> Template:
    """web/index.html, to be filled with `page_variables`."""
    return Environment().from_string(web_text("index.html"))


def page_modules(connector: str) -> dict[str, str]:
    """Each module's source, by name. `connector` is the one in web/host/ that reaches Python."""
    modules = {f"lab/{path.name}": path for path in sorted(WEB.glob("page/*.js"))}
    modules |= {f"host/{name}": WEB / "host" / name for name in ("figures.js", "tuning.js")}
    modules["host/connect.js"] = WEB / "host" / connector
    modules["idb"] = WEB / "vendor" / "idb" / "index.js"
    return {name: web_text(path) for name, path in modules.items()}


def page_variables(connector: str) -> dict[str, object]:
    """The parts of a page that holds its own modules."""
    modules = page_modules(connector)
    return {
        "body": opening_body(),
        "boot": web_text("host/boot.js"),
        "launch": web_text("host/launch.js"),
        "styles": "\n".join(web_text(path) for path in sorted(WEB.glob("styles/*.css"))),
        "modules": {name: _inline_module(name, source) for name, source in modules.items()},
    }


def _inline_module(name: str, source: str) -> str:
    # Inside the page, modules need no static folder on a Panel server. Escaping little keeps them
    # compressible.
    source += f"\n//# sourceURL={name}"
    escaped = re.sub(r'[%#?<"\\]|[^ -~]', lambda found: quote(found[0]), source)
    return f"data:text/javascript;charset=utf-8,{escaped}"


def web_text(path: Path | str) -> str:
    """Of a file in web/."""
    return (WEB / path).read_text(encoding="utf-8")
