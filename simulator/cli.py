"""The `perceptron-lab` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from simulator.core.errors import InputError

# Each module has `add_arguments(parser)` and `run(arguments)`. Only the one asked for is imported.
_COMMANDS = {
    "run": ("simulator.commands.run", "train a scenario without a browser"),
    "trials": ("simulator.commands.trials", "repeat a scenario over many seeds or values"),
    "data": ("simulator.tables.command", "show how a table is read"),
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # As a shell reports them: 128 and the signal's number.
_PORT_HELP = "the port to use (default: a free one)"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> None:  # type: ignore[override]
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        try:
            arguments = _parser(words).parse_args(words)
            arguments.run(arguments)
        finally:
            sys.stdout.flush()  # So that a closed pipe shows here, not as Python exits.
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return 0


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="perceptron-lab", description="With no command, opens the simulator.")
    parser.add_argument("--port", type=_port, default=0, help=_PORT_HELP)
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(run=_open)
    commands = parser.add_subparsers(title="commands")
    build = commands.add_parser("build", help="write the static site")
    build.add_argument("--out", type=Path, default=Path("dist"), help="the folder (default: dist)")
    build.add_argument("--serve", action="store_true", help="also open the site")
    build.add_argument("--port", type=_port, default=argparse.SUPPRESS, help=_PORT_HELP)
    build.add_argument("--lessons", type=Path, nargs="+", default=[], help="lesson files to add")
    build.set_defaults(run=_build)
    for name, (home, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in words:
            module = import_module(home)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to 65535, not {text!r}")
    return int(text)


def _open(arguments: argparse.Namespace) -> None:
    from simulator.ui.hosts.server import serve

    serve(arguments.port, show=not arguments.no_browser)


def _build(arguments: argparse.Namespace) -> None:
    from simulator.lessons import read_lesson
    from simulator.site.build import build_site
    from simulator.site.preview import serve_site

    for path in arguments.lessons:
        try:
            read_lesson(path.read_bytes())
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    build_site(arguments.out, arguments.lessons)
    if arguments.serve:
        serve_site(arguments.out, arguments.port)


def _refuse(message: str) -> int:
    print("perceptron-lab:", " ".join(message.splitlines()), file=sys.stderr)
    return 2
