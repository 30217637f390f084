"""The timings of many_runs.py, which runs this in each tree and in each Python."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from simulator.api.experiment import Experiment
from simulator.scenario.document import read_scenario
from simulator.session.session import Session


def clock() -> float:
    """The processor's time, which other programs do not add to."""
    if sys.platform == "emscripten":
        import js

        used = js.process.cpuUsage()  # Only the sum is exact.
        return float(used.user + used.system) / 1e6
    return time.process_time()


def network(preset: str, hidden: list[int], batch: int = 1, **data: float) -> dict[str, Any]:
    training = {"rule": "backprop", "batch": batch}
    return {"data": {"preset": preset} | data, "model": {"hidden": hidden}, "training": training}


def lab_one(points: int) -> dict[str, Any]:
    data = {"preset": "random-line", "size": points}
    return {"data": data, "model": {"start": "zero"}, "training": {"order": "random-mistake"}}


# The scenario, what varies, the epochs, and how many trials stand for 1,000 when scaled up.
CASES = {
    "2-2-1 on XOR, 500 epochs": (network("xor", [2]), "weights", 500, 10),
    "2-4-1 on 32 points, 100 epochs": (
        network("circles", [4], size=32, test_share=0),
        "weights",
        100,
        10,
    ),
    "2-4-2-1 on 200 points, 20 epochs": (network("circles", [4, 2]), "weights", 20, 5),
    "The same, batch 10": (network("circles", [4, 2], 10), "weights", 20, 10),
    "Lab 1, 10 points": (lab_one(10), "both", 1000, 300),
    "Lab 1, 100 points": (lab_one(100), "both", 1000, 300),
}
if "slow" in sys.argv:
    CASES["Lab 1, 1,000 points"] = lab_one(1000), "both", 1000, 1000


def seconds(document: dict[str, Any], use: Callable[[Experiment], object]) -> float:
    experiment = Experiment(Session(read_scenario({"format": 1} | document)))
    began = clock()
    use(experiment)
    return clock() - began


def measure(document: dict[str, Any], vary: str, epochs: int, few: int) -> tuple[float, float]:
    runs = few if "scaled" in sys.argv else 1000
    one = min(seconds(document, lambda each: each.train(epochs).report()) for _ in range(5))
    all_of_them = seconds(
        document, lambda each: each.trials(runs, vary=vary, epochs=epochs).summary()
    )
    return one, all_of_them * 1000 / runs


if __name__ == "__main__":
    print(json.dumps({name: measure(*case) for name, case in CASES.items()}))
