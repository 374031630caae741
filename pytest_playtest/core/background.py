"""Runs a request under a real deadline: an HTTP client's time-out starts anew with every byte."""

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
    """What `work` returns, or None if it is too slow. It must not raise; `waiting` may."""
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
    """Drop the log records of our own requests, which quote replies, and so any echoed key.

    Call it once a client exists, since that is what makes its loggers.
    """
    for name in list(logging.root.manager.loggerDict):
        if name.startswith(_CLIENT_LOGGERS):
            logging.getLogger(name).addFilter(_is_from_elsewhere)


def _is_from_elsewhere(_: logging.LogRecord) -> bool:
    return threading.current_thread().name != _THREAD
