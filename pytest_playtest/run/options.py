"""The options that users can set, as pytest and the command line both offer them.

pytest loads this file in every project, so the types that check a value are imported late.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pytest_playtest.core.errors import SetupError

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings

PLAYTHROUGHS = "playthroughs"
ADAPTER = "adapter.gd"
OUTPUT = "playtest-runs"


class Option(NamedTuple):
    """One option. A "list" is separated by commas; "lines" are given by repeating the option."""

    name: str
    kind: Literal["path", "text", "int", "float", "bool", "list", "lines"]
    metavar: str
    help: str
    takes: str
    """Completes "it takes ..." in the message for a bad value."""

    @property
    def dashed(self) -> str:
        """Its name as on a command line."""
        return self.name.replace("_", "-")


def _one_of(name: str, meaning: str, *choices: str) -> Option:
    listed = f"{', '.join(choices[:-1])} or {choices[-1]}"
    return Option(name, "text", "|".join(choices), f"{meaning} (default: {choices[0]})", listed)


def _switch(name: str, meaning: str) -> Option:
    return Option(name, "bool", "", meaning, "true or false")


_SECONDS = "a number of seconds above 0"
# fmt: off
OPTIONS = {option.name: option for option in (
    Option("game", "path", "DIR", "the folder with project.godot (default: search for it)",
           "the folder that holds the game's project.godot"),
    Option("adapter", "path", "FILE", f"the adapter, or 'none' (default: {PLAYTHROUGHS}/{ADAPTER})",
           "a GDScript file that extends Node, or 'none'"),
    Option("walkthrough", "text", "NAME", "the walkthrough to follow, or 'none'",
           "the name of a .walkthrough file beside the test, its path, or 'none'"),
    _switch("heal", "write healed steps back to their walkthrough (default: off)"),
    _switch("keep", "keep the way that a passing test found as a walkthrough (default: off)"),
    Option("godot", "path", "FILE", "the engine (default: GODOT, or the game's own version)",
           "the Godot program"),
    _switch("install", "install the Godot that the game declares, if it is missing (default: on)"),
    Option("output", "path", "DIR", f"the parent of the run folders (default: {OUTPUT})",
           "a folder that can be written to"),
    _one_of("display", "where the game draws", "auto", "headless", "virtual", "window"),
    _switch("film", "replay a red run for its pictures and a film of the trouble (default: on)"),
    _one_of("pace", "how fast the game runs", "fast", "real"),
    Option("export", "text", "PRESET", "play the pack that this export preset makes (default: the "
           "project itself)", "the name of a preset in export_presets.cfg"),
    _one_of("device", "the only device to play with", "any", "pad", "keyboard", "mouse"),
    Option("fps", "int", "N", "frames in a game second (default: 60)",
           "a whole number from 10 to 1000"),
    Option("saves", "path", "DIR", "a player's files, copied into user:// before the start",
           "a folder of saves, such as one that `playtest saves` made"),
    _switch("update_pictures", "write the pictures that `looks like` compares with (default: off)"),
    Option("seed", "int", "N", "the seed of the game and the bot (default: 1)",
           "a whole number from 0 to 2147483647"),
    Option("duration", "float", "S", "the limit in game seconds (default: 3600)", _SECONDS),
    Option("hang_seconds", "float", "S",
           "wall seconds without a frame that count as a hang (default: 30)", _SECONDS),
    Option("language", "text", "CODE", "the language to pick in the game (default: its own)",
           "a language code such as en or pt_BR"),
    _one_of("style", "how the bot plays", "direct", "wanderer", "masher"),
    Option("choices", "lines", "TEXT", "a reply or button to take whenever it is offered",
           "the texts of replies or buttons"),
    Option("allow_errors", "lines", "REGEX", "script errors that do not fail the run",
           "regular expressions, searched for in 'file:line: message'"),
    Option("search", "float", "S", "game seconds for going back and choosing otherwise when "
           "stuck (default: 600)", "a number of seconds, or 0 for no search"),
    _switch("fail_fast", "diagnose at the first stuck point, with no recovery (default: off)"),
    _switch("strict", "fail on findings, engine errors, recoveries and healing too (default: off)"),
    _switch("stand_ins", "stand in for the engine's clock, dice and screen (default: on)"),
    _switch("network", "let the game's HTTP requests leave this machine (default: off)"),
    _switch("blind_replay", "prove a pass by replaying its input with no bot (default: off)"),
    Option("start_at", "text", "STAGE", "start from the bot's save at this stage", "a stage's id"),
    Option("allow_unsaved", "lines", "REGEX", "values that loading a save need not restore",
           "regular expressions, searched for in names such as 'Flags.met_guide'"),
    Option("env", "lines", "NAME=VALUE", "a variable for the game's environment",
           "NAME=VALUE, or in Python a dict of strings"),
    _one_of("mode", "rules first, or Jev for every action", "robot", "jev"),
    Option("assist", "list", "jev,gpt", "who may be asked when the rules are stuck "
           "(default: nobody)", "jev, gpt or jev,gpt"),
    Option("budget", "float", "USD", "the spending cap of one run (default: 0.10)",
           "US dollars from 0 to 0.50"),
    Option("total_budget", "float", "USD", "the spending cap of all runs together (default: none)",
           "US dollars, 0 or more"),
    Option("price", "list", "IN,OUT", "the GPT model's dollars per million tokens, if unknown",
           "dollars per million input and output tokens, such as 0.20,1.20"),
    Option("learned", "path", "FILE",
           f"the file of promoted plans (default: {PLAYTHROUGHS}/learned.json)", "a JSON file"),
    _switch("promote", "keep the plans that helped, and what a person played (default: off)"),
    Option("baseline", "path", "DIR", "fail on stages lost or errors gained since these runs",
           "a run folder, or a folder of them"),
    Option("summary", "path", "FILE", "append a Markdown table of the playthroughs to this file",
           "a file that can be written to"),
)}
# fmt: on
ABOUT_RESULTS = ("baseline", "summary")
"""The options that are no part of a run's `Settings`."""


def checked(name: str, value: Any, source: str, base: Path) -> Any:
    """A value as `Settings` holds it. `source` is where the user wrote it; paths start at `base`.

    Raises:
        SetupError: If the option does not take this value.
    """
    option = OPTIONS[name]
    if option.kind not in ("list", "lines") and isinstance(value, str):
        value = _bare(value, comments=option.kind != "path")
    try:
        if option.kind == "path":
            return _checked_path(name, value, base)
        return _validated(name, _shaped(option, value))
    except _Unfit as unfit:
        problem = f": {unfit}"
    except (ValueError, TypeError, OSError):
        problem = ""
    # A variable's value may be a secret.
    shown = "that" if name == "env" else repr(str(value) if isinstance(value, Path) else value)
    raise SetupError(f"{source} cannot be {shown}{problem}. It takes {option.takes}.")


def overlaid(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """The later value wins, but repeatable options add up, with the later ones first in line."""
    merged = {**below, **above}
    for name in below.keys() & above.keys():
        if name == "env":
            merged[name] = below[name] | above[name]
        elif OPTIONS[name].kind == "lines":
            merged[name] = above[name] + below[name]
    return merged


def make_settings(root: Path, chosen: Mapping[str, Any], beside: Path | None = None) -> Settings:
    """Complete checked options with the defaults. Files are looked for `beside` a test first."""
    from pytest_playtest.core.settings import Settings
    from pytest_playtest.engine.project.project import find_project

    game = chosen.get("game") or find_project(root)
    adapters = (folder / PLAYTHROUGHS / ADAPTER for folder in (root, game))
    defaults = {
        "root": root,
        "game": game,
        "output": root / OUTPUT,
        "adapter": next(filter(Path.is_file, adapters), None),
        "learned": root / PLAYTHROUGHS / "learned.json",
    }
    given = {name: value for name, value in chosen.items() if name not in ABOUT_RESULTS}
    if named := given.get("walkthrough"):
        folders = (beside, root / PLAYTHROUGHS, game / PLAYTHROUGHS, root, Path.cwd())
        given["walkthrough"] = _find_walkthrough(named, [it for it in folders if it])
    if given.get("walkthrough"):
        from pytest_playtest.walkthroughs.files import load

        given["old_dice"] = load(given["walkthrough"]).old_dice
    return Settings.model_validate(defaults | given)


def _find_walkthrough(named: Path, folders: list[Path]) -> Path | None:
    from pytest_playtest.walkthroughs.files import SUFFIX

    if str(named) in ("none", "."):
        return None
    file = named if named.suffix == SUFFIX else named.with_name(named.name + SUFFIX)
    if found := next(filter(Path.is_file, (folder / file for folder in folders)), None):
        return found.resolve()
    others = sorted({it.stem for folder in folders[:2] for it in folder.glob(f"*{SUFFIX}")})
    cure = f"There are: {', '.join(others)}." if others else "Make one with `playtest record`."
    raise SetupError(f"There is no {file} in {folders[0]}. {cure}")


class _Unfit(Exception):
    """A bad value, about which there is more to say than what the option takes."""


def _bare(text: str, *, comments: bool) -> str:
    """Less the quotes and the comment that people write in an ini file, and pytest leaves in."""
    if quoted := re.fullmatch(r"""(["'])(.*?)\1(\s+[#;].*)?""", text.strip()):
        return quoted[2]
    return re.sub(r"\s+[#;]\s.*", "", text) if comments else text


def _shaped(option: Option, value: Any) -> Any:
    if isinstance(value, bool) and option.kind != "bool":
        raise TypeError
    if option.kind not in ("list", "lines") or isinstance(value, Mapping):
        return value
    items = [value] if isinstance(value, str) else list(value)
    if option.kind == "list":
        return [word for item in items for word in str(item).replace(",", " ").split()]
    if option.name == "env":
        return dict(str(item).split("=", 1) for item in items)
    return items


def _validated(name: str, shaped: Any) -> Any:
    from pytest_playtest.core.settings import Settings

    here = Path()
    fields = {"root": here, "game": here, "output": here, name: shaped}
    value = getattr(Settings.model_validate(fields), name)
    if name == "price" and min(value) < 0:
        raise _Unfit("a price cannot be negative")
    if name == "env" and not all(re.fullmatch(r"[^=\0]+", key) for key in value):
        raise _Unfit("a variable needs a name")
    for pattern in value if name in ("allow_errors", "allow_unsaved") else ():
        try:
            re.compile(pattern)
        except re.error as error:
            raise _Unfit(str(error)) from None
    return value


def _checked_path(name: str, value: Any, base: Path) -> Path | None:
    if name == "adapter" and value in (None, "", "none"):
        return None
    written = Path(os.path.expanduser(value))  # noqa: PTH111 (Path's raises for "~stranger")
    if name == "godot":  # The search for the engine explains itself, and knows PATH.
        return base / written if len(written.parts) > 1 or (base / written).exists() else written
    path = (base / written).resolve()
    if name == "game":
        from pytest_playtest.engine.project.project import Project

        return Project.open(path).folder
    if name in ("adapter", "baseline", "saves") and not path.exists():
        raise _Unfit(f"there is no {path}")
    if name in ("output", "baseline", "saves"):
        nearest = next(filter(Path.exists, (path, *path.parents)))
        if not nearest.is_dir():
            raise _Unfit(f"{nearest} is a file")
    elif path.is_dir():
        raise _Unfit(f"{path} is a folder")
    return path
