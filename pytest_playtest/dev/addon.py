"""The optional editor addon, which puts TEST on the editor's Play."""

import json
import re
import sys
from pathlib import Path

from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.project.project import PROJECT_FILE

FOLDER = "addons/playtest"

_PLUGIN = json.dumps(f"res://{FOLDER}/plugin.cfg")
_SECTION = re.compile(r"^\[editor_plugins\][ \t\r]*$", re.MULTILINE)
_ENABLED = re.compile(r"(?ms)(?:(?!^\[).)*?^enabled\s*=\s*PackedStringArray\((.*?)\)\s*$")


def addon_files(game: Path) -> dict[Path, str]:
    """Godot loads an addon that is under a .gdignore, but exports nothing from there."""
    source = hooks_folder() / "addon"
    names = ("plugin.cfg", "plugin.gd", "play.gd")
    files = {".gdignore": "", ".gitignore": "python.txt\n"}
    files |= {name: (source / name).read_text(encoding="utf-8") for name in names}
    return {game / FOLDER / name: text for name, text in files.items()}


def enable_addon(game: Path) -> bool:
    """Tell it of this Python, and tick it as the editor would. False if it was ticked already."""
    project = game / PROJECT_FILE
    try:
        (game / FOLDER / "python.txt").write_text(sys.executable, encoding="utf-8")
        text = project.read_bytes().decode(errors="surrogateescape")
        if _PLUGIN in text:
            return False
        project.write_bytes(_with_plugin(text).encode(errors="surrogateescape"))
    except OSError as error:
        raise SetupError(
            f"Cannot write {error.filename}: {error.strerror}. Put that right and run "
            "`playtest init --editor` again."
        ) from None
    return True


def _with_plugin(text: str) -> str:
    end = "\r\n" if "\r\n" in text else "\n"
    line = f"enabled=PackedStringArray({_PLUGIN})"
    section = _SECTION.search(text)
    enabled = section and _ENABLED.match(text, section.end())
    if not enabled:
        return f"{text}{end}[editor_plugins]{end}{end}{line}{end}"
    comma = ", " if enabled[1].strip() else ""
    return text[: enabled.end(1)] + comma + _PLUGIN + text[enabled.end(1) :]
