"""Answers requests on a Panel server, whose one thread all visitors share.

A press goes ahead of anybody's frames of Play, which take turns.
"""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar
from weakref import WeakKeyDictionary

from bokeh.document import Document
from bokeh.document.events import MessageSentEvent

from simulator.ui.app import App
from simulator.ui.hosts.components import Channel
from simulator.ui.hosts.private import send_without_delay

_NO_COMMANDS = "[]"
_FOR_MESSAGES = 0.003  # Seconds between turns. Bokeh needs several rounds of the loop for each.
# Heavy turns are spent in NumPy, which lets the server's thread run meanwhile. Any other turn would
# only fight it for the interpreter.
_ASIDE = ThreadPoolExecutor(1, "heavy turns")
Reply = tuple[str, object]  # A kind of message, and its content.


class Visitor:
    """Answers one page's requests, in order."""

    def __init__(self, app: App, channel: Channel, document: Document) -> None:
        self._app, self._channel, self._document = app, channel, document
        self._requests: deque[str] = deque()
        self._is_aside = False

    def listen(self) -> None:
        self._document.on_message("piece", self._channel.add_piece)
        self._document.on_message("turn", self._receive)

    @property
    def has_commands(self) -> bool:
        return any(request != _NO_COMMANDS for request in self._requests)

    def take_turn(self) -> None:
        while self._requests[0] == _NO_COMMANDS and self.has_commands:
            self._requests.popleft()
            self._send(("skipped", ""))
        request = self._requests.popleft()
        if self._app.is_heavy:
            self._is_aside = True
            aside = asyncio.wrap_future(_ASIDE.submit(self._reply_to, request))
            aside.add_done_callback(lambda done: self._finish(done.result()))
        else:
            self._finish(self._reply_to(request))

    def _receive(self, last_piece: str) -> None:
        send_without_delay(self._document)
        self._requests.append(self._channel.with_pieces(last_piece))
        if not self._is_aside:
            _Queue.of_this_server().join(self)

    def _reply_to(self, request: str) -> Reply:
        try:
            return "answer", self._channel.answer(request)
        except Exception as error:
            logging.getLogger(__name__).exception("A turn failed")
            return "failure", repr(error)  # Or the page would wait for ever.

    def _finish(self, reply: Reply) -> None:
        self._send(reply)
        self._is_aside = False
        if self._requests:
            _Queue.of_this_server().join(self)

    def _send(self, reply: Reply) -> None:
        """In a callback, since Bokeh sends only while it holds the document's lock."""
        document = self._document
        if document.session_context and not document.session_context.destroyed:
            event = MessageSentEvent(document, *reply)
            document.add_next_tick_callback(lambda: document.callbacks.trigger_on_change(event))


class _Queue:
    """The visitors who are waiting for a turn."""

    _by_loop: ClassVar[WeakKeyDictionary[asyncio.AbstractEventLoop, _Queue]] = WeakKeyDictionary()

    def __init__(self) -> None:
        self._waiting: list[Visitor] = []
        self._serving: asyncio.Task[None] | None = None

    @classmethod
    def of_this_server(cls) -> _Queue:
        return cls._by_loop.setdefault(asyncio.get_running_loop(), cls())

    def join(self, visitor: Visitor) -> None:
        if visitor not in self._waiting:
            self._waiting.append(visitor)
        self._serving = self._serving or asyncio.create_task(self._serve())

    async def _serve(self) -> None:
        waiting = self._waiting
        try:
            while waiting:
                visitor = max(waiting, key=lambda each: each.has_commands)
                waiting.remove(visitor)
                visitor.take_turn()
                await asyncio.sleep(_FOR_MESSAGES if waiting else 0)
        finally:
            self._serving = None
