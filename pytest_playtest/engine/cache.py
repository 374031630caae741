"""The user's cache folder, and the locks that let several runs share it."""

import hashlib
import itertools
import json
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock, Timeout

from pytest_playtest.core.errors import SetupError, explained
from pytest_playtest.core.text import Printer
from pytest_playtest.core.user_files import write_whole

_QUIET_WAIT_SECONDS = 2


def cache_folder() -> Path:
    """Return the folder for everything that is kept between runs. It may not exist yet."""
    if chosen := os.environ.get("PLAYTEST_CACHE"):
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_cache_path("pytest-playtest", appauthor=False).resolve()


def game_cache(game: Path) -> Path:
    """Return the cache folder of the game whose project is in `game`."""
    label = re.sub(r"[^A-Za-z0-9]+", "-", game.name)[:24].strip("-") or "game"
    return cache_folder() / "games" / f"{label}-{short_hash(str(game))}"


def number_from_environment(name: str, default: float, unit: str) -> float:
    """Read a limit from an environment variable: zero or more, or `inf` for no limit."""
    text = os.environ.get(name) or str(default)
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise SetupError(f"{name} is {text!r}. Set it to a number of {unit}, such as {default}.")


def short_hash(text: str) -> str:
    """Return a hash of the text that is short enough for a file name."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:10]


def explaining_disk_errors() -> AbstractContextManager[None]:
    """Turn a full disk or an unwritable cache into a message with a cure."""
    cure = "Free some space, correct the permissions, or set PLAYTEST_CACHE to another folder."
    return explained(f"Could not fill the cache in {cache_folder()}", cure)


@contextmanager
def locked(folder: Path, say: Printer, waiting_for: str) -> Iterator[None]:
    """Lock a folder, waiting for it if need be. The system frees the lock if its holder dies."""
    lock = _lock_of(folder)
    try:
        held = lock.acquire(timeout=_QUIET_WAIT_SECONDS)
    except Timeout:
        say(f"Waiting for another run to finish {waiting_for}")
        held = lock.acquire()
    with held:
        yield


@contextmanager
def if_free(folder: Path) -> Iterator[bool]:
    """Lock a folder unless it is locked already, and yield whether the lock was taken."""
    lock = _lock_of(folder)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


@contextmanager
def leased(pool: Path) -> Iterator[Path]:
    """Lock and yield the first numbered folder of `pool` that is free. It may not exist yet."""
    with ExitStack() as stack:
        with explaining_disk_errors():
            folders = (pool / str(number) for number in itertools.count())
            folder = next(it for it in folders if stack.enter_context(if_free(it)))
        yield folder


def read_record(path: Path, **expected: object) -> dict[str, Any]:
    """Read what `write_record` wrote, or {} if it is missing, damaged or not as `expected`."""
    try:
        checksum, _, text = path.read_text(encoding="ascii").partition("\n")
    except (OSError, ValueError):
        return {}
    record: dict[str, Any] = json.loads(text) if checksum == short_hash(text) else {}
    return record if expected.items() <= record.items() else {}


def write_record(path: Path, record: dict[str, Any]) -> None:
    """Write JSON data with a checksum, so that a reader sees all of it or none."""
    text = json.dumps(record)
    write_whole(path, f"{short_hash(text)}\n{text}")


def remove(path: Path) -> None:
    """Delete a file, link or folder if it is there, read-only or not. Links are not followed."""
    if path.is_symlink() or not path.is_dir():
        try:
            path.unlink(missing_ok=True)
        except PermissionError:
            path.chmod(stat.S_IRWXU)
            path.unlink()
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        path.chmod(stat.S_IRWXU)
        for child in path.iterdir():
            remove(child)
        path.rmdir()


def _lock_of(folder: Path) -> FileLock:
    folder.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(folder.with_name(f"{folder.name}.lock"), thread_local=False)
