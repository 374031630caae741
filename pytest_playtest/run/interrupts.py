"""Makes a request to terminate end a run as tidily as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def sigterm_as_interrupt() -> Iterator[None]:
    """Raise KeyboardInterrupt on SIGTERM and SIGHUP, unless they already have a handler."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    endings = (it for it in signal.Signals if it.name in ("SIGTERM", "SIGHUP") and on_main_thread)
    unhandled = [it for it in endings if signal.getsignal(it) is signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
