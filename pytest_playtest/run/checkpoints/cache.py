"""Keeps checkpoints between tests, and has each one played for by a single worker."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pytest_playtest.agent.chooser import Rule
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.cache import (
    Say,
    explaining_disk_errors,
    locked,
    remove,
    short_hash,
)
from pytest_playtest.engine.cache_limit import in_use
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import current_sources, play_key
from pytest_playtest.run.checkpoints.store import (
    Checkpoint,
    copy_saves,
    digests_of,
    read_checkpoint,
    write_checkpoint,
)
from pytest_playtest.run.playback.plan_files import plan_files
from pytest_playtest.walkthroughs.files import files_of

Maker = Callable[[], tuple[Checkpoint, Path]]
"""Plays to the stage and saves. Gives the checkpoint and the profile that holds it."""

SIDE_RUN_OPTIONS = {
    "display": "headless",
    "pace": "fast",
    "blind_replay": False,
    "mode": "robot",
    "assist": (),
    "promote": False,
    "heal": False,
    "keep": False,
    "film": False,
    "update_pictures": False,
    "skips_pictures": True,
    "strict": False,
    "search": 0,
}
"""How a checkpoint or any other side run is played, whatever the test's own options are."""

# Every other option counts, so that a new one cannot be forgotten.
_NOT_IN_THE_KEY = {
    *SIDE_RUN_OPTIONS,
    *("root", "game", "output", "godot", "install", "learned", "allow_unsaved"),
    *("budget", "total_budget", "ledger", "price"),
}
_QUOTED_FILE = re.compile(r"""["']([^"'\n:]+\.\w+)["']""")


def fetch_checkpoint(
    settings: Settings, rules: Sequence[Rule], profile: Path, make: Maker, say: Say
) -> tuple[Checkpoint, str]:
    """Put the save for `settings.start_at` in the profile. Also says where it came from."""
    way = settings.model_dump(mode="json", exclude=_NOT_IN_THE_KEY)
    way["rules"] = [getattr(rule, "__qualname__", type(rule).__name__) for rule in rules]
    way["profile"] = digests_of(profile)
    name = short_hash(json.dumps(way, sort_keys=True))
    with (
        in_use(settings.game) as cache,
        explaining_disk_errors(),
        locked(folder := cache / "checkpoints" / name, say, f'playing to "{settings.start_at}"'),
    ):
        record, kept = folder / "record", folder / "profile"
        made_from = _sources(settings, rules, say)
        checkpoint, origin = read_checkpoint(record, kept), "taken from the cache"
        if checkpoint is None or checkpoint.made_from != made_from:
            fault = "stale" if checkpoint else "damaged" if folder.exists() else "missing"
            origin = f"{fault}, so it was played for"
            made, source = make()
            remove(folder)
            copy_saves(source, kept)
            made = made.but(made_from=made_from)
            checkpoint = write_checkpoint(record, kept, made)
        copy_saves(kept, profile)
    return checkpoint, f'The checkpoint at "{settings.start_at}" was {origin}.'


def _sources(settings: Settings, rules: Sequence[Rule], say: Say) -> str:
    project = Project.open(settings.game)
    engine = find_engine(settings.godot, install=settings.install, say=say, project=project)
    game = play_key(current_sources(project.folder, project.data_folder, say))
    files = [*_adapter_files(settings.adapter), *map(_file_of, rules), settings.learned]
    for walkthrough in filter(None, (settings.walkthrough, *plan_files(settings))):
        files += files_of(walkthrough)
    texts = [short_hash(file.read_bytes().hex()) for file in files if file and file.is_file()]
    programs = [version("pytest-playtest"), engine.version, engine.dotnet]
    return short_hash(json.dumps([programs, game, texts]))


def _adapter_files(adapter: Path | None) -> list[Path]:
    """Its skills and helpers lie beside it, or are named by a path from a script that does."""
    files = [adapter, *sorted(adapter.parent.glob("*.gd"))] if adapter else []
    for script in files:
        if script.suffix == ".gd" and script.is_file():
            for path in _QUOTED_FILE.findall(script.read_text(encoding="utf-8", errors="replace")):
                with suppress(OSError, ValueError):  # Most text is no path.
                    file = (script.parent / path).resolve()
                    if file.is_file() and file not in files:
                        files.append(file)
    return files


def _file_of(rule: Rule) -> Path | None:
    code = getattr(rule, "func", rule)
    try:
        return Path(inspect.getfile(code if inspect.isroutine(code) else type(code)))
    except (TypeError, OSError):
        return None
