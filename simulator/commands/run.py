"""`perceptron-lab run`: train a scenario, prune it if asked, and say how it ended."""

import argparse
import json
from pathlib import Path
from typing import Any

from simulator.core.errors import InputError
from simulator.core.learning.training import trained
from simulator.core.model.state import State
from simulator.core.pruning.neuron_scores import NEURON_SCORES
from simulator.core.pruning.shrinking import check_keep, pruned
from simulator.scenario.document import open_scenario
from simulator.scenario.report import report
from simulator.scenario.sections import COUNT

USUAL_EPOCHS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", type=Path, help="a scenario's JSON file")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, help="batches to present")
    length.add_argument("--epochs", type=int, help=f"passes over the data (default {USUAL_EPOCHS})")
    pruning = parser.add_argument_group("pruning, after training")
    pruning.add_argument("--prune", choices=NEURON_SCORES, help="the score that picks each neuron")
    pruning.add_argument("--keep", type=int, metavar="K", help="hidden neurons to leave")
    pruning.add_argument("--retrain", type=int, metavar="EPOCHS", help="epochs after each cut")
    parser.add_argument("--json", action="store_true", help="print JSON, with the weights")


def run(arguments: argparse.Namespace) -> None:
    scenario = open_scenario(arguments.scenario)
    state = scenario.state
    _check_pruning(arguments, state)
    if state.problem.obstacle:
        raise InputError("The scenario cannot be trained: " + state.problem.obstacle.split(".")[0])
    if arguments.steps is not None:
        state = trained(state, steps=COUNT.check("--steps", arguments.steps))
    else:
        usual = state.problem.training.stop_epochs or USUAL_EPOCHS
        epochs = usual if arguments.epochs is None else COUNT.check("--epochs", arguments.epochs)
        state = trained(state, epochs=epochs)
    if arguments.prune:
        seed = scenario.options["pruning"].seed
        state = pruned(state, arguments.prune, arguments.keep, arguments.retrain or 0, seed)
    result = report(state)
    print(json.dumps(result) if arguments.json else _in_words(result))


def _check_pruning(arguments: argparse.Namespace, state: State) -> None:
    """Before training, which may be long."""
    if not arguments.prune:
        if arguments.keep is not None or arguments.retrain is not None:
            raise InputError("--keep and --retrain need --prune SCORE.")
        return
    if arguments.keep is None:
        raise InputError("--prune needs --keep K, the number of hidden neurons to leave.")
    COUNT.check("--retrain", arguments.retrain or 0)
    check_keep(state, arguments.keep, "--keep")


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
