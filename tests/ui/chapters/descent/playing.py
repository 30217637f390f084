"""Plays the Optimisers chapter to its end."""

from tests.page import Page


def played(*commands, **training):
    """The page, once Play has stopped of itself. Every turn is owed one step."""
    settings = {"surface": "quadratic", "optimiser": "newton"} | training
    page = Page({"view": {"chapter": "optimisers", "speed": 1}, "training": settings})
    page.send(*commands)
    for _ in range(1000):
        if not page.session.playing:
            return page
        page.session.play()
        page.turn()
    raise AssertionError("Play did not stop.")
