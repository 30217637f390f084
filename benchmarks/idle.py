"""What the page costs when paused, and when playing behind another tab.

python -m benchmarks.idle

Playwright keeps every page visible, so this speaks the DevTools protocol to the browser itself.
"""

import asyncio
import json
import shutil
import subprocess
import tempfile
from typing import Any

from playwright.sync_api import sync_playwright
from tornado.websocket import websocket_connect

from benchmarks.browser import scenario
from benchmarks.stage import print_header, print_row, static_site

SECONDS = 10


async def measure(address: str, site: str) -> None:
    socket = await websocket_connect(address)

    async def send(method: str, to: dict[str, str] | None = None, **params: object) -> Any:
        await socket.write_message(
            json.dumps({"id": 1, "method": method, "params": params} | (to or {}))
        )
        while "id" not in (reply := json.loads(await socket.read_message() or "")):
            pass
        return reply["result"]

    async def evaluate(code: str) -> Any:
        found = await send("Runtime.evaluate", page, expression=code, awaitPromise=True)
        return found["result"].get("value")

    async def cpu_seconds() -> float:
        processes = (await send("SystemInfo.getProcessInfo"))["processInfo"]
        return float(sum(each["cpuTime"] for each in processes if each["type"] == "renderer"))

    async def report() -> None:
        await asyncio.sleep(SECONDS)  # For the compiler and the garbage collector to finish.
        before = await cpu_seconds()
        await asyncio.sleep(SECONDS)
        share = 100 * (await cpu_seconds() - before) / SECONDS
        shown = await evaluate("`${document.visibilityState}, ${perceptronLab.state().status}`")
        print_row([shown, share])

    tab = await send("Target.createTarget", url=site)
    page = await send("Target.attachToTarget", flatten=True, **tab)
    while not await evaluate("window.perceptronLab?.ready.then(() => true)"):
        await asyncio.sleep(0.2)
    await evaluate(f"perceptronLab.load({json.dumps(scenario([4, 2], 10))})")
    print_header("The page is", "Percent of a core, page and worker")
    await report()
    await evaluate("perceptronLab.send({do: 'play'})")
    await report()
    await send("Target.createTarget", url="about:blank")
    await report()
    await send("Browser.close")


def main() -> None:
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
    with static_site() as site, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--no-sandbox", "--window-size=1366,768"]
        command = [program, *options, "--remote-debugging-port=0", f"--user-data-dir={profile}"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
            assert browser.stderr
            try:
                address = next(line.split()[-1] for line in browser.stderr if "ws://" in line)
                asyncio.run(measure(address, site))
            finally:
                browser.terminate()


if __name__ == "__main__":
    main()
