"""Makes large imports quicker, by keeping Python's garbage collector away from them."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Pause the garbage collector, and hide all objects from it if the block imported a module.

    Modules stay until the process ends, so searching them for garbage is wasted time, both now and
    at exit. Only a first import hides objects, so a long process does not pile up garbage.
    """
    was_enabled, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > modules:
            gc.freeze()
        if was_enabled:
            gc.enable()
