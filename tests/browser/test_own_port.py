"""The commands that serve take turns on one port, and the work is there for each."""

import os
import socket
import sys
from pathlib import Path

from tests.browser.student import Student

ROOT = Path(__file__).parents[2]


def test_the_site_and_the_server_show_the_same_work(
    start_server, open_page, wait_until_ready, tmp_path
):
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

    def visit():
        tab = context.new_page()
        tab.goto(f"http://127.0.0.1:{port}/")
        wait_until_ready(tab)
        return tab

    context = open_page("about:blank", ready=False).context
    with serving("build", "--serve", "--out", str(tmp_path / "site")):
        page = visit()
        page.wait_for_function("navigator.serviceWorker.controller")
        assert Student(page).press("Step", 2)["steps"] == 2
        page.wait_for_timeout(1000)
        page.close()
    with serving("--no-browser"):
        page = visit()
        assert page.workers == []  # Python is on the server.
        assert Student(page).press("Step")["steps"] == 3
        page.wait_for_timeout(1000)
        page.close()
    assert Student(visit()).state()["steps"] == 3  # With nothing running, the stored site opens.
