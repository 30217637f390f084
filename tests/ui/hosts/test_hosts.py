"""What the two hosts share, checked against Bokeh's own reader, and the server's life cycle."""

import gc
import io
import json
import random
import socket
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit
from urllib.request import urlopen

import numpy as np
import pytest
from bokeh.client import pull_session
from bokeh.core.serialization import Buffer, Serialized
from bokeh.document import Document

from simulator.ui.app import App
from simulator.ui.drawing.canvas import Plots
from simulator.ui.drawing.layers import LAYERS, layers
from simulator.ui.drawing.palette import CLASSES, SHAPES
from simulator.ui.drawing.picture import Area, Dots, Image, Line, Look, Picture, Segments
from simulator.ui.hosts import server
from simulator.ui.hosts.components import Channel

LOOK = Look((100, 100))
DOTS = Dots(np.array([0.25, np.nan, 1]), np.zeros(3), CLASSES[1], shape=np.array([0, 1, 2]))
MARKS = [
    Image(np.arange(6, dtype=np.uint32).reshape(2, 3).T, (0, 1, 0, 1)),
    Area([0, 1, 1], [0, 0, 1], CLASSES[0]),
    Segments(np.array([[0, 0, 1, 0.5], [0.5, 0.5, 0, 1]]), CLASSES[2], dashed=True),
    Line([0, 0.5, 1], [1, np.nan, 0], CLASSES[3]),
    Line([], [], CLASSES[3]),
    DOTS,
]


class Mirror:
    """A copy of the side plot that knows only what patches tell it, through Bokeh's own reader."""

    def __init__(self):
        self.plots, document = Plots(), Document()
        document.add_root(self.plots.figures["side"])
        self.copy = Document.from_json(document.to_json())

    def paint(self, picture):
        self.plots.paint("side", picture, LOOK)

    def take_turn(self, turn):
        """Gives the patch's events."""
        block = io.BytesIO(Channel(lambda _: turn() or "done", self.plots).answer(""))
        [count] = np.frombuffer(block.read(4), "<u4")
        reply, text, *arrays = map(block.read, np.frombuffer(block.read(4 * count), "<u4"))
        assert reply == b"done"
        events = json.loads(text, parse_constant=pytest.fail)  # Browsers refuse a bare NaN.
        buffers = [Buffer(str(index), array) for index, array in enumerate(arrays)]
        self.copy.apply_json_patch(Serialized({"events": events}, buffers))
        return events

    def assert_shows(self, picture):
        wanted = layers(picture, LOOK)
        for name, renderer in zip(LAYERS, self.copy.roots[0].renderers, strict=True):
            found = dict(renderer.data_source.data)
            for key, undo in (("shape", SHAPES.index), ("image", np.ndarray.byteswap)):
                found |= {key: list(map(undo, found[key]))} if key in found else {}
            for key, column in found.items():
                np.testing.assert_equal(list(column), list(wanted.get(name, {}).get(key, [])))


def test_patches_bring_a_page_to_each_picture_in_turn():
    mirror, chance = Mirror(), random.Random(1)
    for _ in range(30):
        marks = chance.sample(MARKS, chance.randint(0, len(MARKS)))
        picture = Picture((0, chance.choice([1, 2]), 0, 1), marks)
        mirror.take_turn(partial(mirror.paint, picture))
        mirror.assert_shows(picture)


def test_only_the_columns_that_changed_are_sent():
    mirror = Mirror()
    mirror.take_turn(lambda: mirror.paint(Picture(marks=MARKS)))
    assert not mirror.take_turn(lambda: mirror.paint(Picture(marks=MARKS)))
    moved = Picture(marks=[*MARKS[:-1], replace(DOTS, y=np.ones(3))])
    assert [event["cols"] for event in mirror.take_turn(lambda: mirror.paint(moved))] == [["y"]]


def test_a_ring_moves_over_many_points_without_their_canvas_changing():
    plots, points = Plots(), Dots(np.linspace(0, 1, 500), np.zeros(500), CLASSES[0], 4)
    for x in (0.2, 0.4):
        plots.paint("main", Picture(marks=[points, Dots(x, 0, CLASSES[1], 9, top=True)]), LOOK)
        changed = plots.take_changes()
    [holding] = (
        plot for plot in plots.figures.values() if plot.renderers[0].data_source in changed
    )
    assert len(holding.renderers) == 1
    assert [list(columns["x"]) for columns in changed.values()] == [[pytest.approx(0.4)]]


def test_changes_made_by_a_turn_that_failed_come_with_the_next():
    mirror, picture = Mirror(), Picture(marks=MARKS)
    with pytest.raises(ZeroDivisionError):
        mirror.take_turn(lambda: mirror.paint(picture) or 1 / 0)
    mirror.take_turn(lambda: None)
    mirror.assert_shows(picture)


@pytest.fixture
def running():
    running = server.serve(show=False, threaded=True)
    yield running
    running.stop()


def test_a_threaded_server_answers_on_loopback_until_stopped(running):
    address = urlsplit(running.url)
    assert address.hostname == "127.0.0.1"
    with urlopen(running.url) as response:
        assert b"Data plane" in response.read()
    with pytest.raises(OSError, match=r"in use|Only one usage"):
        server.serve(address.port, show=False, threaded=True)
    running.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((address.hostname, address.port))


def test_a_visitor_who_leaves_frees_their_app(monkeypatch, request):
    apps, get_server = [], server.get_server

    def watched_app(plots):
        app = App(plots)
        apps.extend(map(weakref.ref, [app, *plots.figures.values()]))
        return app

    def impatient_server(*arguments, **options):
        sweep = {"check_unused_sessions_milliseconds", "unused_session_lifetime_milliseconds"}
        return get_server(*arguments, **options, **dict.fromkeys(sweep, 200))

    monkeypatch.setattr(server, "App", watched_app)
    monkeypatch.setattr(server, "get_server", impatient_server)
    url = request.getfixturevalue("running").url
    with ThreadPoolExecutor() as thread:  # Bokeh's client wants an event loop to itself.
        thread.submit(lambda: pull_session(url=url).close()).result()
    assert apps
    deadline = time.monotonic() + 30
    while any(app() for app in apps) and time.monotonic() < deadline:
        time.sleep(0.3)
        gc.collect()
    assert not any(app() for app in apps)
