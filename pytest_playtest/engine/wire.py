"""The connection to the hooks: JSON messages on loopback, each after its length."""

import json
import re
import secrets
import selectors
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

LARGEST_MESSAGE = 16 * 1024 * 1024

_LENGTH = struct.Struct("<I")
_POLL_SECONDS = 0.05
_MOST_STRANGERS = 32
_NONSENSE = "something that is not a message"
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Silence(Exception):
    """The game said nothing in time."""


class Disconnected(Exception):
    """The game closed the connection, or sent something that is no message."""


class Wire:
    """Listens for one game, which proves itself with a token that only it was given."""

    def __init__(self) -> None:
        self.token = secrets.token_hex(16)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        self._peer: socket.socket | None = None

    def accept(self, seconds: float, is_alive: Callable[[], bool]) -> None:
        """Wait for the game. Anyone else who connects is dropped, and holds nothing up."""
        deadline = time.monotonic() + seconds
        callers: dict[socket.socket, bytes] = {}
        with selectors.DefaultSelector() as selector, self._listener:
            selector.register(self._listener, selectors.EVENT_READ)
            try:
                while self._peer is None:
                    ready = selector.select(_POLL_SECONDS)
                    for key, _ in ready:
                        self._hear(key.fileobj, selector, callers)
                    if not ready and not is_alive():
                        raise Disconnected
                    if self._peer is None and time.monotonic() > deadline:
                        raise Silence
            finally:
                for caller in callers:
                    caller.close()

    def send(self, message: dict[str, Any]) -> None:
        """Send a command. If the game has gone, the next `receive` says so."""
        body = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        with suppress(OSError):
            self._connected().sendall(_LENGTH.pack(len(body)) + body)

    def receive(self, seconds: float) -> dict[str, Any]:
        """The next message, which has a `type`, a `frame` and `events`."""
        self._connected().settimeout(seconds)
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        if length > LARGEST_MESSAGE:
            raise Disconnected(f"a message of {length} bytes, over the limit of {LARGEST_MESSAGE}")
        message = decode(self._read(length))
        events = message.get("events")
        sound = isinstance(events, list) and all(_is_dated(event, "kind") for event in events)
        if not (sound and _is_dated(message, "type")):
            raise Disconnected(_NONSENSE)
        return message

    def close(self) -> None:
        """Hang up, which ends a game that is waiting."""
        self._listener.close()
        if self._peer is not None:
            self._peer.close()

    def _hear(
        self, source: object, selector: selectors.BaseSelector, callers: dict[socket.socket, bytes]
    ) -> None:
        def drop(caller: socket.socket) -> None:
            selector.unregister(caller)
            del callers[caller]
            if caller is not self._peer:
                caller.close()

        if source is self._listener:
            with suppress(OSError):
                caller, _ = self._listener.accept()
                selector.register(caller, selectors.EVENT_READ)
                callers[caller] = b""
            if len(callers) > _MOST_STRANGERS:
                drop(next(iter(callers)))
        elif isinstance(source, socket.socket) and source in callers:
            heard = b""
            with suppress(OSError):
                heard = source.recv(len(self.token) - len(callers[source]))
            callers[source] += heard
            if secrets.compare_digest(callers[source], self.token.encode()):
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._peer = source
            if not heard or len(callers[source]) == len(self.token):
                drop(source)

    def _read(self, count: int) -> bytes:
        data = bytearray()
        while len(data) < count:
            try:
                chunk = self._connected().recv(count - len(data))
            except TimeoutError:
                raise Silence from None
            except OSError:
                chunk = b""
            if not chunk:
                raise Disconnected
            data += chunk
        return bytes(data)

    def _connected(self) -> socket.socket:
        if self._peer is None:
            raise Disconnected
        return self._peer


def decode(body: bytes) -> dict[str, Any]:
    """A message as Godot writes it: with raw control characters, and an escape that JSON lacks."""
    text = body.decode(errors="replace")
    if "\\v" in text:
        text = _ESCAPE.sub(lambda escape: " " if escape[1] == "v" else escape[0], text)
    try:
        message = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise Disconnected(_NONSENSE)
    return message


def _is_dated(fields: object, name: str) -> bool:
    """Whether it is an object that says what it is, under `name`, and when it happened."""
    if not (isinstance(fields, dict) and isinstance(fields.get(name), str)):
        return False
    return isinstance(frame := fields.get("frame"), int) and 0 <= frame < 2**63
