"""Start-up, download, frames and epochs a second, beside any peers, in one run of one browser.

python -m benchmarks.browser [--playground URL] [--playground-nn URL] [--convnetjs URL] [--slow]
"""

import argparse
import json
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from itertools import pairwise
from statistics import mean, median, quantiles
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks import peers
from benchmarks.slow_machine import half_speed
from benchmarks.stage import Files, chromium, print_header, print_row, static_site, visit
from simulator.scenario.document import read_scenario, write_scenario

SHAPES = {"2-4-2-1": [4, 2], "six layers of 8": [8] * 6}
EXTREMES = {"2-1-1": [1], "six layers of 32": [32] * 6}
SPIRAL_LIMIT = 60

# A frame is a real paint of the plane by Bokeh, with shading that it has not painted before.
PLAY = """async (seconds) => {
    const plane = Bokeh.index.roots.find((view) => view.model.name === "plot-main");
    const shading = () => plane.model.renderers[0].data_source.data.image[0];
    let [painted, last] = [0, null];
    plane.paint = () => {
        painted += shading() !== last;
        last = shading();
        Object.getPrototypeOf(plane).paint.call(plane);
    };
    // The epoch comes with the totals, so the clock is read as they come.
    const totals = (after) => new Promise((done) => setTimeout(function listen() {
        document.addEventListener("lab:reply", ({detail: {state}}) => {
            if (state) done([state.epochs, painted, performance.now() / 1000]);
            else listen();
        }, {once: true});
    }, 1000 * after));
    await perceptronLab.send({do: "play"});
    const [first, then] = [await totals(1), await totals(seconds)];
    const [epochs, frames, took] = then.map((value, place) => value - first[place]);
    await perceptronLab.send({do: "pause"});
    return [epochs / took, frames / took];
}"""
# The patches of some Play, and then a loop that applies them again at a given rate.
_RECORD = """async () => {
    const [doc] = Bokeh.documents, apply = doc.apply_json_patch.bind(doc), patches = [];
    doc.apply_json_patch = (patch, arrays) => {
        patches.push([JSON.stringify(patch), arrays]);
        apply(patch, arrays);
    };
    await perceptronLab.send({do: "play"});
    await new Promise((done) => setTimeout(done, 2500));
    await perceptronLab.send({do: "pause"});
    const frames = patches.slice(10, -1);
    window.repaint = (rate) => {
        let [count, next] = [0, 0];
        const began = performance.now(), seconds = () => (performance.now() - began) / 1000;
        (function paint() {
            next = requestAnimationFrame(paint);
            if (count >= rate * seconds()) return;
            const [patch, arrays] = frames[count++ % frames.length];
            setTimeout(() => apply(JSON.parse(patch), arrays));
        })();
        window.stopRepainting = () => (cancelAnimationFrame(next), count / seconds());
    };
}"""
_UNTIL_LEARNED = """async (limit) => {
    const began = performance.now(), seconds = () => (performance.now() - began) / 1000;
    await perceptronLab.send({do: "play"});
    while (perceptronLab.state().train.loss >= 0.05 && seconds() < limit)
        await new Promise(requestAnimationFrame);
    const took = seconds();
    await perceptronLab.send({do: "pause"});
    return took;
}"""
_ANSWER_TIMES = """async (command) => {
    const times = [];
    for (let n = 0; n < 30; n++) {
        await perceptronLab.send({do: "play"});
        await new Promise((done) => setTimeout(done, 60 + 40 * Math.random()));
        const began = performance.now();
        await perceptronLab.send({do: command});
        times.push(performance.now() - began);
    }
    return times;
}"""
# Frames from the button's release until a mark for the point is there to be painted, then Python's.
_WATCH_CLICKS = """() => {
    window.clicks = [];
    addEventListener("pointerup", async () => {
        const before = perceptronLab.state().points, seen = {};
        for (let frames = 1; !seen.point; frames++) {
            await new Promise(requestAnimationFrame);
            if (perceptronLab.state().points > before) seen.point = frames;
            if (seen.point || document.querySelector(".pending")) seen.mark ??= frames;
        }
        clicks.push(seen);
    });
}"""
_LOOP = """
import json, time
from simulator.core.learning.training import Trainer
from simulator.scenario.document import read_scenario

def speeds(state):
    trainer, rates = Trainer(state), []
    for _ in range(3):
        began, first = time.perf_counter(), trainer.progress.epochs
        while time.perf_counter() - began < 0.4:
            trainer.advance(500)
        rates.append((trainer.progress.epochs - first) / (time.perf_counter() - began))
    return json.dumps(rates)
"""
_MARK = "name => performance.getEntriesByName(name)[0].startTime / 1000"
_PAINTED = """() => new Promise((done) => requestAnimationFrame(() => {
    const [load] = performance.getEntriesByType("navigation");
    const [paint] = performance.getEntriesByName("first-contentful-paint");
    done(Math.max(load.domContentLoadedEventEnd, paint?.startTime ?? 0) / 1000);
}))"""


def scenario(hidden: Sequence[int], batch: int) -> dict[str, Any]:
    """Playground's opening experiment."""
    return {
        "format": 1,
        "data": {"preset": "circles", "size": 500, "test_share": 0.5},
        "model": {"hidden": list(hidden), "activation": "tanh", "output": "tanh"},
        "training": {"rule": "backprop", "optimiser": "descent", "loss": "squared"}
        | {"rate": 0.03, "batch": batch},
        "view": {"speed": "max"},
    }


def load(page: Page, document: dict[str, Any]) -> None:
    page.evaluate("scenario => perceptronLab.load(scenario)", document)


def compare(
    measure: str, ours: float, theirs: float | None, *, less_is_better: bool = False
) -> None:
    ratio = theirs and (theirs / ours if less_is_better else ours / theirs)
    print_row([measure, float(ours), theirs, f"{ratio:.2f}x" if ratio else None])


def on_screen(browser: Browser, site: str, arguments: argparse.Namespace) -> None:
    """Play, Playground and the bare loop take turns, since the machine's own speed wanders."""
    runs = [(name, batch) for batch in (10, 1) for name in SHAPES] + [(n, 10) for n in EXTREMES]
    for name, batch in runs:
        hidden = (SHAPES | EXTREMES)[name]
        document, turns = scenario(hidden, batch), []
        with ExitStack() as pages:
            page, peer = pages.enter_context(visit(browser, site)), None
            if arguments.playground and max(hidden) <= 8:
                address = peers.playground_address(arguments.playground, hidden, batchSize=batch)
                peer = pages.enter_context(visit(browser, address, ours=False))
            for _ in range(arguments.turns):
                theirs = peers.playground_epochs(peer, arguments.seconds) if peer else 0
                load(page, document)  # Afresh: once it has learned, frames are alike and unpainted.
                epochs, frames = page.evaluate(PLAY, arguments.seconds)
                turns.append((epochs, frames, theirs, epochs / mean(loop_epochs(page, document))))
        epochs, frames, theirs, share = map(median, zip(*turns, strict=True))
        compare(f"Epochs a second on screen, {name}, batch {batch}", epochs, theirs or None)
        compare(f"Frames a second, {name}, batch {batch}", frames, theirs or None)
        compare(f"Per cent of the loop's speed, {name}, batch {batch}", 100 * share, None)


def painting(browser: Browser, site: str, arguments: argparse.Namespace) -> None:
    """The most of its loop that Play could keep at Playground's frames, if Python drew for free."""
    if not arguments.playground:
        return
    hidden, turns = SHAPES["2-4-2-1"], []
    address = peers.playground_address(arguments.playground, hidden, batchSize=10)
    with visit(browser, site) as page, visit(browser, address, ours=False) as peer:
        load(page, document := scenario(hidden, 10))
        page.evaluate(_RECORD)
        for _ in range(arguments.turns):
            theirs = peers.playground_epochs(peer, arguments.seconds)
            alone = loop_epochs(page, document)
            page.evaluate("rate => repaint(rate)", theirs)
            beside, frames = loop_epochs(page, document), page.evaluate("stopRepainting()")
            turns.append((frames, theirs, mean(beside) / mean(alone + loop_epochs(page, document))))
    frames, theirs, share = map(median, zip(*turns, strict=True))
    compare("Recorded frames repainted a second, 2-4-2-1", frames, theirs)
    compare("Per cent of the loop's speed meanwhile", 100 * share, None)


def loop_epochs(page: Page, document: dict[str, Any]) -> list[float]:
    code = f"{_LOOP}speeds(read_scenario(json.loads({json.dumps(document)!r})).state)"
    return list(json.loads(page.workers[-1].evaluate("code => pyodide.runPython(code)", code)))


def loop(browser: Browser, site: str, arguments: argparse.Namespace) -> None:
    scripts = {"playground": arguments.playground_nn, "convnetjs": arguments.convnetjs}
    with visit(browser, site) as page:
        for name, batch in ((name, batch) for batch in (250, 10, 1) for name in SHAPES):
            ours = max(loop_epochs(page, scenario(SHAPES[name], batch)))
            theirs = [
                peers.loop_epochs(browser, peer, script, SHAPES[name], batch)
                for peer, script in scripts.items()
                if script
            ]
            label = f"Epochs a second, loop alone, {name}, batch {batch}"
            compare(label, ours, max(theirs, default=None))


def spiral_by_default(seed: int) -> dict[str, Any]:
    data, model = {"preset": "spiral", "seed": seed}, {"hidden": [8, 8], "seed": seed}
    return {"format": 1, "data": data, "model": model}


def spiral_as_playground(seed: int) -> dict[str, Any]:
    """Its method and range of starting weights, on a spiral of its size, shuffled once."""
    document, chance = scenario([8, 8], 10), np.random.default_rng(seed)
    points = write_scenario(read_scenario(spiral_by_default(seed)))["data"]
    document["data"] = {}
    for part in ("", "test_"):
        inputs, targets = np.array(points[f"{part}inputs"]), np.array(points[f"{part}targets"])
        order = chance.permutation(len(inputs))
        document["data"][f"{part}inputs"] = (inputs[order] * 5 / 2.7).tolist()
        document["data"][f"{part}targets"] = targets[order].tolist()
    document["model"]["weights"] = [
        np.c_[np.full(neurons, 0.1), chance.uniform(-0.5, 0.5, (neurons, inputs))].tolist()
        for inputs, neurons in pairwise([2, 8, 8, 1])
    ]
    document["training"] |= {"order": "listed"}
    return document


def spiral(browser: Browser, site: str, arguments: argparse.Namespace) -> None:
    theirs = []
    for seed in range(1, 6 if arguments.playground else 1):
        settings = {"dataset": "spiral", "seed": f"0.{seed}"}
        address = peers.playground_address(arguments.playground, [8, 8], **settings)
        with visit(browser, address, ours=False) as page:
            theirs.append(peers.playground_seconds_to_learn(page, SPIRAL_LIMIT))
    usual = median(theirs) if theirs else None
    for method, make in (("its method", spiral_as_playground), ("ours", spiral_by_default)):
        ours = []
        with visit(browser, site) as page:
            for seed in range(101, 106):
                load(page, make(seed))
                ours.append(page.evaluate(_UNTIL_LEARNED, SPIRAL_LIMIT))
        label = f"Seconds to learn the spiral by {method}, median"
        compare(label, median(ours), usual, less_is_better=True)
        each = (", ".join(f"{seconds:.1f}" for seconds in sorted(side)) for side in (ours, theirs))
        print_row(["Each seed", *each])


def answers(browser: Browser, site: str, _: argparse.Namespace) -> None:
    with visit(browser, site) as page:
        for name, command in ((name, command) for name in SHAPES for command in ("pause", "step")):
            load(page, scenario(SHAPES[name], 10))
            slow = quantiles(page.evaluate(_ANSWER_TIMES, command), n=20)[-1]
            compare(f"Frames to answer {command} in play, {name}, 95th centile", slow * 0.06, None)


def clicks(browser: Browser, site: str, _: argparse.Namespace) -> None:
    with visit(browser, site) as page:
        load(page, scenario(SHAPES["six layers of 8"], 10))
        page.evaluate(_WATCH_CLICKS)
        page.evaluate("perceptronLab.send({do: 'play'})")
        for count in range(1, 41):
            page.get_by_label("Data plane").click(position={"x": 10 * count, "y": 40})
            page.wait_for_function(f"clicks.length === {count}")
        seen = page.evaluate("clicks")
    for key, label in (("mark", "draw a click"), ("point", "add its point to the run")):
        slow = quantiles([click[key] for click in seen], n=20)[-1]
        compare(f"Frames to {label} in play, six layers of 8, 95th centile", slow, None)


def start_up(browser: Browser, site: str, arguments: argparse.Namespace) -> None:
    def times(url: str, repeats: int = 3) -> list[float]:
        found = []
        for _ in range(repeats):
            with visit(browser, url) as page:
                picture = max(page.evaluate(_MARK, "first-picture"), page.evaluate(_PAINTED))
                found.append((picture, page.evaluate(_MARK, "python-ready")))
        return [median(column) for column in zip(*found, strict=True)]

    def playground_picture() -> float:
        with visit(browser, arguments.playground, ours=False) as page:
            return float(page.evaluate(_PAINTED))

    picture, ready = times(site)
    theirs = median(playground_picture() for _ in range(3)) if arguments.playground else None
    compare("Seconds to the first picture", picture, theirs, less_is_better=True)
    compare("Seconds to Python ready", ready, None)
    Files.bits_a_second = 10e6
    for label, seconds in zip(("the first picture", "Python ready"), times(site, 1), strict=True):
        compare(f"Seconds to {label} at 10 Mbit/s", seconds, None)
    Files.bits_a_second, Files.sent = None, 0
    with visit(browser, site) as page:
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        compare("MB on the first visit", Files.sent / 1e6, None)
        Files.sent = 0
        page.reload()
        page.evaluate("perceptronLab.ready")
        compare("MB on the second visit", Files.sent / 1e6, None)


PARTS = {
    part.__name__: part for part in (on_screen, painting, loop, spiral, answers, clicks, start_up)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--playground", help="the address of a running TensorFlow Playground")
    parser.add_argument("--playground-nn", help="that of its network code, defining the global nn")
    parser.add_argument("--convnetjs", help="that of convnet.js")
    parser.add_argument("--seconds", type=float, default=2, help="how long each turn plays")
    parser.add_argument("--turns", type=int, default=5, help="of which the median is taken")
    parser.add_argument("--slow", action="store_true", help="with every core at half speed")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    machine = half_speed() if arguments.slow else nullcontext()
    with chromium() as browser, static_site() as site, machine:
        print_header("Measure", "Perceptron Lab", "Peer", "Times better")
        for name in arguments.only:
            PARTS[name](browser, site, arguments)


if __name__ == "__main__":
    main()
