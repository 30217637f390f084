"""The private names of Bokeh and Panel still do what we use them for, and are used in one place."""

import ast
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import panel as pn
from bokeh.client import pull_session
from bokeh.document import Document
from bokeh.document.events import MessageSentEvent
from bokeh.models import Plot

from simulator.ui.hosts import server
from simulator.ui.hosts.private import PlotPane

ROOT = Path(__file__).parents[2]


def test_a_figure_is_its_own_root():
    plot = Plot()
    assert PlotPane(plot).get_root(Document()) is plot
    assert not plot.stylesheets
    assert type(pn.panel(Plot())) is pn.pane.Bokeh


def test_a_turn_switches_off_the_sockets_delay(monkeypatch):
    set_option, options = socket.socket.setsockopt, []

    def noting(self, *option):
        options.append(option)
        set_option(self, *option)

    def take_a_turn(url):
        with pull_session(url=url) as session:
            options.clear()
            event = MessageSentEvent(session.document, "turn", "[]")
            session.document.callbacks.trigger_on_change(event)
            session.force_roundtrip()

    monkeypatch.setattr(socket.socket, "setsockopt", noting)
    running = server.serve(0, show=False, threaded=True)
    try:
        with ThreadPoolExecutor() as thread:  # Bokeh's client wants an event loop to itself.
            thread.submit(take_a_turn, running.url).result()
    finally:
        running.stop()
    assert (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1) in options


def test_no_other_module_reaches_for_a_librarys_private_name():
    def names(path):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        return [
            node for node in nodes if isinstance(node, ast.Attribute | ast.FunctionDef | ast.Name)
        ]

    modules = {path: names(path) for path in (ROOT / "simulator").rglob("*.py")}
    allowed = {ROOT / "simulator/ui/hosts/private.py", ROOT / "simulator/core/learning/kernels.py"}
    others = [node for path, nodes in modules.items() if path not in allowed for node in nodes]
    read = {node.attr for node in others if isinstance(node, ast.Attribute)}
    ours = {
        getattr(node, "attr", None) or getattr(node, "id", None) or node.name
        for node in others
        if isinstance(node, ast.FunctionDef) or isinstance(node.ctx, ast.Store)
    }
    documented = {"_send_msg"}  # Panel's own guide to custom components calls it.
    assert [name for name in read - ours - documented if re.match("_[a-z]", name)] == []
