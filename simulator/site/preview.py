"""Serves a built site to this computer, as any plain file server would."""

from __future__ import annotations

import contextlib
import webbrowser
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class QuietFiles(SimpleHTTPRequestHandler):
    """Python's file server without its log."""

    # Windows may have it registered as plain text, which browsers refuse to run.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".js": "text/javascript"}

    def log_message(self, format: str, *args: object) -> None:  # noqa: A002
        pass


class _FreshFiles(QuietFiles):
    """The next thing served on this port may be another build, or the Panel server."""

    def end_headers(self) -> None:
        if not self.path.startswith("/assets/"):  # Those are named by their content.
            self.send_header("Cache-Control", "no-store")
        super().end_headers()


def serve_site(out: Path, port: int = 0) -> None:
    """Open the site in the browser and serve it until interrupted."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_FreshFiles, directory=out)) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        print(f"Perceptron Lab is at {url} (Ctrl+C stops it)", flush=True)
        webbrowser.open(url)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
