"""Installs engines in the user's cache: each once, under a lock, and again if it is damaged."""

import os
import platform
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import Printer
from pytest_playtest.engine import cache
from pytest_playtest.engine.install.releases import Engine, Release, examine

_MIRROR_VARIABLE = "PLAYTEST_GODOT_RELEASES"
_FOLDER = "engine"
# This file marks the folder as playtest's, and stays empty until the install is complete.
_RECEIPT = "receipt"
# One run may launch the engine hundreds of times, and a failing download can take a minute.
_RETRY_SECONDS = 24 * 3600


def installed_engines() -> Iterator[Path]:
    """Yield the Godot programs in the cache whose installs are intact."""
    yield from filter(None, map(_intact_program, sorted(cache.cache_folder().glob(f"{_FOLDER}*"))))


def _intact_program(folder: Path) -> Path | None:
    # Debian's build is tied to the place where it was unpacked.
    if not (receipt := cache.read_record(folder / _RECEIPT, folder=str(folder))):
        return None
    try:
        # This checks hundreds of files at every launch, and making a Path of each would be slow.
        sizes = receipt["sizes"].items()
        intact = all(os.path.getsize(f"{folder}/{it}") == n for it, n in sizes)  # noqa: PTH202
    except OSError:
        return None
    program = folder / str(receipt["program"])
    return program if intact and os.access(program, os.X_OK) else None


def install_engine(say: Printer, release: Release, *, retry: bool = True) -> Engine:
    """Install a release, unless another run has just installed it.

    Debian's build is used if it is of the wanted series. Without `retry`, an install that failed
    within the last day raises the same error again, and nothing is downloaded.
    """
    from pytest_playtest.engine.install import debian, official

    source = os.environ.get(_MIRROR_VARIABLE) or official.RELEASES
    last_failure = (
        cache.cache_folder() / "failed-installs" / cache.short_hash(f"{release} {source}")
    )

    def unpack(folder: Path) -> Path:
        failed = cache.read_record(last_failure)
        if not retry and 0 <= time.time() - failed.get("time", 0) < _RETRY_SECONDS:
            raise SetupError(
                f"The last install failed, and is retried after a day: {failed['why']}"
            )
        try:
            if _may_use_debian_build(release) and debian.offered_series() == release.series:
                return debian.unpack(folder, say)
            return official.unpack(folder, release, source, say)
        except SetupError as error:
            cache.write_record(last_failure, {"time": time.time(), "why": str(error)})
            raise

    name = _FOLDER if release == Release() else f"{_FOLDER}-{release.folder_name}"
    return _install(name, unpack, say)


def install_any_engine(say: Printer, wanted: Release) -> Engine:
    """Install a release, or Debian's Godot of any version if that cannot be downloaded."""
    from pytest_playtest.engine.install import debian, official

    try:
        return install_engine(say, wanted)
    except official.DownloadFailed as error:
        if not _may_use_debian_build(wanted):
            raise
        say(f"{error} Debian's Godot is used instead of {wanted}.")
    return _install(f"{_FOLDER}-debian", lambda folder: debian.unpack(folder, say), say)


def _install(name: str, unpack: Callable[[Path], Path], say: Printer) -> Engine:
    folder = cache.cache_folder() / name
    with cache.explaining_disk_errors(), cache.locked(folder, say, "installing Godot"):
        if program := _intact_program(folder):
            with suppress(SetupError):
                return examine(program)
        if folder.exists() and not (folder / _RECEIPT).exists() and any(folder.iterdir()):
            raise SetupError(
                f"Godot belongs in {folder}, which has files that playtest did not put there. "
                "Move them, or set PLAYTEST_CACHE to another folder."
            )
        cache.remove(folder)
        folder.mkdir()
        (folder / _RECEIPT).touch()
        try:
            program = unpack(folder)
        except BaseException:
            cache.remove(folder)
            raise
        binaries = filter(Path.is_file, (program, *folder.rglob("*.so*"), *folder.rglob("*.dll")))
        sizes = {str(file.relative_to(folder)): file.stat().st_size for file in binaries}
        receipt = {"folder": str(folder), "program": str(program.relative_to(folder))}
        cache.write_record(folder / _RECEIPT, receipt | {"sizes": sizes})
    say(f"Godot is installed: {program}")
    return examine(program)


def _may_use_debian_build(release: Release) -> bool:
    if release.dotnet or os.environ.get(_MIRROR_VARIABLE):
        return False
    try:
        return platform.freedesktop_os_release().get("ID") == "debian"
    except OSError:
        return False
