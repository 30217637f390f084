"""`perceptron-lab run`: train a scenario and say how it ended."""

import argparse
import json
from pathlib import Path
from typing import Any

from simulator.core.declaration import Setting
from simulator.core.errors import InputError
from simulator.core.training import trained
from simulator.scenario.document import parse_json, read_scenario
from simulator.scenario.report import report

USUAL_EPOCHS = 100
_COUNT = Setting(0, "", "", bounds=(0, 10**12), whole=True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, help="a scenario's JSON file")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, help="batches to present")
    length.add_argument("--epochs", type=int, help=f"passes over the data (default {USUAL_EPOCHS})")
    parser.add_argument("--json", action="store_true", help="print JSON, with the weights")


def run(arguments: argparse.Namespace) -> None:
    state = read_scenario(parse_json(arguments.scenario.read_bytes())).state
    if state.problem.obstacle:
        raise InputError("The scenario cannot be trained: " + state.problem.obstacle.split(".")[0])
    if arguments.steps is not None:
        state = trained(state, steps=_COUNT.check("--steps", arguments.steps))
    else:
        usual = state.problem.training.stop_epochs or USUAL_EPOCHS
        epochs = usual if arguments.epochs is None else _COUNT.check("--epochs", arguments.epochs)
        state = trained(state, epochs=epochs)
    result = report(state)
    print(json.dumps(result) if arguments.json else _in_words(result))


def _in_words(result: dict[str, Any]) -> str:
    lines = [f"{result['status']} after {result['steps']} steps ({result['epochs']} epochs)"]
    lines += [
        f"{name}: " + ", ".join(f"{key} {value:.6g}" for key, value in result[name].items())
        for name in ("train", "test")
        if result[name]
    ]
    for number, layer in enumerate(result["weights"], 1):
        lines.append(f"layer {number} (bias first):")
        lines += ["  " + " ".join(f"{weight:12.6g}" for weight in row) for row in layer]
    return "\n".join(lines)
