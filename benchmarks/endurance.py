"""Memory over a long play, and a room of visitors on one server.

python -m benchmarks.endurance [--minutes 10]
"""

import argparse
import time
from statistics import median, quantiles

from playwright.sync_api import Browser

from benchmarks.browser import load, scenario
from benchmarks.features import do, put, table
from benchmarks.stage import chromium, panel_server, print_header, print_row, static_site, visit

VISITORS, PLAYERS = 30, 10
_STEP = """async () => {
    const began = performance.now();
    await perceptronLab.send({do: "step"});
    return performance.now() - began;
}"""
_UNTIL_DONE = """(commands) => void (async () => {
    window.done = false;
    const job = document.getElementById("job");
    try {
        for (const command of commands) {
            await perceptronLab.send(command);
            while (job.firstChild) await new Promise(requestAnimationFrame);
        }
    } finally {
        window.done = true;
    }
})()"""
_SCRUB = 'perceptronLab.send({do: "point", plot: "curve", action: "click", u: 0.4, v: 0.5})'
_OBJECTS = "import gc; gc.collect(); len(gc.get_objects())"


def long_play(browser: Browser, minutes: float) -> None:
    print_header("Minutes", "Epochs", "Page heap, MB", "Worker memory, MB", "Python objects")
    with static_site() as site, visit(browser, site) as page:
        tools, worker = page.context.new_cdp_session(page), page.workers[-1]
        load(page, scenario([4, 2], 10))
        page.evaluate("perceptronLab.send({do: 'play'})")
        for share in (0.1, 0.4, 0.5):
            page.wait_for_timeout(60_000 * minutes * share)
            tools.send("HeapProfiler.collectGarbage")
            print_row(
                [
                    page.evaluate("performance.now() / 60000"),
                    page.evaluate("perceptronLab.state().epochs"),
                    tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
                    worker.evaluate("pyodide._module.HEAPU8.length") / 1e6,
                    worker.evaluate("code => pyodide.runPython(code)", _OBJECTS),
                ]
            )
        began = time.perf_counter()
        page.evaluate("perceptronLab.send({do: 'back'})")
        print(f"\nBack, after that: {1000 * (time.perf_counter() - began):.0f} ms")
        page.evaluate(_SCRUB)
        began = time.perf_counter()
        page.evaluate("perceptronLab.send({do: 'back'})")
        print(f"Back, from the middle of the run: {1000 * (time.perf_counter() - began):.0f} ms")


def room(browser: Browser) -> None:
    with (
        panel_server() as url,
        browser.new_context(viewport={"width": 700, "height": 500}) as seats,
    ):
        pages = [seats.new_page() for _ in range(VISITORS)]
        for page in pages:
            page.goto(url)
            page.evaluate("perceptronLab.ready")
            load(page, scenario([4, 2], 10))
        for page in pages[:PLAYERS]:
            page.evaluate("perceptronLab.send({do: 'play'})")
        began = time.perf_counter()
        waits = [page.evaluate(_STEP) for _ in range(3) for page in pages[PLAYERS:]]
        epochs = [page.evaluate("perceptronLab.state().epochs") for page in pages[:PLAYERS]]
        slowest = min(epochs) / (time.perf_counter() - began)
    print(
        f"\n{VISITORS} visitors, {PLAYERS} playing at full speed: a Step is answered in"
        f" {median(waits):.0f} ms (95th centile {quantiles(waits, n=20)[-1]:.0f} ms),"
        f" and the slowest player gets {slowest:.0f} epochs a second"
    )


def neighbour(browser: Browser) -> None:
    """How long a Step waits while another visitor does something large."""
    large = [put("data.size", 50_000), put("model.hidden", "32,32,32,32,32,32")]
    searching = [put("training.optimiser", "conjugate-gradient"), do("step")]
    solving = [put("model.hidden", "16,19"), put("training.optimiser", "newton"), do("step")]
    works = {
        "Pasting 50,000 rows": [do("read_text", values={"text": table(50_000)}), do("use_table")],
        "Newton, 391 weights on 20,000 points": [put("data.size", 20_000), *solving],
        "Conjugate gradient, six layers of 32 on 50,000 points": large + searching,
    }
    print_header("Another visitor is", "Median wait, ms", "Longest")
    with panel_server() as url, visit(browser, url) as own, visit(browser, url) as other:
        for name, commands in works.items():
            load(other, scenario([4, 2], 10) | {"data": {"preset": "moons", "test_share": 0}})
            other.evaluate(_UNTIL_DONE, commands)
            waits = [own.evaluate(_STEP)]
            while not other.evaluate("window.done"):
                waits.append(own.evaluate(_STEP))
            print_row([name, float(median(waits)), float(max(waits))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of play; 0 leaves it out")
    minutes = parser.parse_args().minutes
    with chromium() as browser:
        room(browser)
        neighbour(browser)
        if minutes:
            long_play(browser, minutes)


if __name__ == "__main__":
    main()
