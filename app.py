"""The simulator for a room: `panel serve app.py`."""

from simulator.ui.hosts.server import create_page, spare_libraries

spare_libraries()
create_page().servable()
