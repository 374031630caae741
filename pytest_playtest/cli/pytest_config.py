"""Finds a game's tests and reads their `playtest_` keys, so that commands play as pytest does."""

import configparser
import tomllib
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import SetupError
from pytest_playtest.run.options import ABOUT_RESULTS, OPTIONS, PLAYTHROUGHS, checked

# The files that pytest reads, in its own order, each with the section that has its settings.
_FILES = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}


def find_tests(game: Path | None, here: Path) -> tuple[Path, dict[str, Any]]:
    """Return the root folder of this game's tests, and the options that are configured there.

    The search goes up from `here`, then up from the game. Tests of other games are skipped.
    """
    starts = (here, game) if game else (here,)
    for folder in (folder for start in starts for folder in (start, *start.parents)):
        file, keys = find_config(folder)
        if not file and not (folder / PLAYTHROUGHS).is_dir():
            continue
        named = keys.get("playtest_game")
        if game is None or _tests_this_game(game, folder, named):
            return folder, {
                name: checked(name, _value(name, keys[key]), f"{key} in {file}", folder)
                for name in OPTIONS
                if keys.get(key := f"playtest_{name}") not in (None, "")
                and name not in ABOUT_RESULTS
            }
    # A playthroughs folder in `here` belongs to another game, so `here` cannot be the root.
    return game if game and (here / PLAYTHROUGHS).is_dir() else here, {}


def find_config(folder: Path) -> tuple[Path | None, dict[str, Any]]:
    """Return the file in a folder that pytest takes its settings from, and those settings."""
    for name, section in _FILES.items():
        file = folder / name
        try:
            keys = _section(file, section) if file.is_file() else None
        except (OSError, ValueError, configparser.Error) as error:
            raise SetupError(f"Cannot read pytest's settings in {file}: {error}") from None
        if keys is not None:
            return file, keys
    return None, {}


def _tests_this_game(game: Path, root: Path, named: object) -> bool:
    if named:
        return (root / str(named)).resolve() in (game, game / "project.godot")
    return game.is_relative_to(root) or root.is_relative_to(game)


def _section(file: Path, name: str) -> dict[str, Any] | None:
    text = file.read_text(encoding="utf-8-sig")
    absent: dict[str, Any] | None = {} if "pytest" in file.name else None
    if file.suffix == ".toml":
        table: Any = tomllib.loads(text)
        for part in name.split("."):
            table = table.get(part) if isinstance(table, dict) else None
        return dict(table.get("ini_options", table)) if isinstance(table, dict) else absent
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return dict(parser[name]) if parser.has_section(name) else absent


def _value(name: str, written: Any) -> Any:
    if OPTIONS[name].kind == "lines" and isinstance(written, str):
        return [line.strip() for line in written.splitlines() if line.strip()]
    return written
