"""Format 1's `pins` section: other runs on the same plots, each a scenario less what it shares."""

from typing import Any

from simulator.core.declaration import quote
from simulator.core.errors import InputError
from simulator.scenario.chapters import SHARING
from simulator.scenario.sections import checked_keys

MOST_PINS = 4
_LONGEST_LABEL = 200
_OWN = ("model", "training", "state", "curve", "earlier")
_SHARED = ("data", "filter")  # Left out where they are the same as the scenario's.


def pin_documents(document: dict[str, Any], chapter: str) -> list[tuple[str, dict[str, Any]]]:
    """Each pin's label, and the whole scenario that it stands for."""
    pins = document.get("pins", [])
    if not isinstance(pins, list) or len(pins) > MOST_PINS:
        raise InputError(f"pins must be a list of up to {MOST_PINS} runs.")
    shared = {name: document[name] for name in ("format", *_SHARED) if name in document}
    if chapter not in SHARING:  # Elsewhere a pin may have another chapter's rule.
        shared["view"] = {"chapter": chapter}
    found = []
    for index, pin in enumerate(pins):
        given = dict(checked_keys(f"pins[{index}]", pin, ["label", *_OWN, *_SHARED]))
        label = given.pop("label", None)
        if not isinstance(label, str) or len(label) > _LONGEST_LABEL:
            raise InputError(
                f"pins[{index}].label must be text of up to {_LONGEST_LABEL} characters,"
                f" not {quote(label)}."
            )
        found.append((label, shared | given))
    return found
