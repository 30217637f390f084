"""Real browsers on the built site and on `panel serve`.

page           The static site, ready. Shared between tests, and restarted after each.
               With LAB_HOST=served, `panel serve` instead, which needs no build.
served_page    The same on `panel serve`, where a reload does not start Python again.
either_page    The same, once for each host.
open_page      open_page(url=None, ready=True, **context_options) gives a fresh visitor's page.
site_url, served_url, site, serve_folder    The addresses, the build's folder, a file server.
problems       Console errors, page errors and outside requests. Any left here fail the test.
"""

import os
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from simulator.site.build import build_site
from simulator.site.preview import QuietFiles

ROOT = Path(__file__).parents[2]
DEFAULT_HOST = os.environ.get("LAB_HOST", "static")
LAPTOP = {"width": 1366, "height": 768}
# Waits for Bokeh's plots too. Fails, rather than waits for ever, when the page cannot start.
READY = """() => Promise.race([
    perceptronLab.ready.then(async () => {
        while (!document.body.classList.contains("live")) await new Promise(requestAnimationFrame);
    }),
    new Promise((_, reject) => setTimeout(
        () => reject(new Error(`Not ready: ${document.getElementById("loader")?.innerText}`)),
        90000)),
])"""


class RecordedFiles(QuietFiles):
    def log_request(self, code="-", size="-"):
        self.server.requests.append((self.path, int(code)))


@contextmanager
def file_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(RecordedFiles, directory=folder)) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def serve_folder():
    """serve_folder(path) gives a plain file server, with its `url` and its `requests` so far."""
    with ExitStack() as servers:
        yield lambda folder: servers.enter_context(file_server(folder))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www") / "course" / "lab"
    build_site(folder)
    return folder


@pytest.fixture(scope="session")
def site_url(site):
    with file_server(site.parents[1]) as server:
        yield f"{server.url}course/lab/"


@contextmanager
def announced_server(command, log, **options):
    """Run a server's command, and give the address that it prints."""
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        deadline = time.monotonic() + 90
        while not (address := re.search(r"\w+://127\.0\.0\.1:\d+\S*", log.read_text())):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield address[0]
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def start_server(tmp_path):
    """start_server(command, **popen_options) is a context manager that gives the address."""
    return partial(announced_server, log=tmp_path / "server.log")


@pytest.fixture(scope="session")
def served_url(tmp_path_factory):
    with file_server(ROOT) as placeholder:
        port = placeholder.server_port
    command = [sys.executable, "-m", "panel", "serve", "app.py", "--address=127.0.0.1"]
    command += [f"--port={port}", f"--allow-websocket-origin=127.0.0.1:{port}"]
    with announced_server(command, tmp_path_factory.mktemp("panel") / "log", cwd=ROOT) as url:
        yield url


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    # The full browser would build a window, with its address bar, for each visitor.
    shell = shutil.which("chromium-headless-shell")
    # It otherwise emulates a graphics card, which costs more than painting directly.
    browser = playwright.chromium.launch(executable_path=shell, args=["--disable-gpu"])
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def reported():
    return []


@pytest.fixture
def problems(reported):
    yield reported
    found = reported.copy()
    reported.clear()
    assert not found, "\n".join(found)


def visit(browser, reported, url, ready=True, **options):
    def note_error(message):
        if message.type == "error":
            reported.append(f"console error: {message.text}")

    def note_outside(request):
        address = urlsplit(request.url)
        local = address.hostname in {"127.0.0.1", "localhost"}
        if address.scheme in {"http", "https", "ws", "wss"} and not local:
            reported.append(f"outside request: {request.url}")

    context = browser.new_context(**{"viewport": LAPTOP} | options)
    context.on("console", note_error)
    context.on("weberror", lambda failure: reported.append(f"page error: {failure.error}"))
    context.on("request", note_outside)
    page = context.new_page()
    page.on("websocket", note_outside)
    page.goto(url)
    if ready:
        page.evaluate(READY)
    return page


def host_url(request, host):
    return request.getfixturevalue({"static": "site_url", "served": "served_url"}[host])


@pytest.fixture
def wait_until_ready():
    """wait_until_ready(page_or_frame), after a reload or with open_page(ready=False)."""
    return lambda page: page.evaluate(READY)


@pytest.fixture
def open_page(request, browser, problems):
    with ExitStack() as contexts:

        def open_page(url=None, **options):
            page = visit(browser, problems, url or host_url(request, DEFAULT_HOST), **options)
            contexts.callback(page.context.close)
            return page

        yield open_page


@pytest.fixture(scope="session")
def loaded_pages():
    return {}


@contextmanager
def shared_page(request, host):
    pages, browser, problems = map(request.getfixturevalue, ["loaded_pages", "browser", "problems"])
    page = pages.pop(host, None) or visit(browser, problems, host_url(request, host))
    failures = request.session.testsfailed
    try:
        yield page
        # Tests take the last worker for Python's, so a page that has run a sandbox is not shared.
        is_plain = not page.is_closed() and len(page.workers) <= 1
        if request.session.testsfailed == failures and is_plain:
            page.mouse.up()
            page.set_viewport_size(LAPTOP)
            page.emulate_media(color_scheme="light", reduced_motion="no-preference")
            page.evaluate(READY)
            page.evaluate("async () => { await perceptronLab.restart(); scrollTo(0, 0); }")
            pages[host] = page
    finally:
        if host not in pages:
            page.context.close()  # It may be in any state: spare the next test.


@pytest.fixture
def page(request, problems):
    with shared_page(request, DEFAULT_HOST) as page:
        yield page


@pytest.fixture
def served_page(request, problems):
    with shared_page(request, "served") as page:
        yield page


@pytest.fixture(params=["static", "served"])
def either_page(request, problems):
    with shared_page(request, request.param) as page:
        yield page
