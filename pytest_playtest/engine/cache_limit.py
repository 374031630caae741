"""Keeps the cache within its size limit, by deleting the games that were played longest ago."""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_playtest.core.user_files import DRAFT
from pytest_playtest.engine import cache
from pytest_playtest.engine.cache import cache_folder, game_cache, read_record

_FORMAT = 1
_DEFAULT_GB = 10
_INFO_FILE = "about"
# PLAYTEST_CACHE may name a folder with other files in it, so only these names are ever deleted: a
# game's folder as `game_cache` names it, and its parts, which include one for each Godot version.
_GAME = re.compile(r"[A-Za-z0-9-]{1,24}-[0-9a-f]{10}")
_PART = re.compile(
    rf"{_INFO_FILE}|users|sources|shaders|checkpoints|bisect|requests|4\.\d+(\.\d+)?(-\w+)?|{DRAFT}"
)


@dataclass(frozen=True)
class CachedGame:
    """One game's part of the cache."""

    folder: Path
    size: int
    """In bytes. Files that two checkouts share count for both."""
    played: float
    """When it was last played, by `time.time`."""


def limit() -> float:
    """Return the most bytes that all cached games together may take."""
    return cache.number_from_environment("PLAYTEST_CACHE_GB", _DEFAULT_GB, "gigabytes") * 1e9


@contextmanager
def in_use(game: Path) -> Iterator[Path]:
    """Yield the game's cache folder, and protect it from deletion until the block ends."""
    folder = game_cache(game)
    with ExitStack() as stack:
        with cache.explaining_disk_errors(), _games_lock():
            stack.enter_context(cache.leased(folder / "users"))
            os.utime(folder)
        yield folder


def note_growth(game: Path, name: str) -> None:
    """Measure a game whose cache has grown, and delete older games to stay within the limit."""
    most = limit()
    with suppress(OSError):  # The next run that adds something tries again.
        _measure(game_cache(game), name)
        trim(most)


def other_checkouts(game: Path, name: str) -> list[Path]:
    """Return the cache folders of other games with this name, most recently played first."""
    own = game_cache(game)
    return [it for it, _ in _by_last_use() if it != own and read_record(it / _INFO_FILE, name=name)]


def trim(
    most: float, *, played_before: float = 0, dry_run: bool = False
) -> tuple[list[CachedGame], list[CachedGame]]:
    """Delete old games until the rest fit in `most` bytes. Return those deleted and those left."""
    games = [CachedGame(folder, _size(folder), played) for folder, played in _by_last_use()]
    total = sum(game.size for game in games)
    deleted = []
    for game in reversed(games):
        if (total > most or game.played < played_before) and _discard(game.folder, dry_run):
            deleted.append(game)
            total -= game.size
    if not dry_run:
        for folder in (cache_folder() / "trash").glob("*"):
            # Earlier releases named a folder in the trash with eight hex digits.
            is_old = re.fullmatch(r"[0-9a-f]{8}", folder.name) and read_record(folder / _INFO_FILE)
            if is_old or _GAME.fullmatch(folder.name):
                with suppress(OSError):  # Another run may be deleting the same folder.
                    _empty(folder, cache.remove)
    return deleted, [game for game in games if game not in deleted]


def disk_use(folder: Path) -> int:
    """Return the bytes that a folder takes, with each hard-linked file counted once."""
    sizes = {}
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                status = os.lstat(f"{parent}/{name}")
                blocks = getattr(status, "st_blocks", None)
                sizes[status.st_ino] = status.st_size if blocks is None else blocks * 512
    return sum(sizes.values())


def _games_lock() -> AbstractContextManager[None]:
    """Return the lock that keeps a run from starting on a game that is being deleted."""
    return cache.locked(cache_folder() / "games", lambda _text: None, "")


def _discard(folder: Path, dry_run: bool) -> bool:
    """Move a game to the trash unless a run is using it, and return whether it was unused."""
    with _games_lock():
        for lock in (*folder.glob("*/*.lock"), *folder.glob("*/copies/*.lock")):
            with cache.if_free(lock.with_suffix("")) as is_free:
                if not is_free:
                    return False
        if not dry_run:
            # The lock is held only for the renaming, since deleting can take long.
            trash = cache_folder() / "trash" / f"deleted-{secrets.token_hex(5)}"
            trash.mkdir(parents=True)
            try:
                _empty(folder, lambda part: part.rename(trash / part.name))
            except (FileNotFoundError, PermissionError):  # On Windows, an open file cannot move.
                return False
    return True


def _parts(folder: Path) -> list[Path]:
    found = [] if folder.is_symlink() else sorted(folder.glob("*"))
    return [part for part in found if _PART.fullmatch(part.name)]


def _empty(folder: Path, remove_part: Callable[[Path], object]) -> None:
    """Remove playtest's parts of a game's folder, and the folder too if it is then empty."""
    for part in _parts(folder):
        remove_part(part)
    with suppress(OSError):
        folder.rmdir()


def _by_last_use() -> list[tuple[Path, float]]:
    found = []
    for folder in (cache_folder() / "games").glob("*"):
        with suppress(FileNotFoundError):
            if _GAME.fullmatch(folder.name) and _parts(folder):
                found.append((folder, folder.stat().st_mtime))
    return sorted(found, key=lambda pair: pair[1], reverse=True)


def _size(folder: Path) -> int:
    return int(read_record(folder / _INFO_FILE, format=_FORMAT).get("size") or _measure(folder, ""))


def _measure(folder: Path, name: str) -> int:
    size = disk_use(folder)
    with suppress(FileNotFoundError):
        before = folder.stat()
        cache.write_record(folder / _INFO_FILE, {"format": _FORMAT, "name": name, "size": size})
        os.utime(folder, ns=(before.st_atime_ns, before.st_mtime_ns))
    return size
