"""Caches the game's save at each `start_at` stage, so that tests share it."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pytest_playtest.agent.chooser import Rule
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.cache import explaining_disk_errors, locked, remove, short_hash
from pytest_playtest.engine.cache_limit import in_use
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import current_sources, play_key
from pytest_playtest.run.checkpoints import store
from pytest_playtest.run.playback.plan_files import plan_files
from pytest_playtest.walkthroughs.files import files_of

Maker = Callable[[], tuple[store.Checkpoint, Path]]
"""Plays to the stage and saves. It returns the checkpoint and the profile that has the save."""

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

# Every other option is part of the cache key, so that a new option cannot be forgotten.
_NOT_IN_THE_KEY = {
    *SIDE_RUN_OPTIONS,
    *("root", "game", "output", "godot", "install", "learned", "allow_unsaved"),
    *("budget", "total_budget", "ledger", "price"),
}
_QUOTED_FILE = re.compile(r"""["']([^"'\n:]+\.\w+)["']""")


def fetch_checkpoint(
    settings: Settings, rules: Sequence[Rule], profile: Path, make: Maker, say: Printer
) -> tuple[store.Checkpoint, str]:
    """Put the save for `start_at` in the profile. Return it, and where it came from in words."""
    key = settings.model_dump(mode="json", exclude=_NOT_IN_THE_KEY)
    key["rules"] = [getattr(rule, "__qualname__", type(rule).__name__) for rule in rules]
    key["profile"] = store.digests_of(profile)
    name = short_hash(json.dumps(key, sort_keys=True))
    with (
        in_use(settings.game) as cache,
        explaining_disk_errors(),
        locked(folder := cache / "checkpoints" / name, say, f'playing to "{settings.start_at}"'),
    ):
        record, kept = folder / "record", folder / "profile"
        made_from = _hash_of_sources(settings, rules, say)
        checkpoint, origin = store.read_checkpoint(record, kept), "taken from the cache"
        if checkpoint is None or checkpoint.made_from != made_from:
            fault = "stale" if checkpoint else "damaged" if folder.exists() else "missing"
            origin = f"{fault}, so it was played for"
            made, source = make()
            remove(folder)
            store.copy_saves(source, kept)
            checkpoint = store.write_checkpoint(record, kept, made.but(made_from=made_from))
        store.copy_saves(kept, profile)
    return checkpoint, f'The checkpoint at "{settings.start_at}" was {origin}.'


def _hash_of_sources(settings: Settings, rules: Sequence[Rule], say: Printer) -> str:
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
    """Return the adapter, the scripts beside it, and every file that these name by a path."""
    files = [adapter, *sorted(adapter.parent.glob("*.gd"))] if adapter else []
    for script in files:
        if script.suffix == ".gd" and script.is_file():
            for path in _QUOTED_FILE.findall(script.read_text(encoding="utf-8", errors="replace")):
                with suppress(OSError, ValueError):  # Most quoted text is not a valid path.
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
