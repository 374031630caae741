"""Puts engines in the user's cache: each once, under a lock, and again if it was damaged."""

import os
import platform
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.cache import (
    Say,
    cache_folder,
    explaining_disk_errors,
    locked,
    read_record,
    remove,
    short_hash,
    write_record,
)
from pytest_playtest.engine.install.releases import Engine, Release, examine

_MIRROR_VARIABLE = "PLAYTEST_GODOT_RELEASES"
_FOLDER = "engine"
# It marks the folder as ours, and stays empty until the install is whole.
_RECEIPT = "receipt"
# One run may launch the engine hundreds of times, and a failing download can take a minute.
_RETRY_SECONDS = 24 * 3600


def installed_engines() -> list[Path]:
    """The whole programs in the cache."""
    folders = sorted(cache_folder().glob(f"{_FOLDER}*"))
    return [program for folder in folders if (program := _whole_program(folder))]


def _whole_program(folder: Path) -> Path | None:
    # Debian's build is tied to the place where it was unpacked.
    if not (receipt := read_record(folder / _RECEIPT, folder=str(folder))):
        return None
    try:
        whole = all((folder / name).stat().st_size == n for name, n in receipt["sizes"].items())
    except OSError:
        return None
    program = folder / str(receipt["program"])
    return program if whole and os.access(program, os.X_OK) else None


def install_engine(say: Say, release: Release, *, retry: bool = True) -> Engine:
    """Install a release, unless another run has just left one that works.

    Debian's build serves where it is of the wanted series. Without `retry`, a failure of the last
    day is raised again, and nothing is downloaded.
    """
    from pytest_playtest.engine.install import debian, official

    source = os.environ.get(_MIRROR_VARIABLE) or official.RELEASES
    last_failure = cache_folder() / "failed-installs" / short_hash(f"{release} {source}")

    def unpack(folder: Path) -> Path:
        failed = read_record(last_failure)
        if not retry and 0 <= time.time() - failed.get("time", 0) < _RETRY_SECONDS:
            raise SetupError(
                f"The last install failed, and is retried after a day: {failed['why']}"
            )
        try:
            if _may_use_debians(release) and debian.offered_series() == release.series:
                return debian.unpack(folder, say)
            return official.unpack(folder, release, source, say)
        except SetupError as error:
            write_record(last_failure, {"time": time.time(), "why": str(error)})
            raise

    name = _FOLDER if release == Release() else f"{_FOLDER}-{release.folder_name}"
    return _install(name, unpack, say)


def install_any_engine(say: Say, wanted: Release) -> Engine:
    """Install a release, or Debian's Godot of any version if that cannot be downloaded."""
    from pytest_playtest.engine.install import debian, official

    try:
        return install_engine(say, wanted)
    except official.DownloadFailed as error:
        if not _may_use_debians(wanted):
            raise
        say(f"{error} Debian's Godot is taken instead of {wanted}.")
    return _install(f"{_FOLDER}-debian", lambda folder: debian.unpack(folder, say), say)


def _install(name: str, unpack: Callable[[Path], Path], say: Say) -> Engine:
    folder = cache_folder() / name
    with explaining_disk_errors(), locked(folder, say, "installing Godot"):
        if program := _whole_program(folder):
            with suppress(SetupError):
                return examine(program)
        if folder.exists() and not (folder / _RECEIPT).exists() and any(folder.iterdir()):
            raise SetupError(
                f"Godot belongs in {folder}, which holds files that playtest did not put there. "
                "Move them, or set PLAYTEST_CACHE to another folder."
            )
        remove(folder)
        folder.mkdir()
        (folder / _RECEIPT).touch()
        try:
            program = unpack(folder)
        except BaseException:
            remove(folder)
            raise
        vital = filter(Path.is_file, (program, *folder.rglob("*.so*"), *folder.rglob("*.dll")))
        sizes = {str(file.relative_to(folder)): file.stat().st_size for file in vital}
        receipt = {"folder": str(folder), "program": str(program.relative_to(folder))}
        write_record(folder / _RECEIPT, receipt | {"sizes": sizes})
    say(f"Godot is installed: {program}")
    return examine(program)


def _may_use_debians(release: Release) -> bool:
    if release.dotnet or os.environ.get(_MIRROR_VARIABLE):
        return False
    try:
        return platform.freedesktop_os_release().get("ID") == "debian"
    except OSError:
        return False
