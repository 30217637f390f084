"""`perceptron-lab trials`: repeat a scenario over many seeds or values of one setting."""

import argparse
import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from simulator.core.analysis.trials import MEASURES
from simulator.scenario.document import open_scenario
from simulator.session.session import Session
from simulator.session.trials.plan import PLAN, Plan, caution, read_values, value_text
from simulator.session.trials.running import Trials


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, help="a scenario's JSON file")
    parser.add_argument(
        "--vary",
        choices=PLAN["vary"].choices,
        default=Plan.vary,
        help=f"which seeds change from run to run (default {Plan.vary})",
    )
    parser.add_argument(
        "--runs", type=int, default=Plan.runs, help=f"runs for each value (default {Plan.runs})"
    )
    parser.add_argument(
        "--epochs", type=int, help="the most for a run (default 100, or 1000 of random mistakes)"
    )
    parser.add_argument("--setting", default="", help="a setting to compare, as training.rate")
    parser.add_argument("--values", default="", help='its values, as 0.1,0.3 or "4; 8,8"')
    parser.add_argument("--csv", type=Path, help="a file to write, with a row for each run")
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")


def run(arguments: argparse.Namespace) -> None:
    session = Session(open_scenario(arguments.scenario))
    key, text = arguments.setting, arguments.values
    values = read_values(key, text) if key else tuple(text.split())
    trials = Trials.of(session, Plan(arguments.vary, arguments.runs, arguments.epochs, key, values))
    with ExitStack() as files:
        # Opened first, so that a bad path costs no work.
        table = arguments.csv and files.enter_context(arguments.csv.open("w", encoding="utf-8"))
        if words := caution(trials.plan, session):
            print(words, file=sys.stderr)
        try:
            trials.run()
        finally:  # Ctrl+C keeps the runs that were done.
            if table:
                table.write(trials.csv())
            result = {"setting": key or None, "epochs": trials.epochs, "groups": trials.summary()}
            print(json.dumps(result) if arguments.json else _in_words(key, result["groups"]))


def _in_words(key: str, groups: Any) -> str:
    lines = []
    for group in groups:
        endings = ", ".join(f"{count} {status}" for status, count in group["endings"].items())
        name = f"{key} {value_text(group['value'])}: " if key else ""
        lines.append(f"{name}{group['runs']} runs" + f" ({endings})" * bool(endings))
        measures = [measure for measure in MEASURES if measure in group]
        if measures:
            lines.append(_row("", ["mean", "s.e.", "median", "least", "most"]))
        for measure in measures:
            _, *figures = group[measure].values()
            lines.append(_row(measure, ["-" if x is None else f"{x:.5g}" for x in figures]))
        if "within_bound" in group:
            lines.append(f"  {group['within_bound']} of {group['bound']['count']} within the bound")
    return "\n".join(lines)


def _row(name: str, cells: list[str]) -> str:
    return f"  {name:<15}" + "".join(f"{cell:>12}" for cell in cells)
