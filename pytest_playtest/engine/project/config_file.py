"""Reads and writes the format of project.godot, override.cfg and .import files."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"{_STRING}|;[^\n]*|[^\"()\[\]{{}};\n]+|.", re.DOTALL)
_ASSIGNMENT = re.compile(rf"({_STRING}|[^=]+?)\s*=\s*(.*)", re.DOTALL)


def read_config(path: Path) -> dict[str, str]:
    """Return each value as it is written, under "section/key"."""
    values: dict[str, str] = {}
    prefix = ""
    for statement in _statements(path.read_text(encoding="utf-8-sig", errors="replace")):
        if statement.startswith("["):
            prefix = statement.strip("[] ") + "/"
        elif assignment := _ASSIGNMENT.fullmatch(statement):
            values[prefix + unquote(assignment[1])] = assignment[2]
    return values


def append_config(path: Path, values: Mapping[str, str]) -> None:
    """Add values, given as Godot literals, to the end of a file, where they win over others."""
    with path.open("a", encoding="utf-8") as file:
        for name, value in values.items():
            section, _, key = name.partition("/")
            file.write(f"\n[{section}]\n{key}={value}\n")


def unquote(literal: str) -> str:
    """Return the text of a string literal, or any other literal unchanged."""
    string = re.fullmatch(rf"[&^]?({_STRING})", literal, re.DOTALL)
    if string is None:
        return literal
    try:
        return str(json.loads(string[1], strict=False))
    except ValueError:  # Godot lets a backslash stand before any character.
        return re.sub(r"\\(.)", r"\1", string[1][1:-1])


def strings_in(literal: str) -> list[str]:
    """Return the items of an array literal of strings."""
    return [unquote(string) for string in re.findall(_STRING, literal, re.DOTALL)]


def _statements(text: str) -> list[str]:
    """Split at the line ends that are outside strings and brackets, and drop comments."""
    statements: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{") - (token in ")]}")
        if token == "\n" and depth <= 0:
            statements.append([])
        elif not token.startswith(";"):
            statements[-1].append(token)
    return ["".join(tokens).strip() for tokens in statements]
