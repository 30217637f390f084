"""The simulator for a room: `panel serve app.py`."""

from simulator.ui.hosts.server import create_page

create_page().servable()
