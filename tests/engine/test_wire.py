"""The connection to the hooks, with strangers at the port and nonsense on the line."""

import json
import socket
import struct
from contextlib import ExitStack, closing, contextmanager

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pytest_playtest.engine.wire import LARGEST_MESSAGE, Disconnected, NoAnswer, Wire, decode

PULSE = {"type": "pulse", "frame": 3, "events": [{"kind": "stage", "frame": 2, "stage": "a"}]}
fuzzed = settings(
    max_examples=150,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["kind", "frame"]), inner)
    ),
    max_leaves=4,
)


def framed(body):
    return struct.pack("<I", len(body)) + body


def call(wire, words):
    caller = socket.create_connection(("127.0.0.1", wire.port))
    caller.sendall(words)
    return caller


@contextmanager
def hearing(data):
    """A wire whose game has sent this, and no more."""
    with closing(Wire()) as wire, call(wire, wire.token.encode() + data) as game:
        game.shutdown(socket.SHUT_WR)
        wire.accept(60, lambda: True)
        yield wire


def test_strangers_neither_get_in_nor_hold_the_game_up():
    lie = framed(json.dumps(PULSE | {"frame": 99}).encode())
    with closing(Wire()) as wire, ExitStack() as callers:
        for words in (b"", wire.token[:-1].encode(), b"0" * 32 + lie, b"GET / HTTP/1.1\r\n") * 15:
            callers.enter_context(call(wire, words))
        greeting = wire.token.encode() + framed(json.dumps(PULSE).encode())
        callers.enter_context(call(wire, greeting))
        wire.accept(60, lambda: True)
        assert wire.receive(60) == PULSE
        assert wire._listener.fileno() == -1, "nobody can call once the game is in"


def test_a_stranger_does_not_stand_for_a_game_that_never_calls():
    with closing(Wire()) as wire, call(wire, b"hello"), pytest.raises(NoAnswer):
        wire.accept(0.1, lambda: True)


def test_a_message_over_the_limit_is_not_read():
    with (
        hearing(struct.pack("<I", LARGEST_MESSAGE + 1)) as wire,
        pytest.raises(Disconnected, match="over the limit"),
    ):
        wire.receive(60)


def test_text_is_read_as_godot_writes_it():
    assert decode(b'{"a": "x\\vy \\\\v \x01 \xff"}') == {"a": "x y \\v \x01 \ufffd"}


@fuzzed
@given(
    st.binary()
    | st.binary().map(framed)
    | st.sampled_from([b"[" * 9999, b'{"frame":' + b"9" * 5000 + b"}"]).map(framed)
    | st.dictionaries(st.sampled_from(list(PULSE)), values).map(
        lambda damage: framed(json.dumps(PULSE | damage).encode())
    )
)
def test_anything_on_the_line_is_a_sound_message_or_a_lost_connection(data):
    with hearing(data) as wire:
        try:
            message = wire.receive(60)
        except Disconnected:
            return
    assert isinstance(message["type"], str)
    for part in (message, *message["events"]):
        assert isinstance(part["frame"], int)
        assert 0 <= part["frame"] < 2**63
    assert all(isinstance(event["kind"], str) for event in message["events"])
