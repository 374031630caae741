"""The socket to the hooks: length-prefixed JSON messages on the loopback interface."""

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
_EXIT_POLL_SECONDS = 0.05
_TOKEN_POLL_SECONDS = 0.001
_MOST_CLIENTS = 32
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class NoAnswer(Exception):
    """The game sent nothing within the timeout."""


class Disconnected(Exception):
    """The game closed the connection, or sent something that is not a message."""


class Wire:
    """A socket that accepts one game, which identifies itself with a secret token.

    Nothing can be sent or received before `accept` has returned, or after NoAnswer.
    """

    def __init__(self) -> None:
        self.token = secrets.token_hex(16)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        self._resources = ExitStack()
        self._resources.enter_context(self._listener)

    def accept(self, seconds: float, is_alive: Callable[[], bool]) -> None:
        """Wait for the game to connect. Other clients are dropped, and cannot block the wait."""
        deadline = time.monotonic() + seconds
        clients: list[socket.socket] = []
        try:
            while not (game := next(filter(self._has_sent_the_token, clients), None)):
                if time.monotonic() > deadline:
                    raise NoAnswer
                if len(clients) >= _MOST_CLIENTS:
                    clients.pop(0).close()
                self._listener.settimeout(_TOKEN_POLL_SECONDS if clients else _EXIT_POLL_SECONDS)
                try:
                    clients.append(self._listener.accept()[0])
                except OSError:  # No client connected within the poll interval.
                    if not is_alive():
                        raise Disconnected from None
            clients.remove(game)
        finally:
            for other in (self._listener, *clients):
                other.close()
        self._peer = self._resources.enter_context(game)
        game.setblocking(True)
        game.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self._resources.enter_context(game.makefile("rb"))
        self._read(len(self.token))

    def send(self, message: dict[str, Any]) -> None:
        """Send a command. If the game has disconnected, the next `receive` raises."""
        body = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        with suppress(OSError):
            self._peer.sendall(_LENGTH.pack(len(body)) + body)

    def receive(self, seconds: float) -> dict[str, Any]:
        """Return the next message, which has a `type`, a `frame` and `events`."""
        self._peer.settimeout(seconds)
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        if length > LARGEST_MESSAGE:
            raise Disconnected(f"a message of {length} bytes, over the limit of {LARGEST_MESSAGE}")
        message = decode(self._read(length))
        events = message.get("events")
        are_valid = isinstance(events, list) and all(_has_header(event, "kind") for event in events)
        if not (are_valid and _has_header(message, "type")):
            raise Disconnected("something that is not a message")
        return message

    def close(self) -> None:
        """Close the connection, which ends a game that is waiting for a command."""
        self._resources.close()

    def _has_sent_the_token(self, client: socket.socket) -> bool:
        try:
            client.setblocking(False)
            received = client.recv(len(self.token), socket.MSG_PEEK)
        except OSError:  # The client has sent nothing yet, or has disconnected.
            return False
        return secrets.compare_digest(received, self.token.encode())

    def _read(self, count: int) -> bytes:
        try:
            data = self._stream.read(count)
        except TimeoutError:
            raise NoAnswer from None
        except OSError:
            raise Disconnected from None
        if len(data) < count:
            raise Disconnected
        return data


def decode(body: bytes) -> dict[str, Any]:
    """Parse a JSON object as Godot writes it, or return {} if `body` is not an object.

    Godot leaves control characters raw, and writes an escape for the vertical tab that JSON lacks.
    """
    text = body.decode(errors="replace")
    if "\\v" in text:
        text = _ESCAPE.sub(lambda escape: " " if escape[1] == "v" else escape[0], text)
    try:
        message = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}


def _has_header(fields: object, name: str) -> bool:
    """Return whether `fields` is an object with a string under `name` and a valid `frame`."""
    if not (isinstance(fields, dict) and isinstance(fields.get(name), str)):
        return False
    return isinstance(frame := fields.get("frame"), int) and 0 <= frame < 2**63
