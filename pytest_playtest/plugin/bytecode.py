"""Lets the package load from the bytecode that pip made for it.

pytest rewrites the assertions in every module of an installed plugin. Where it cannot cache the
result, as in many containers, that makes us ten times slower to load, for no gain.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder


class _PlainFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        ours = name.startswith("pytest_playtest.")
        return PathFinder.find_spec(name, path) if ours else None


@contextmanager
def plain_imports() -> Iterator[None]:
    """Import our own modules past pytest's rewriting, and leave nothing behind."""
    finder = _PlainFinder()
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        if finder in sys.meta_path:  # pytester puts the whole list back as it was.
            sys.meta_path.remove(finder)
