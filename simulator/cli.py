"""The `perceptron-lab` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from simulator.commands import run
from simulator.core.errors import InputError
from simulator.tables import command as data

# Each module has `add_arguments(parser)` and `run(arguments)`.
_COMMANDS = {
    "run": (run, "train a scenario without a browser"),
    "data": (data, "show how a table is read"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> None:  # type: ignore[override]
        raise InputError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = _parser().parse_args(argv)
        arguments.run(arguments)
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="perceptron-lab", description="With no command, opens the simulator.")
    parser.add_argument("--port", type=int, default=0, help="the port to use (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(run=_open)
    commands = parser.add_subparsers(title="commands")
    build = commands.add_parser("build", help="write the static site")
    build.add_argument("--out", type=Path, default=Path("dist"), help="the folder (default: dist)")
    build.add_argument("--serve", action="store_true", help="also open the site")
    build.add_argument("--lessons", type=Path, nargs="+", default=[], help="lesson files to add")
    build.set_defaults(run=_build)
    for name, (module, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _open(arguments: argparse.Namespace) -> None:
    from simulator.ui.hosts.server import serve

    serve(arguments.port, show=not arguments.no_browser)


def _build(arguments: argparse.Namespace) -> None:
    from simulator.site.build import build_site
    from simulator.site.preview import serve_site

    build_site(arguments.out, arguments.lessons)
    if arguments.serve:
        serve_site(arguments.out, arguments.port)


def _refuse(message: str) -> int:
    print("perceptron-lab:", " ".join(message.splitlines()), file=sys.stderr)
    return 2
