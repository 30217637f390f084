"""Format 1's `earlier` section: the larger networks from which a pruned one was cut."""

from dataclasses import replace
from typing import Any

import numpy as np

from simulator.core.errors import InputError
from simulator.core.model.compatibility import Setup
from simulator.core.model.state import Progress, State
from simulator.scenario.arrays import read_layers
from simulator.scenario.neuron_numbers import read_numbers
from simulator.scenario.progress import PROGRESS
from simulator.scenario.sections import checked_keys, setting_named

MOST_EARLIER = 24
_COUNTS = ("epochs", "updates", "cost")


def read_earlier(section: Any, now: State) -> tuple[State, ...]:
    """Each on the present points, and one cut before the next."""
    if not isinstance(section, list) or len(section) > MOST_EARLIER:
        raise InputError(f"earlier must be a list of up to {MOST_EARLIER} networks.")
    if len(section) > min(now.progress.cuts, now.progress.tick):
        raise InputError("earlier has more networks than state.cuts or state.tick allows.")
    return tuple(
        _read_network(f"earlier[{index}]", each, now, len(section) - index)
        for index, each in enumerate(section)
    )


def _read_network(key: str, section: Any, now: State, cuts_ago: int) -> State:
    given = checked_keys(key, section, ["hidden", "weights", "kept", "numbers", *_COUNTS])
    hidden = setting_named("model.hidden").check(f"{key}.hidden", given.get("hidden"))
    problem = now.problem
    model, training = replace(problem.model, hidden=hidden), problem.training
    if Setup(problem.data, model, problem.training).too_large_to_solve:
        training = replace(training, optimiser="adam")
    problem = read_numbers(key, given, replace(problem, model=model, training=training))
    start = State.start(
        problem, read_layers(f"{key}.weights", given.get("weights"), problem.network)
    )
    kept = start.kept
    if "kept" in given:
        kept = read_layers(f"{key}.kept", given["kept"], problem.network) != 0
    progress = Progress(
        tick=now.progress.tick - cuts_ago,
        cuts=now.progress.cuts - cuts_ago,
        **{name: PROGRESS[name].check(f"{key}.{name}", given.get(name, 0)) for name in _COUNTS},
    )
    return State(problem, np.where(kept, start.weights, 0.0), kept, progress=progress)
