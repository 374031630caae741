"""Runs a request under a real deadline, as an HTTP client's timeout restarts with every byte."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
PULSE_SECONDS = 0.05
_THREAD = "playtest-request"
_CLIENT_LOGGERS = ("openai", "typesafe_sdk", "httpx", "httpcore")


def within(seconds: float, work: Callable[[], T], waiting: Callable[[], None]) -> T | None:
    """Run `work`, which must not raise, calling `waiting` meanwhile. Return None on a timeout."""
    results: list[T] = []
    thread = threading.Thread(target=lambda: results.append(work()), name=_THREAD, daemon=True)
    deadline = time.monotonic() + seconds
    thread.start()
    thread.join(PULSE_SECONDS)
    while thread.is_alive() and time.monotonic() < deadline:
        waiting()
        thread.join(PULSE_SECONDS)
    return results[0] if results else None


def mute_client_logs() -> None:
    """Drop the log records of playtest's own requests, since a reply may echo a key.

    Call this after creating a client, since the client creates its loggers.
    """
    for name in list(logging.root.manager.loggerDict):
        if name.startswith(_CLIENT_LOGGERS):
            logging.getLogger(name).addFilter(_is_from_elsewhere)


def _is_from_elsewhere(_: logging.LogRecord) -> bool:
    return threading.current_thread().name != _THREAD
