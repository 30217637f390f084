"""The app on a Panel server, where each visitor gets their own."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import threading
import webbrowser
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from typing import Any

import panel as pn
from bokeh.document import Document
from bokeh.server.server import Server
from panel.io.server import get_server
from tornado.netutil import bind_sockets

from simulator.ui.app import App
from simulator.ui.drawing.canvas import Plots
from simulator.ui.hosts.components import roots
from simulator.ui.hosts.page import page_template, page_variables
from simulator.ui.hosts.websocket import Visitor

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class RunningServer:
    """A server in a background thread."""

    url: str
    stop: Callable[[], None]


class _Page(pn.Template):
    def server_doc(self, doc: Document | None = None, *others: Any, **named: Any) -> Document:
        """Bokeh would list all the models again for each plot, while every visitor waits."""
        doc = doc or pn.state.curdoc or Document()
        with doc.models.freeze():
            return super().server_doc(doc, *others, **named)


def create_page() -> pn.Template:
    """A new app inside the page."""
    document = pn.state.curdoc or Document()
    plots = Plots()
    app = App(plots)
    channel, components = roots(app, plots, document)
    Visitor(app, channel, document).listen()
    page = _Page(page_template(), items=components)
    for name, value in page_variables("served.js").items():
        page.add_variable(name, value)
    return page


@cache
def spare_libraries() -> None:
    """For a process that only serves. A collection that looks through them stops all for 0.1 s."""
    gc.collect()
    gc.freeze()


def serve(port: int = 0, show: bool = True, threaded: bool = False) -> RunningServer | None:
    """Serve the simulator to this computer alone, on a free port unless one is given.

    Runs until interrupted; with `threaded`, returns at once. Raises OSError if the port is taken.
    """
    started: Future[RunningServer] = Future()

    async def run() -> None:
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        try:
            server = _listen(port)
        except Exception as error:  # noqa: BLE001 (raised again in the caller's thread)
            started.set_exception(error)
            return

        def stop() -> None:
            if thread.is_alive():
                loop.call_soon_threadsafe(stopping.set)
                thread.join()

        started.set_result(RunningServer(f"http://{LOOPBACK}:{server.port}/", stop))
        await stopping.wait()
        server.unlisten()

    if not threaded:
        spare_libraries()
    thread = threading.Thread(target=lambda: asyncio.run(run()), daemon=True)
    thread.start()
    running = started.result()
    if show:
        webbrowser.open(running.url)
    if threaded:
        return running
    print(f"Perceptron Lab is at {running.url} (Ctrl+C stops it)", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        while thread.is_alive():
            thread.join(0.5)  # On Windows, a wait without a limit ignores Ctrl+C.
    return None


def _listen(port: int) -> Server:
    # The port must be known first: the server accepts sockets from its own pages only.
    with bind_sockets(port, LOOPBACK)[0] as probe:
        port = probe.getsockname()[1]
    origins = [f"{LOOPBACK}:{port}", f"localhost:{port}"]
    server = get_server(create_page, port=port, address=LOOPBACK, websocket_origin=origins)
    server.start()
    return server
