"""The `--port` option of the commands that serve."""

import argparse


def add_port(parser: argparse.ArgumentParser, default: object = 0) -> None:
    parser.add_argument(
        "--port", type=_port, default=default, help="the port to use (default: a free one)"
    )


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to 65535, not {text!r}")
    return int(text)
