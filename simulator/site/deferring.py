"""Makes Panel import its parts on first use.

`import panel` loads every widget, pane and template, of which the app uses a few. Deferring the
rest leaves them out of both the start-up and the download.
"""

from __future__ import annotations

import ast

DEFERRED_PACKAGES = ("panel", "panel/layout", "panel/models", "panel/pane", "panel/widgets")

_GETATTR = """

def __getattr__(name, exports={exports!r}):
    from importlib import import_module

    if name not in exports:
        raise AttributeError(f"module {{__name__!r}} has no attribute {{name!r}}")
    module, attribute = exports[name]
    if module.endswith("."):
        return import_module(module + attribute, __name__)
    return getattr(import_module(module, __name__), attribute)

__import__("panel.io")  # Its modules import each other in a circle that must be entered here.
"""


def defer_exports(source: str) -> str:
    """Rewrite a package's `__init__` so that `from .part import name` happens on demand."""
    exports: dict[str, tuple[str, str]] = {}
    kept = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ImportFrom) and statement.level:
            module = "." * statement.level + (statement.module or "")
            for alias in statement.names:
                exports[alias.asname or alias.name] = (module, alias.name)
        else:
            kept.append(ast.unparse(statement))
    return "\n".join([*kept, _GETATTR.format(exports=exports)])
