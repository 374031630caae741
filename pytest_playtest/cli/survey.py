"""Reads a game's files for what the starter adapter mentions: autoloads, actions, the player."""

import re
from dataclasses import dataclass
from pathlib import Path

from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import visible_files

_DIALOGUE_ADDONS = {"dialogue_manager": "Dialogue Manager", "dialogic": "Dialogic"}
_VARIABLE = re.compile(r"^(?:@\w+(?:\(.*?\))?\s+|static\s+)*var\s+([^\W_]\w*)", re.MULTILINE)
_NODE = re.compile(r'^\[node name="([^"]*)"(.*)\]', re.MULTILINE)
_BODY = re.compile(r'type="(CharacterBody[23]D)"')


@dataclass(frozen=True)
class Survey:
    """What a game's own files contain. `autoloads` maps each autoload to its public variables."""

    name: str
    autoloads: dict[str, list[str]]
    actions: list[str]
    player: str | None
    """A node that the bot will take for the player, and its scene."""
    bodies: list[str]
    dialogue_addon: str | None

    def variable_like(self, *patterns: str) -> str | None:
        """Return an "Autoload.variable" that matches a pattern. Earlier patterns are preferred."""
        known = [f"{owner}.{name}" for owner, names in self.autoloads.items() for name in names]
        matches = (name for p in patterns for name in known if re.search(p, name, re.IGNORECASE))
        return next(matches, None)


def survey(project: Project) -> Survey:
    """Read the autoloads, the input map, the scenes and the names of the addons."""
    addons = project.folder / "addons"
    files = [file for file in visible_files(project.folder) if not file.is_relative_to(addons)]
    scenes = {file: _text(file) for file in files if file.suffix == ".tscn"}
    by_uid = {_text(file).strip(): file.with_suffix("") for file in files if file.suffix == ".uid"}
    for file, text in scenes.items():
        by_uid |= dict.fromkeys(re.findall(r'uid="(.*?)"', text.partition("\n")[0]), file)
    autoloads = {}
    for name, path in project.autoloads.items():
        source = by_uid.get(path, project.folder / path.removeprefix("res://"))
        if source in files:
            autoloads[name] = _VARIABLE.findall(_script_of(source, project.folder))
    players, bodies = [], []
    for file, text in scenes.items():
        for name, rest in _NODE.findall(text):
            where = f"{name} in {file.relative_to(project.folder).as_posix()}"
            if body := _BODY.search(rest):
                bodies.append(f"{where} ({body[1]})")
            if name.lower() == "player" or re.search(r'groups=\[[^\]]*"player"', rest):
                players.append(("parent=" in rest, where))
    known = (name for folder, name in _DIALOGUE_ADDONS.items() if (addons / folder).is_dir())
    return Survey(
        name=project.name,
        autoloads=autoloads,
        actions=[action for action in project.actions if not action.startswith("ui_")],
        player=_likeliest(players) or (bodies[0] if len(bodies) == 1 else None),
        bodies=bodies,
        dialogue_addon=next(known, None),
    )


def _likeliest(players: list[tuple[bool, str]]) -> str:
    """Name up to two candidates for the player, preferring scene roots to inner nodes."""
    return " or ".join([where for inner, where in players if inner == min(players)[0]][:2])


def _script_of(file: Path, game: Path) -> str:
    """Return the text of a script file, or of the script on a scene's root node."""
    text = _text(file)
    if file.suffix != ".tscn":
        return text
    root = "".join(text.split("\n[node ")[1:2])
    used = re.search(r'^script = ExtResource\("(.*?)"\)', root, re.MULTILINE)
    path = used and re.search(rf'path="res://([^"]*)"[^\n]* id="{re.escape(used[1])}"', text)
    return _text(game / path[1]) if path else ""


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
