"""Films the real product for the README: python -m docs.animation"""

import io
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page

from benchmarks.stage import chromium, static_site, visit

SIZE = (1024, 576)


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def send(self, do: str, **arguments: Any) -> None:
        self.page.evaluate("command => perceptronLab.send(command)", {"do": do} | arguments)

    def finish_job(self) -> None:
        self.page.wait_for_function("!document.getElementById('job').innerText")

    def shoot(self, milliseconds: int, settle: int = 120) -> None:
        self.page.wait_for_timeout(settle)
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        self.frames.append(picture.resize(SIZE, Image.Resampling.LANCZOS))
        self.milliseconds.append(milliseconds)


def perform(film: Film) -> None:
    for _ in range(5):
        film.send("step")
        film.shoot(900)
    film.send("set", key="view.chapter", value="delta")
    for _ in range(5):
        for _ in range(4):
            film.send("step")
        film.shoot(450)
    film.send("set", key="view.chapter", value="backprop")
    film.send("set", key="view.unit", value="epoch")
    for _ in range(8):
        for _ in range(4):
            film.send("step")
        film.shoot(400)
    film.send("set", key="view.chapter", value="pruning")
    film.finish_job()
    film.shoot(900)
    for _ in range(4):
        for _ in range(3):
            film.send("prune")
            film.finish_job()
        film.shoot(800, settle=500)


def main() -> None:
    with chromium() as browser, static_site() as site, visit(browser, site) as page:
        page.emulate_media(reduced_motion="reduce")  # So that no frame catches a step half way.
        film = Film(page)
        perform(film)
    first, *rest = film.frames
    path = Path(__file__).with_name("simulator.webp")
    first.save(path, save_all=True, append_images=rest, duration=film.milliseconds, quality=80)


if __name__ == "__main__":
    main()
