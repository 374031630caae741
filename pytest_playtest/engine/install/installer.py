"""Puts engines in the user's cache: each once, under a lock, and again if it was damaged."""

import os
import platform
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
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
from pytest_playtest.engine.install import debian, official
from pytest_playtest.engine.install.releases import Release, series_of

_SYSTEM_PACKAGES = (
    "xvfb",
    "weston",
    "fontconfig",
    "fonts-dejavu-core",
    "fonts-wqy-microhei",  # Chinese, Japanese and Korean in 5 MB.
    "libgl1",
    "libgl1-mesa-dri",
    "libxcursor1",
    "libxi6",
    "libxinerama1",
    "libxkbcommon0",
    "libxrandr2",
)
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
    receipt = read_record(folder / _RECEIPT)
    # Debian's build is tied to the place where it was unpacked.
    if receipt.get("folder") != str(folder):
        return None
    try:
        whole = all((folder / name).stat().st_size == n for name, n in receipt["sizes"].items())
    except OSError:
        return None
    program = folder / str(receipt["program"])
    return program if whole and os.access(program, os.X_OK) else None


def install_engine(
    say: Say,
    works: Callable[[Path], bool] = Path.exists,
    wanted: Release | None = None,
    *,
    retry: bool = True,
) -> Path:
    """Install a release unless another run just left one that works, and return the program.

    Debian's build serves where it is of the wanted series. Without `retry`, a failure of the last
    day is raised again, and nothing is downloaded.
    """
    release = wanted or Release()
    source = os.environ.get(_MIRROR_VARIABLE) or official.RELEASES
    last_failure = cache_folder() / "failed-installs" / short_hash(f"{release} {source}")

    def unpack(folder: Path) -> Path:
        failed = read_record(last_failure)
        if not retry and 0 <= time.time() - failed.get("time", 0) < _RETRY_SECONDS:
            raise SetupError(
                f"The last install failed, and is retried after a day: {failed['why']}"
            )
        try:
            if _may_use_debians(release) and _debian_has(release):
                return debian.unpack(folder, say)
            return official.unpack(folder, release, source, say)
        except SetupError as error:
            write_record(last_failure, {"time": time.time(), "why": str(error)})
            raise

    return _install(_engine_folder(release), unpack, works, say)


def install_any_engine(say: Say, works: Callable[[Path], bool], wanted: Release) -> Path:
    """Install a release, or Debian's Godot of any version if that cannot be downloaded."""
    try:
        return install_engine(say, works, wanted)
    except official.DownloadFailed as error:
        if not _may_use_debians(wanted):
            raise
        say(f"{error} Debian's Godot is taken instead of {wanted}.")
    folder = cache_folder() / f"{_FOLDER}-debian"
    return _install(folder, lambda to: debian.unpack(to, say), works, say)


def _install(
    folder: Path, unpack: Callable[[Path], Path], works: Callable[[Path], bool], say: Say
) -> Path:
    with explaining_disk_errors(), locked(folder, say, "installing Godot"):
        if (program := _whole_program(folder)) and works(program):
            return program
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
        _write_receipt(folder, program)
    say(f"Godot is installed: {program}")
    return program


def install_system_packages(say: Say) -> None:
    """Install what screenshots need: Xvfb, Weston, software OpenGL and fonts."""
    if sys.platform != "linux":
        say("This system needs no extra packages")
        return
    if shutil.which("apt-get") is None:
        raise SetupError(
            "System packages can only be installed with apt, which this machine lacks. Install "
            "Xvfb, Mesa's OpenGL and a CJK font with your own package manager."
        )
    if _has_system_packages():
        say("Xvfb, Weston, OpenGL and fonts are installed already")
        return
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=120"]
    by_hand = f"As root, run: apt-get update && apt-get install {' '.join(_SYSTEM_PACKAGES)}"
    if os.geteuid() != 0:
        if shutil.which("sudo") is None:
            raise SetupError(f"Installing system packages needs root or sudo. {by_hand}")
        apt.insert(0, "sudo")

    def run(*arguments: str) -> int:
        environment = debian.apt_environment()
        return subprocess.call([*apt, *arguments], stdout=subprocess.DEVNULL, env=environment)

    say("Installing Xvfb, Weston, OpenGL and fonts with apt")
    run("update")  # One unreachable third-party source fails this, and does not matter.
    if status := run("install", "-y", "--no-install-recommends", *_SYSTEM_PACKAGES):
        raise SetupError(f"apt-get ended with status {status}; its reason is above. {by_hand}")


def _has_system_packages() -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *_SYSTEM_PACKAGES]
    answer = subprocess.run(
        query, capture_output=True, text=True, env=debian.apt_environment(), check=False
    )
    return answer.returncode == 0 and set(answer.stdout.split()) == {"installed"}


def _engine_folder(release: Release) -> Path:
    kind = "-dotnet" if release.dotnet else ""
    name = _FOLDER if release == Release() else f"{_FOLDER}-{release.version}{kind}"
    return cache_folder() / name


def _debian_has(release: Release) -> bool:
    try:
        offered = debian.offered_version()
    except SetupError:  # Its suite has moved on, or its mirror is down.
        return False
    return bool(offered) and series_of(offered) == series_of(release.version)


def _may_use_debians(release: Release) -> bool:
    if release.dotnet or os.environ.get(_MIRROR_VARIABLE):
        return False
    try:
        return platform.freedesktop_os_release().get("ID") == "debian"
    except OSError:
        return False


def _write_receipt(folder: Path, program: Path) -> None:
    libraries = (*folder.rglob("*.so*"), *folder.rglob("*.dll"))
    vital = [program, *(file for file in libraries if file.is_file())]
    receipt = {
        "folder": str(folder),
        "program": str(program.relative_to(folder)),
        "sizes": {str(file.relative_to(folder)): file.stat().st_size for file in vital},
    }
    write_record(folder / _RECEIPT, receipt)
