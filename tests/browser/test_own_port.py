"""The commands that serve take turns on one port, and the work is there for each."""

import os
import socket
import sys
from pathlib import Path

from tests.browser.tabs import Tab

ROOT = Path(__file__).parents[2]


def test_the_site_and_the_server_show_the_same_work(start_server, open_page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def serving(*words):
        code = f"""import simulator.site
simulator.site.OWN_PORT = {port}
from simulator.cli import main
main({list(words)})"""
        # `true` stands in for the browser that the command opens.
        options = {"cwd": ROOT, "env": os.environ | {"BROWSER": "true"}}
        return start_server([sys.executable, "-c", code], **options)

    url = f"http://127.0.0.1:{port}/"
    context = open_page("about:blank", ready=False).context
    with serving("build", "--serve", "--out", str(tmp_path / "site")):
        tab = Tab.open(context, url)
        tab.page.wait_for_function("navigator.serviceWorker.controller")
        assert tab.press("Step", 2)["steps"] == 2
        tab.close()
    with serving("--no-browser"):
        tab = Tab.open(context, url)
        assert tab.page.workers == []  # Python is on the server.
        assert tab.press("Step")["steps"] == 3
        tab.close()
    # With nothing running, the site's offline copy opens.
    assert Tab.open(context, url).state()["steps"] == 3
