"""The page without a browser: it takes turns as web/page/turns.js does, and stores the work."""

import csv
import json
import re
from base64 import b64encode
from dataclasses import fields, is_dataclass
from functools import cache
from html import unescape

import numpy as np

from simulator.core.errors import InputError
from simulator.ui.app import App
from simulator.ui.drawing.axes import across, up
from simulator.ui.drawing.canvas import Plots
from simulator.ui.drawing.layers import layers
from simulator.ui.screen import Screen

CLOUDS = {"data": {"preset": "separable"}}


class Page:
    """`stored` stands for the browser's storage: {work: {"head": ..., "parts": ..., ...}}.

    A `lazy` page is much quicker. It takes no turns and stores nothing, so it has no `html` or
    `reply`, Play waits for `finish`, and it is drawn only when it is read.
    """

    def __init__(self, scenario=None, *, stored=None, resume=(), lazy=False):
        self.lazy = lazy
        if lazy:
            self._screen = Screen()
            self.effects = self.context.effects
        else:
            self.app, self.stored = _app(), {} if stored is None else stored
            self.html, self.effects, self.work, self.reply = {}, [], None, None
            self.do("resume")
        for work in resume:
            entry = self.stored[work]
            self.do("resume", work=work, head=entry["head"], parts=entry["parts"])
        if scenario is not None:
            self.load(scenario)

    @property
    def screen(self):
        return self._screen if self.lazy else self.app.screen

    @property
    def context(self):
        return self.screen.context

    @property
    def chapter(self):
        return self.screen.chapter

    @property
    def looks(self):
        return self.screen.looks

    @property
    def session(self):
        return self.screen.session

    @property
    def state(self):
        return self.session.state

    @property
    def pictures(self):
        """As last drawn."""
        return self.screen.pictures

    # Acting

    def turn(self, *commands):
        """Turns until a frame is whole. Gives why each command was refused, or None."""
        refusals = self.one_turn(*commands)
        while not self.reply["whole"]:
            self.one_turn()
        return refusals

    def one_turn(self, *commands):
        self.reply = json.loads(self.app.turn(json.dumps(commands)), parse_constant=_no_constant)
        self.html |= self.reply["regions"]
        assert "fault of ours" not in self.context.notice + self.html.get("notice", ""), commands
        for effect in self.reply["effects"]:
            self._hear(effect)
        return self.reply["refusals"]

    def send(self, *commands):
        """Each is a command or only its name. Raises InputError if one is refused."""
        commands = [{"do": each} if isinstance(each, str) else each for each in commands]
        if self.lazy:
            for command in commands:
                self.screen.obey(command)
        elif commands:
            for refusal in filter(None, self.turn(*commands)):
                raise InputError(refusal)
        return self

    def do(self, name, /, *, wait=True, **arguments):
        """Raises InputError if it is refused. With `wait`, any job or set-up ends first."""
        self.send({"do": name} | arguments)
        while wait and (self.session.job or self._lesson_is_busy):
            if not self.lazy:
                self.turn(*[{"do": "lesson_go_on"}] * self._lesson_is_busy)
            elif self._lesson_is_busy:
                self.finish()
            else:
                self.session.work(1)
        if self.lazy and self.session.lesson:
            self.frame()  # A goal is judged at each frame.
        return self

    def finish(self, *commands):
        """At full speed and undrawn, until any run, job or demonstration has ended."""
        while True:
            self.session.set({"view.speed": "max"})
            self.send(*commands)
            while self.session.work(0.05) is not None:
                assert self.state.progress.steps < 100_000, "Play does not stop."
            self.frame()
            if not self._lesson_is_busy:
                return self
            commands = ["lesson_go_on"]

    def press(self, *names):
        for name in names:
            self.do(name)
        return self

    def set(self, key, value):
        return self.do("set", key=key, value=str(value))

    def choose(self, **settings):
        """One after another. `training_rate` stands for "training.rate"."""
        for key, value in dotted(settings).items():
            self.set(key, value)
        return self

    def open(self, chapter):
        return self.set("view.chapter", chapter)

    def load(self, scenario, *, wait=True):
        return self.do("load", text=json.dumps({"format": 1} | scenario), wait=wait)

    def step(self, times=1):
        self.send(*["step"] * times)
        while self.session.is_moving:
            self.session.work(1) if self.lazy else self.turn()
        return self

    def advance(self, steps):
        """Trains, with no command and no drawing."""
        self.session.timeline.advance(steps)
        return self

    def start_at(self, *weights):
        self.session.edit(self.state.edited(weights=np.array(weights, dtype=float)))
        return self

    def upload(self, content, name="t.csv"):
        content = content.encode() if isinstance(content, str) else content
        return self.do("read_file", name=name, base64=b64encode(content).decode())

    def play(self, most_steps=1_000_000):
        """At full speed, until it stops."""
        speed = self.session.view.speed
        self.session.set({"view.speed": "max"})
        self.turn(*[{"do": "play"}] * (not self.session.playing))
        while self.session.playing:
            assert self.state.progress.steps < most_steps, "Play does not stop."
            self.turn()
        return self.set("view.speed", speed)

    def point(self, action, x, y, plot="main"):
        """At a place in the plot's own units."""
        picture = (self.draw() if self.lazy else self.pictures)[plot]
        u, v = float(across(picture, x)), float(up(picture, y))
        return self.do("point", plot=plot, action=action, u=u, v=v)

    def click(self, x, y, plot="main"):
        return self.point("click", x, y, plot)

    def download(self, name, /, **arguments):
        self.effects.clear()
        self.do(name, **arguments)
        [text] = (effect["text"] for effect in self.effects if effect["kind"] == "download")
        return text

    def download_rows(self, name, /, **arguments):
        return list(csv.DictReader(self.download(name, **arguments).splitlines()))

    def link(self):
        self.do("share")
        link = unescape(re.search(r'data-fragment="([^"]*)"', self.html["dialog-body"])[1])
        self.do("open")
        return link

    # The same work in another page

    def reloaded(self):
        self.do("keep")
        wanted = self.work["own"], self.work["work"]
        return Page(stored=self.stored, resume=[work for work in wanted if work in self.stored])

    def through_file(self):
        return Page().do("load", text=self.download("save_file"))

    def through_link(self):
        return Page().do("open_link", text="#" + self.link())

    # Reading

    def frame(self):
        return self.screen.frame()

    def draw(self, frame=None):
        return self.screen.draw(frame or self.frame())

    def read(self, *commands):
        """Sends any commands, draws the whole page, and gives each region's HTML."""
        frame = self.send(*commands).frame()
        for name, picture in self.draw(frame).items():
            layers(picture, self.looks[name])
        return self.screen.regions(frame)

    def text(self, region):
        """With a space for each tag, but for those that only name a number."""
        html = (self.read() if self.lazy else self.html)[region]
        html = re.sub(r'<span data-of="[^"]*">([^<]*)</span>', r"\1", str(html))
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())

    def words(self, region, *commands):
        """With nothing for the tags."""
        return self.read(*commands)[region].striptags()

    def all_words(self):
        return {name: html.striptags() for name, html in self.read().items()}

    def all_html(self):
        return " ".join(self.read().values())

    def dialog(self):
        return self.read()["dialog-body"]

    def sentence(self):
        """Without drawing."""
        return self.chapter.sentence(self.frame())

    def marks(self, kind, plot="main"):
        return [mark for mark in self.draw()[plot].marks if isinstance(mark, kind)]

    def heard(self, kind):
        return [effect for effect in self.effects if effect["kind"] == kind]

    def legend(self, plot="curve"):
        return [key.text for key in self.pictures[plot].legend]

    def shown(self):
        """Every panel's HTML and every picture's marks, less what only says what was just done."""
        away = ({"do": "point", "plot": p, "action": "leave", "u": 0, "v": 0} for p in _PLOTS)
        self.turn(*away, {"do": "tab", "value": self.screen.chapter.tab})  # Ends any animation.
        self.do("dismiss")
        panels = {
            name: _PASSING.sub("", html) for name, html in self.html.items() if name != "notice"
        }
        return panels | {
            f"{name} marks": _plain(each.marks) for name, each in self.pictures.items()
        }

    @property
    def _lesson_is_busy(self):
        return bool(self.session.lesson and self.session.lesson.doing)

    def _hear(self, effect):
        self.effects.append(effect)
        if effect["kind"] == "work":
            self.work = effect
        elif effect["kind"] == "keep":
            parts = {} if effect["whole"] else self.stored[effect["work"]]["parts"]
            kept = {name: text for name, text in parts.items() if name not in effect["dropped"]}
            self.stored[effect["work"]] = effect | {"parts": kept | effect["parts"]}


def dotted(settings):
    return {key.replace("_", ".", 1): value for key, value in settings.items()}


def change(key, value):
    return {"do": "set", "key": key, "value": str(value)}


def opened(chapter, data=None, **settings):
    """A lazy page, drawn once, on which Step takes an epoch. But for Pruning, on the two clouds."""
    page = Page(None if chapter == "pruning" else CLOUDS, lazy=True)
    page.session.set({"view.chapter": chapter, "view.unit": "epoch"})
    if data is not None:
        page.session.replace_points(data, None, "data")
    page.session.set(dotted(settings))
    page.read()
    return page


def loaded(chapter, steps=0, **sections):
    """A lazy page with a scenario, some steps into its run."""
    view = {"chapter": chapter} | sections.pop("view", {})
    return Page({"view": view} | sections, lazy=True).advance(steps)


def assert_every_tab_reads(page):
    for tab in page.chapter.tabs(page.frame()):
        regions = page.read({"do": "tab", "value": tab})
        text = "".join(regions[name] for name in ("working", "sentence", "side-overlay"))
        assert regions["sentence"]
        assert "nan" not in text.lower().replace("determinant", "")


_PLOTS = ("main", "side", "curve")
_PASSING = re.compile(r'<button[^>]*data-part="(?:undo|redo)"[^>]*>| data-key="[^"]*"')


def _app():
    """Bokeh's plots are slow to make, so pages share them: they show the page last drawn."""
    return App(_plots())


_plots = cache(Plots)


def _no_constant(name):
    raise AssertionError(f"{name} is not JSON.")


def _plain(value):
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return np.nan_to_num(value).tolist() if isinstance(value, np.ndarray | float) else value
