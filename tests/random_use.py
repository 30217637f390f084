"""Random uses of whatever a `Page` has on screen."""

import json
from functools import lru_cache
from html.parser import HTMLParser

TYPED = ["0", "1", "2", "3", "-1", "0.5", "7", "900", "1e-9", "1e99", "all", "", "x", "3, 2", "max"]


class Controls(HTMLParser):
    """Collects, for each control in some HTML, a function that makes up a use of it."""

    def __init__(self, html):
        super().__init__()
        self.uses, self._menu = [], None
        self.feed(html)

    def handle_starttag(self, name, attributes):
        given = dict(attributes)
        if "disabled" in given:
            return
        if "data-do" in given:
            self._offer(given["data-do"], [None])
        if name == "select":
            self._menu = given.get("data-send")
        elif name == "option" and self._menu:
            self._offer(self._menu, [given["value"]])
        elif "data-send" in given:
            stops = range(int(given.get("max", 0)) + 1)
            kinds = {"radio": [given.get("value")], "checkbox": ["true", "false"]}
            self._offer(
                given["data-send"], (kinds | {"range": stops}).get(given.get("type"), TYPED)
            )

    def _offer(self, command, values):
        def use(chance):
            value = chance.choice(values)
            return json.loads(command) | ({} if value is None else {"value": str(value)})

        self.uses.append(use)


def random_commands(page, chance):
    """A use of whatever is on screen: a gesture on a plot, or one or two controls."""
    in_dialog = bool(page.reply["dialog"]) and chance.random() < 0.8
    regions = (html for name, html in page.html.items() if name.startswith("dialog") == in_dialog)
    usable = [uses for html in regions if (uses := _uses(html))]
    if chance.random() < 0.2 or not usable:
        plot = chance.choice(["main", "main", "side", "curve"])
        moves = chance.choice([["click"], ["grab", "drag", "drop"], ["hover"], ["hover", "leave"]])
        return [
            {
                "do": "point",
                "plot": plot,
                "action": move,
                "u": chance.random(),
                "v": chance.random(),
            }
            for move in moves
        ]
    # A second command comes from a screen that the first has made out of date.
    chosen = chance.choices([*usable, _uses(page.html["transport"])], k=chance.choice([1, 1, 2]))
    return [chance.choice(uses)(chance) for uses in chosen]


@lru_cache(maxsize=256)
def _uses(html):
    return Controls(html).uses
