"""Makes large imports quicker, by keeping the garbage collector and import hooks away from them."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder


class _OwnModuleFinder:
    """Finds this package's modules before pytest's import hook can rewrite their assertions.

    The rewriting takes over a second wherever pytest has no cached result, as on a new CI machine.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: object = None, /
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("pytest_playtest.") else None


@contextmanager
def importing() -> Iterator[None]:
    """Speed up the imports in a block of this package's own code.

    Modules stay until the process ends, so searching them for garbage is wasted time. The collector
    is paused, and all objects are then hidden from it. That happens only if the block imported
    something new, so a long process does not pile up garbage.
    """
    was_enabled, modules, finder = gc.isenabled(), len(sys.modules), _OwnModuleFinder()
    gc.disable()
    # The list is replaced and not changed, since another thread may be going through it.
    sys.meta_path = [finder, *sys.meta_path]
    try:
        yield
    finally:
        sys.meta_path = [it for it in sys.meta_path if it is not finder]
        if len(sys.modules) > modules:
            gc.freeze()
        if was_enabled:
            gc.enable()
