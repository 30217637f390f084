"""The pruning chapter without a browser."""

import json

from simulator.ui.screen import Screen


class Page(Screen):
    def press(self, do, wait=True, **arguments):
        self.obey({"do": do} | arguments)
        while wait and self.session.job:
            self.session.work(1)
        return self.session.state

    def set(self, key, value):
        return self.press("set", key=key, value=str(value))

    def load(self, wait=True, **scenario):
        view = {"chapter": "pruning", "speed": "max"}
        return self.press("load", wait, text=json.dumps({"format": 1, "view": view} | scenario))

    def read(self):
        frame = self.frame()
        self.draw(frame)
        return {name: html.striptags() for name, html in self.regions(frame).items()}

    @property
    def hidden(self):
        return self.session.state.problem.model.hidden


def opened():
    page = Page()
    page.set("view.chapter", "pruning")
    page.set("view.speed", "max")
    return page
