"""Whose turn it is, on a server with several visitors."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from simulator.ui.app import App
from simulator.ui.drawing.stand_ins import StandIns
from simulator.ui.hosts import websocket
from tests.page import Page

FRAME = "[]"


class Seat:
    """A visitor whose document and channel only note what passes."""

    def __init__(self, name, log, *, turn=str, heavy=False):
        def answer(request):
            log.append(f"{name} {request}")
            return turn(request)

        handlers, self.heard = {}, []
        document = SimpleNamespace(
            on_message=handlers.__setitem__,
            session_context=SimpleNamespace(destroyed=False),
            add_next_tick_callback=asyncio.get_running_loop().call_soon,
            callbacks=SimpleNamespace(trigger_on_change=self._hear),
        )
        channel = SimpleNamespace(answer=answer, add_piece=None, with_pieces=str)
        websocket.Visitor(SimpleNamespace(is_heavy=heavy), channel, document).listen()
        self.ask = handlers["turn"]

    def _hear(self, event):
        self.heard.append(event.msg_data if event.msg_type == "answer" else event.msg_type)

    async def hears(self, count):
        async with asyncio.timeout(30):
            while len(self.heard) < count:
                await asyncio.sleep(0.001)
        return self.heard


def served(monkeypatch, visits):
    monkeypatch.setattr(websocket, "send_without_delay", lambda _: None)
    with ThreadPoolExecutor() as own_thread:  # Playwright keeps a loop running in this one.
        own_thread.submit(asyncio.run, visits([])).result()


def test_players_take_turns_and_a_press_goes_first(monkeypatch):
    async def visits(log):
        a, b, c = (Seat(name, log) for name in "abc")
        for seat, request in ((a, FRAME), (a, FRAME), (b, FRAME), (b, FRAME), (c, "step")):
            seat.ask(request)
        await b.hears(2)
        assert log == ["c step", "a []", "b []", "a []", "b []"]

    served(monkeypatch, visits)


def test_pause_does_not_wait_for_the_frames_asked_for_before_it(monkeypatch):
    async def visits(log):
        seat = Seat("a", log)
        for request in (FRAME, FRAME, "pause"):
            seat.ask(request)
        assert await seat.hears(3) == ["skipped", "skipped", "pause"]

    served(monkeypatch, visits)


def test_a_heavy_turn_holds_up_only_its_own_visitor(monkeypatch):
    async def visits(log):
        may_end = threading.Event()
        heavy = Seat("a", log, turn=lambda asked: may_end.wait(30) and asked, heavy=True)
        light = Seat("b", log)
        heavy.ask("solve")
        light.ask("step")
        assert await light.hears(1) == ["step"]
        heavy.ask("back")
        light.ask("step")
        await light.hears(2)
        assert (heavy.heard, "a back" in log) == ([], False)
        may_end.set()
        assert await heavy.hears(2) == ["solve", "back"]

    served(monkeypatch, visits)


def test_a_turn_that_fails_is_reported_and_the_next_is_taken(monkeypatch):
    async def visits(log):
        seat = Seat("a", log, turn=int)
        seat.ask("one")
        seat.ask("2")
        assert await seat.hears(2) == ["failure", 2]

    served(monkeypatch, visits)


def test_only_a_large_network_on_many_points_is_heavy():
    def is_heavy(size, hidden):
        page = Page(
            {"data": {"preset": "moons", "size": size}, "model": {"hidden": hidden}}, lazy=True
        )
        return App(StandIns(), page.session).is_heavy

    assert is_heavy(5000, [32] * 6)
    assert not is_heavy(200, [32] * 6)
    assert not is_heavy(50_000, [8, 8])
