"""Importing this lets the rest of the package load from its usual bytecode.

pytest rewrites the assertions in every module of an installed plugin. Where it cannot cache the
result, as in many containers, that triples our load time in every project, for no gain.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder


class _PlainFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        ours = name.startswith("pytest_playtest.")
        return PathFinder.find_spec(name, path) if ours else None


sys.meta_path.insert(0, _PlainFinder)
