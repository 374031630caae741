"""Installs the optional editor addon, which adds the TEST button to a game run from the editor."""

import json
import re
import sys
from pathlib import Path

from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.user_files import edit_file, with_lines, write_files
from pytest_playtest.engine.project.project import PROJECT_FILE

FOLDER = "addons/playtest"

_PLUGIN = json.dumps(f"res://{FOLDER}/plugin.cfg")
_SECTION = re.compile(r"^\[editor_plugins\][ \t\r]*$", re.MULTILINE)
_ENABLED = re.compile(r"(?ms)(?:(?!^\[).)*?^enabled\s*=\s*PackedStringArray\((.*?)\)\s*$")


def addon_files(game: Path) -> dict[Path, str]:
    """Return the addon's files. With their .gdignore, Godot loads them but never exports them."""
    source = hooks_folder() / "addon"
    names = ("plugin.cfg", "plugin.gd", "play.gd")
    files = {".gdignore": "", ".gitignore": "python.txt\n"}
    files |= {name: (source / name).read_text(encoding="utf-8") for name in names}
    return {game / FOLDER / name: text for name, text in files.items()}


def enable_addon(game: Path) -> bool:
    """Point the addon at this Python, and enable it. Return False if it was already enabled."""
    write_files({game / FOLDER / "python.txt": sys.executable}, force=True)
    return edit_file(game / PROJECT_FILE, _with_plugin)


def _with_plugin(text: str) -> str:
    if _PLUGIN in text:
        return text
    line = f"enabled=PackedStringArray({_PLUGIN})"
    section = _SECTION.search(text)
    enabled = section and _ENABLED.match(text, section.end())
    if not enabled:
        return with_lines(text, "", "[editor_plugins]", "", line)
    comma = ", " if enabled[1].strip() else ""
    return text[: enabled.end(1)] + comma + _PLUGIN + text[enabled.end(1) :]
