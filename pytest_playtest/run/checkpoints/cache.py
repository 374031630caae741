"""Keeps checkpoints between tests, and has each one played for by a single worker."""

import json
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from pytest_playtest.agent.chooser import Rule
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.cache import (
    Say,
    explaining_disk_errors,
    game_cache,
    locked,
    remove,
    short_hash,
)
from pytest_playtest.engine.project.sources import fingerprint, read_sources
from pytest_playtest.run.checkpoints.store import (
    Checkpoint,
    copy_saves,
    digests_of,
    read_checkpoint,
    write_checkpoint,
)

Maker = Callable[[], tuple[Checkpoint, Path]]
"""Plays to the stage and saves. Gives the checkpoint and the profile that holds it."""

_WAY_THERE = {"start_at", "adapter", "seed", "choices", "language", "style", "env", "stand_ins"}


def fetch_checkpoint(
    settings: Settings, rules: Sequence[Rule], profile: Path, make: Maker, say: Say
) -> tuple[Checkpoint, str]:
    """Put the save for `settings.start_at` in the profile. Also says where it came from."""
    way = settings.model_dump(mode="json", include=_WAY_THERE)
    way["rules"] = [getattr(rule, "__qualname__", type(rule).__name__) for rule in rules]
    way["profile"] = digests_of(profile)
    name = short_hash(json.dumps(way, sort_keys=True))
    folder = game_cache(settings.game) / "checkpoints" / name
    record, kept = folder / "record", folder / "profile"
    made_from = _sources(settings)
    with explaining_disk_errors(), locked(folder, say, f'playing to "{settings.start_at}"'):
        checkpoint, origin = read_checkpoint(record, kept), "taken from the cache"
        if checkpoint is None or checkpoint.made_from != made_from:
            fault = "stale" if checkpoint else "damaged" if folder.exists() else "missing"
            origin = f"{fault}, so it was played for"
            made, source = make()
            remove(folder)
            copy_saves(source, kept)
            made = made.model_copy(update={"made_from": made_from})
            checkpoint = write_checkpoint(record, kept, made)
        copy_saves(kept, profile)
    return checkpoint, f'The checkpoint at "{settings.start_at}" was {origin}.'


def _sources(settings: Settings) -> str:
    """An adapter's skills and helpers lie beside it."""
    adapter = settings.adapter
    scripts = [adapter, *sorted(adapter.parent.glob("*.gd"))] if adapter else []
    texts = [file.read_bytes().hex() for file in scripts if file.is_file()]
    game = fingerprint(read_sources(settings.game, {}))
    return short_hash(json.dumps([version("pytest-playtest"), game, texts]))
