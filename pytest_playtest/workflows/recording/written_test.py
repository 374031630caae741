"""Reads the test beside a walkthrough, and updates it unless a person has edited it."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_playtest.core.user_files import with_lines

# An unedited file has no comments, and one test that does nothing but reach milestones.
_AS_WRITTEN = re.compile(
    r"((?:(?!def test_)[^#])*def test_\w+\(bot\):\r?\n)((?:    bot\.reach\(\".*\"\)\r?\n)+)"
)


def options_in(test: Path, walkthrough: str) -> dict[str, Any]:
    """Returns the literal options of the marker that names this walkthrough."""
    for call in _calls_of("playtest", test):
        options = {}
        for keyword in call.keywords:
            with suppress(ValueError):
                options[str(keyword.arg)] = ast.literal_eval(keyword.value)
        if Path(str(options.get("walkthrough"))).stem == walkthrough:
            return options
    return {}


def with_milestones(test: Path, old: Sequence[str], new: Sequence[str]) -> dict[Path, str | None]:
    """Returns the test's new text by its path, if it needs one and nobody has edited it."""
    text = test.read_bytes().decode(errors="surrogateescape") if test.is_file() else ""
    match, reached = _AS_WRITTEN.fullmatch(text), milestones_in(test)
    is_as_written = match and reached[-1:] == old[-1:] and {*reached} <= {*old}
    if not (match and is_as_written) or ({*reached} <= {*new} and reached[-1] == new[-1]):
        return {}
    lines = (f"    bot.reach({json.dumps(it, ensure_ascii=False)})" for it in new)
    return {test: with_lines(match[1], *lines)}


def milestones_in(test: Path) -> list[str]:
    """Returns the milestones that a test's calls of `reach` name, in order."""
    arguments = (it for call in _calls_of("reach", test) for it in call.args)
    return [str(it.value) for it in arguments if isinstance(it, ast.Constant)]


def _calls_of(method: str, test: Path) -> list[ast.Call]:
    with suppress(OSError, SyntaxError, ValueError):
        calls = (it for it in ast.walk(ast.parse(test.read_bytes())) if isinstance(it, ast.Call))
        return [it for it in calls if getattr(it.func, "attr", "") == method]
    return []
