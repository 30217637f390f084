"""The `--port` option of the commands that serve."""

import argparse
import socket
import sys

from simulator.site import OWN_PORT


def add_port(parser: argparse.ArgumentParser, default: object = None) -> None:
    summary = f"the port to use (default: {OWN_PORT}, or a free one if that is taken)"
    parser.add_argument("--port", type=_port, default=default, help=summary)


def chosen_port(asked: int | None) -> int:
    """0 stands for any free port."""
    if asked is not None:
        return asked
    try:
        socket.create_server(("127.0.0.1", OWN_PORT)).close()
    except OSError:
        print(
            f"Port {OWN_PORT} is taken, so a free one is used. The browser keeps My work apart "
            f"for each port: what was done on {OWN_PORT} will not be listed here.",
            file=sys.stderr,
        )
        return 0
    return OWN_PORT


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to 65535, not {text!r}")
    return int(text)
