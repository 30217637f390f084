"""The longest that one press holds Python up, on large data. On a server everyone waits that long.

python -m benchmarks.presses [--only WORD] [--sizes N...] [--static]
"""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from time import thread_time
from typing import Any

from playwright.sync_api import Page

from benchmarks.features import Command, Use, do, point, put, scenario, table
from benchmarks.stage import chromium, print_header, print_row, static_site, visit
from simulator.ui.app import App
from simulator.ui.drawing.canvas import Plots
from simulator.ui.hosts.server import spare_libraries

TABS = (
    *("Weights", "Hidden view", "Gradients", "Accuracy", "Eight steps", "Matrix form"),
    *("Weights against time", "Error surface", "Surface in 3-D"),
)
_LONGEST = 6  # Seconds of a job that are watched.
Turn = Callable[[list[Command]], tuple[float, bool]]  # Gives its seconds, and whether more is due.

# The worker's longest turn, and the page's longest task, until the work is done or time is up.
_IN_PAGE = """async ([commands, patience]) => {
    let longest = 0;
    const watch = new PerformanceObserver((tasks) => {
        for (const task of tasks.getEntries()) longest = Math.max(longest, task.duration);
    });
    watch.observe({type: "longtask"});
    const wait = (time) => new Promise((done) => setTimeout(done, time));
    const end = performance.now() + 1000 * patience;
    const busy = () => document.getElementById("job").firstChild
        || !document.getElementById("waiting").hidden || perceptronLab.state().status === "playing";
    for (const command of commands) {
        await Promise.race([perceptronLab.send(command), wait(end - performance.now())]);
        while (busy() && performance.now() < end) await wait(10);
    }
    await wait(200);
    watch.disconnect();
    return longest;
}"""
_TIME_TURNS = """
import time
from simulator.ui.hosts.components import Channel
turns, answer = [], Channel.answer

def timed(*arguments):
    began, block = time.perf_counter(), answer(*arguments)
    turns.append(time.perf_counter() - began)
    return block

Channel.answer = timed
"""


def uses(size: int) -> Iterator[Use]:
    epoch, step = put("view.unit", "epoch"), do("step")
    mistakes = [put("data.preset", "overlapping"), put("data.size", size), epoch]
    yield Use(
        "Epoch, random mistake",
        "perceptron",
        [step],
        [*mistakes, put("training.order", "random-mistake")],
    )
    classes = [do("read_text", values={"text": table(size, classes=6)}), do("use_table"), epoch]
    yield Use("Epoch, six classes", "perceptron", [step], classes)
    large = [put("model.hidden", "32,32,32,32,32,32"), epoch]
    yield Use("Epoch, six layers of 32", "backprop", [step], large)
    yield Use("Back, six layers of 32", "backprop", [do("back")], [*large, step, step])
    drag = [point("curve", "click", 0.1, 0.5)]
    yield Use("Scrub, six layers of 32", "backprop", drag, [*large, step, step])
    yield Use("Play, six layers of 32", "backprop", [do("play")], large)
    whole = [*large, put("training.batch", "all")]
    yield Use("Step on all the points, six layers of 32", "backprop", [step], whole)
    searching = [*whole, put("training.optimiser", "conjugate-gradient")]
    yield Use("Step of conjugate gradient, six layers of 32", "backprop", [step], searching)
    for method in ("newton", "levenberg-marquardt"):
        solving = [put("model.hidden", "16,19"), put("training.optimiser", method)]
        yield Use(f"Step of {method}, 391 weights", "backprop", [step], solving)
    yield Use("Change the rate, six layers of 32", "backprop", [put("training.rate", 0.02)], large)
    stops = [*large, put("training.stop_wrong", 0)]
    yield Use("Epoch with a stop rule, six layers of 32", "backprop", [step], stops)
    late = [epoch, step, put("view.unit", "sample"), do("back"), put("training.rate", 0.02)]
    yield Use("Step late in an epoch, at a new rate", "backprop", [step], late)
    added = [point("main", "click", 0.3, 0.6)]
    yield Use("Add a point, six layers of 32", "backprop", added, large)
    for tab in TABS:
        opened = [do("tab", value=tab), step]
        yield Use(f"{tab}, six layers of 32", "backprop", opened, large[:1])
    yield Use("Prune six layers of 32", "backprop", [do("prune_backprop")], large)
    pruned = [*large, do("prune_backprop")]
    yield Use("Auto-prune six layers of 32", "backprop", [do("auto_prune")], pruned)
    yield Use("Prune", "pruning", [do("prune_one")])
    yield Use("Paste a table", "backprop", [do("read_text", values={"text": table(size)})])
    pasted = [do("read_text", values={"text": table(size)})]
    yield Use("Use the table", "backprop", [do("use_table")], pasted)
    for chapter in ("perceptron", "delta", "optimisers", "backprop", "pruning"):
        other = "delta" if chapter == "perceptron" else "perceptron"
        yield Use(f"Open {chapter}", other, [put("view.chapter", chapter)])
        yield Use(f"Step in {chapter}", chapter, [step])
        yield Use(f"Add a point in {chapter}", chapter, [point("main", "click", 0.3, 0.6)])
    yield Use("Race", "optimisers", [do("race_optimisers")])
    yield Use("Make a link", "backprop", [do("share")], [epoch, step])
    for name in ("file", "points", "curves", "steps", "script"):
        yield Use(f"Export {name}", "backprop", [do(f"save_{name}")], [epoch, step])
    yield Use("Export a picture", "backprop", [do("save_picture", plot="main", kind="svg")])


def longest_turn(turn: Turn, commands: list[Command], patience: float = _LONGEST) -> float:
    times = []
    for command in commands:
        took, busy = turn([command])
        times.append(took)
        while busy and sum(times) < patience:
            took, busy = turn([])
            times.append(took)
    return max(times, default=0.0)


def turn_in_python(app: App, commands: list[Command]) -> tuple[float, bool]:
    began, request = thread_time(), json.dumps(commands)
    reply: dict[str, Any] = json.loads(app.turn(request))
    if refused := next(filter(None, reply["refusals"]), None):
        raise SystemExit(refused)
    return thread_time() - began, reply["wait"] is not None


def in_python(app: App, before: list[Command], timed: list[Command]) -> float:
    turn = partial(turn_in_python, app)
    longest_turn(turn, before, 60)
    return 1000 * longest_turn(turn, timed)


def in_page(page: Page, before: list[Command], timed: list[Command]) -> str:
    """With the page's own longest task in brackets, if any took 50 ms."""
    python = partial(page.workers[-1].evaluate, "code => pyodide.runPython(code)")
    python(f"if 'turns' not in globals(): exec({_TIME_TURNS!r})")
    page.evaluate(_IN_PAGE, [before, 120])
    python("turns.clear()")
    task = page.evaluate(_IN_PAGE, [timed, _LONGEST])
    return f"{python('1000 * max(turns)'):,.0f}" + (f" ({task:,.0f})" if task else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the presses with this in their name")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 49_000])
    parser.add_argument("--static", action="store_true", help="in the static site, by the clock")
    arguments = parser.parse_args()
    spare_libraries()
    with ExitStack() as stack:
        measure: Callable[[list[Command], list[Command]], object] = partial(in_python, App(Plots()))
        if arguments.static:
            browser, site = stack.enter_context(chromium()), stack.enter_context(static_site())
            measure = partial(in_page, stack.enter_context(visit(browser, site)))
        print_header("Longest turn, ms", *(f"{size:,} points" for size in arguments.sizes))
        for sized in zip(*map(uses, arguments.sizes), strict=True):
            if arguments.only not in sized[0].name:
                continue
            cells = []
            for size, use in zip(arguments.sizes, sized, strict=True):
                opening = do("load", text=json.dumps(scenario(size, use.chapter)))
                before = [do("pause"), do("restart"), do("resume"), opening, *use.before]
                cells.append(measure(before, use.timed))
            print_row([sized[0].name, *cells])


if __name__ == "__main__":
    main()
