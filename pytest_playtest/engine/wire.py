"""The connection to the hooks: JSON messages on loopback, each after its length."""

import json
import re
import secrets
import socket
import struct
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

LARGEST_MESSAGE = 16 * 1024 * 1024

_LENGTH = struct.Struct("<I")
_POLL_SECONDS = 0.005
_MOST_STRANGERS = 32
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Silence(Exception):
    """The game said nothing in time."""


class Disconnected(Exception):
    """The game closed the connection, or sent something that is no message."""


class Wire:
    """Listens for one game, which proves itself with a token that only it was given.

    Nothing can be sent or received before `accept` has returned, or after Silence.
    """

    def __init__(self) -> None:
        self.token = secrets.token_hex(16)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(_POLL_SECONDS)
        self.port: int = self._listener.getsockname()[1]
        self._open = ExitStack()
        self._open.enter_context(self._listener)

    def accept(self, seconds: float, is_alive: Callable[[], bool]) -> None:
        """Wait for the game. Anyone else who connects is dropped, and holds nothing up."""
        deadline = time.monotonic() + seconds
        callers: list[socket.socket] = []
        try:
            while not (game := next(filter(self._has_sent_the_token, callers), None)):
                if time.monotonic() > deadline:
                    raise Silence
                if len(callers) >= _MOST_STRANGERS:
                    callers.pop(0).close()
                try:
                    callers.append(self._listener.accept()[0])
                except OSError:  # Nobody has called meanwhile.
                    if not is_alive():
                        raise Disconnected from None
            callers.remove(game)
        finally:
            for stranger in (self._listener, *callers):
                stranger.close()
        self._peer = self._open.enter_context(game)
        game.setblocking(True)
        game.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self._open.enter_context(game.makefile("rb"))
        self._read(len(self.token))

    def send(self, message: dict[str, Any]) -> None:
        """Send a command. If the game has gone, the next `receive` says so."""
        body = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        with suppress(OSError):
            self._peer.sendall(_LENGTH.pack(len(body)) + body)

    def receive(self, seconds: float) -> dict[str, Any]:
        """The next message, which has a `type`, a `frame` and `events`."""
        self._peer.settimeout(seconds)
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        if length > LARGEST_MESSAGE:
            raise Disconnected(f"a message of {length} bytes, over the limit of {LARGEST_MESSAGE}")
        message = decode(self._read(length))
        events = message.get("events")
        sound = isinstance(events, list) and all(_is_dated(event, "kind") for event in events)
        if not (sound and _is_dated(message, "type")):
            raise Disconnected("something that is not a message")
        return message

    def close(self) -> None:
        """Hang up, which ends a game that is waiting."""
        self._open.close()

    def _has_sent_the_token(self, caller: socket.socket) -> bool:
        try:
            caller.setblocking(False)
            heard = caller.recv(len(self.token), socket.MSG_PEEK)
        except OSError:  # It has sent nothing yet, or has gone.
            return False
        return secrets.compare_digest(heard, self.token.encode())

    def _read(self, count: int) -> bytes:
        try:
            data = self._stream.read(count)
        except TimeoutError:
            raise Silence from None
        except OSError:
            raise Disconnected from None
        if len(data) < count:
            raise Disconnected
        return data


def decode(body: bytes) -> dict[str, Any]:
    """An object as Godot writes it, with raw control characters and an escape that JSON lacks.

    Anything else gives an empty one.
    """
    text = body.decode(errors="replace")
    if "\\v" in text:
        text = _ESCAPE.sub(lambda escape: " " if escape[1] == "v" else escape[0], text)
    try:
        message = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}


def _is_dated(fields: object, name: str) -> bool:
    """Whether it is an object that says what it is, under `name`, and when it happened."""
    if not (isinstance(fields, dict) and isinstance(fields.get(name), str)):
        return False
    return isinstance(frame := fields.get("frame"), int) and 0 <= frame < 2**63
