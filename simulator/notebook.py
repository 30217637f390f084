"""The app in a notebook's output: a frame on a server that this Python starts, or on a site."""

from dataclasses import dataclass, field
from functools import cache
from html import escape

from simulator.api import Experiment


@dataclass(frozen=True)
class Window:
    """Jupyter shows it when it is a cell's last value."""

    url: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        return (
            f'<iframe src="{escape(self.url)}" title="Perceptron Lab" allow="clipboard-write" '
            f'style="width:100%;height:{self.height:d}px;border:0"></iframe>'
        )


def show(experiment: Experiment | None = None, *, site: str = "", height: int = 720) -> Window:
    """The app, open on a copy of an experiment.

    The server answers this computer alone. Where the kernel runs on another, give `site`, the
    address of a published copy.
    """
    site = site or _own_server()
    return Window(experiment.link(site) if experiment else site, int(height))


@cache
def _own_server() -> str:
    from simulator.ui.hosts.server import serve

    server = serve(show=False, threaded=True)
    assert server is not None
    return server.url
