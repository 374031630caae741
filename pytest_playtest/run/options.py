"""Declares and validates the options that both pytest and the `playtest` command offer.

pytest loads this file in every project, so the models that validate a value are imported late.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.imports import importing

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings

PLAYTHROUGHS = "playthroughs"
ADAPTER = "adapter.gd"
OUTPUT = "playtest-runs"


class Option(NamedTuple):
    """An option. The items of a "list" are separated by commas; "lines" repeat the option."""

    name: str
    kind: Literal["path", "text", "int", "float", "bool", "list", "lines"]
    metavar: str
    help: str
    takes: str
    """Completes "it takes ..." in the message for a bad value."""

    @property
    def dashed(self) -> str:
        """The option's name as it is written on a command line."""
        return self.name.replace("_", "-")


def _one_of(name: str, meaning: str, *choices: str) -> Option:
    listed = f"{', '.join(choices[:-1])} or {choices[-1]}"
    return Option(name, "text", "|".join(choices), f"{meaning} (default: {choices[0]})", listed)


def _switch(name: str, meaning: str, default: str = "off") -> Option:
    return Option(name, "bool", "", f"{meaning} (default: {default})", "true or false")


_SECONDS = "a number of seconds above 0"
# fmt: off
OPTIONS = {option.name: option for option in (
    Option("game", "path", "DIR", "the folder with project.godot (default: search for it)",
           "the folder that holds the game's project.godot"),
    Option("adapter", "path", "FILE", "the script that tells the bot the game's goals, or 'none' "
           f"(default: {PLAYTHROUGHS}/{ADAPTER})", "a GDScript file that extends Node, or 'none'"),
    Option("walkthrough", "text", "NAME", "the file of steps that the bot follows, or 'none'",
           "the name of a .walkthrough file beside the test, its path, or 'none'"),
    _switch("heal", "update the walkthrough with the steps that the bot had to repair"),
    _switch("keep", "save the steps that the bot took in a passing test as a walkthrough"),
    Option("godot", "path", "FILE", "the Godot program to run (default: the GODOT environment "
           "variable, or the version that the game needs)", "the Godot program"),
    _switch("install", "install the version of Godot that the game needs, if it is missing", "on"),
    Option("output", "path", "DIR", "where each run gets a folder for its reports (default: "
           f"{OUTPUT})", "a folder that can be written to"),
    _one_of("display", "where the game is drawn: 'window' lets you watch, and 'auto' takes a "
            "virtual screen if there is one", "auto", "headless", "virtual", "window"),
    _switch("film", "replay a failed run to get screenshots and a film of the failure", "on"),
    _one_of("pace", "run the game as fast as possible, or at real speed", "fast", "real"),
    Option("export", "text", "PRESET", "export the game with this preset, and test the export "
           "(default: test the project itself)", "the name of a preset in export_presets.cfg"),
    _one_of("device", "play with only this input device", "any", "pad", "keyboard", "mouse"),
    Option("fps", "int", "N", "the number of frames in a second of game time (default: 60)",
           "a whole number from 10 to 1000"),
    Option("saves", "path", "DIR", "save files to copy into user:// before the game starts",
           "a folder of saves, such as one that `playtest saves` made"),
    _switch("update_pictures", "save new reference pictures for the `looks like` checks"),
    Option("seed", "int", "N", "the seed for the game's and the bot's random numbers (default: 1)",
           "a whole number from 0 to 2147483647"),
    Option("duration", "float", "S", "the time limit, in game seconds (default: 3600)", _SECONDS),
    Option("hang_seconds", "float", "S",
           "report a hang after this many real seconds without a frame (default: 30)", _SECONDS),
    Option("language", "text", "CODE", "the language to play in (default: the game's own)",
           "a language code such as en or pt_BR"),
    _one_of("style", "how the bot plays: straight for its goals, with other orders and replies, "
            "or mashing buttons", "direct", "wanderer", "masher"),
    Option("choices", "lines", "TEXT", "a reply or button to choose whenever it is offered",
           "the texts of replies or buttons"),
    Option("allow_errors", "lines", "REGEX", "do not fail on script errors that match this pattern",
           "regular expressions, searched for in 'file:line: message'"),
    Option("search", "float", "S", "how many game seconds a stuck bot may spend on going back to "
           "try other choices (default: 600)", "a number of seconds, or 0 for no search"),
    _switch("fail_fast", "fail as soon as the bot is stuck, without trying to recover"),
    _switch("strict", "also fail on findings, engine errors, recoveries and healed steps"),
    _switch("stand_ins", "simulate the clock, random numbers and screen so runs repeat", "on"),
    _switch("network", "let the game's HTTP requests leave this machine"),
    _switch("blind_replay", "confirm a pass by replaying its input without the bot"),
    Option("start_at", "text", "STAGE", "start from a save made at this stage", "a stage's id"),
    Option("allow_unsaved", "lines", "REGEX", "variables that loading a save need not restore",
           "regular expressions, searched for in names such as 'Flags.met_guide'"),
    Option("env", "lines", "NAME=VALUE", "set an environment variable for the game",
           "NAME=VALUE, or in Python a dict of strings"),
    _one_of("mode", "what picks each action: free rules, or the paid model Jev", "robot", "jev"),
    Option("assist", "list", "jev,gpt", "the paid models that the bot may ask when it is stuck "
           "(default: none)", "jev, gpt or jev,gpt"),
    Option("budget", "float", "USD", "the most that one run may spend on models (default: 0.10)",
           "US dollars from 0 to 0.50"),
    Option("total_budget", "float", "USD", "the most that all runs together may spend on models "
           "(default: no limit)", "US dollars, 0 or more"),
    Option("price", "list", "IN,OUT", "the GPT model's dollars per million tokens, if not built in",
           "dollars per million input and output tokens, such as 0.20,1.20"),
    Option("learned", "path", "FILE", "the file that keeps models' plans for later runs (default: "
           f"{PLAYTHROUGHS}/learned.json)", "a JSON file"),
    _switch("promote", "keep the help that a model or a person gave, for later runs to reuse"),
    Option("baseline", "path", "DIR", "fail if a test reaches fewer stages or has more errors than "
           "it did in these earlier runs", "a run folder, or a folder of them"),
    Option("summary", "path", "FILE", "append a Markdown table of the results to this file",
           "a file that can be written to"),
)}
# fmt: on
ABOUT_RESULTS = ("baseline", "summary")
"""The options that are no part of a run's `Settings`."""


@importing()
def checked(name: str, value: Any, source: str, base: Path) -> Any:
    """Return a value in the form that `Settings` stores, or raise a SetupError.

    `source` says where the user wrote the value. Relative paths start at `base`.
    """
    option = OPTIONS[name]
    if option.kind not in ("list", "lines") and isinstance(value, str):
        value = _unquoted(value, comments=option.kind != "path")
    try:
        if option.kind == "path":
            return _checked_path(name, value, base)
        return _validated(name, _shaped(option, value))
    except _InvalidValue as reason:
        problem = f": {reason}"
    except (ValueError, TypeError, OSError):
        problem = ""
    # A variable's value may be a secret.
    shown = "that" if name == "env" else repr(str(value) if isinstance(value, Path) else value)
    raise SetupError(f"{source} cannot be {shown}{problem}. It takes {option.takes}.")


def overlaid(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Merge options. `above` wins, but repeatable options add up, with its values first."""
    merged = {**below, **above}
    for name in below.keys() & above.keys():
        if name == "env":
            merged[name] = below[name] | above[name]
        elif OPTIONS[name].kind == "lines":
            merged[name] = above[name] + below[name]
    return merged


@importing()
def make_settings(root: Path, chosen: Mapping[str, Any], beside: Path | None = None) -> Settings:
    """Add the defaults to validated options. A walkthrough is looked for in `beside` first."""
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


class _InvalidValue(Exception):
    """An invalid value, with a reason that the error message adds to what the option takes."""


def _unquoted(text: str, *, comments: bool) -> str:
    """Strip the quotes and the trailing comment, which pytest leaves in the value of an ini key."""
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
        raise _InvalidValue("a price cannot be negative")
    if name == "env" and not all(re.fullmatch(r"[^=\0]+", key) for key in value):
        raise _InvalidValue("a variable needs a name")
    for pattern in value if name in ("allow_errors", "allow_unsaved") else ():
        try:
            re.compile(pattern)
        except re.error as error:
            raise _InvalidValue(str(error)) from None
    return value


def _checked_path(name: str, value: Any, base: Path) -> Path | None:
    if name == "adapter" and value in (None, "", "none"):
        return None
    written = Path(os.path.expanduser(value))  # noqa: PTH111 (Path's raises for "~stranger")
    if name == "godot":  # `find_engine` looks for a bare name on PATH, and has its own errors.
        return base / written if len(written.parts) > 1 or (base / written).exists() else written
    path = (base / written).resolve()
    if name == "game":
        from pytest_playtest.engine.project.project import Project

        return Project.open(path).folder
    if name in ("adapter", "baseline", "saves") and not path.exists():
        raise _InvalidValue(f"there is no {path}")
    if name in ("output", "baseline", "saves"):
        nearest = next(filter(Path.exists, (path, *path.parents)))
        if not nearest.is_dir():
            raise _InvalidValue(f"{nearest} is a file")
    elif path.is_dir():
        raise _InvalidValue(f"{path} is a folder")
    return path
