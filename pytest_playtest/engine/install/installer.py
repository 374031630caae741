"""Puts engines in the user's cache: each once, under a lock, and again if it was damaged."""

import os
import platform
import shutil
import subprocess
import sys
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
_FOLDER = "engine"
# Written last, so a folder without it is an interrupted install.
_RECEIPT = "receipt"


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
    say: Say, works: Callable[[Path], bool] = Path.exists, wanted: Release | None = None
) -> Path:
    """Install an engine unless another run just left one that works, and return the program.

    Debian's build serves where it is of the wanted series, or the official one is out of reach.
    """
    release = wanted or Release()
    mirror = os.environ.get("PLAYTEST_GODOT_RELEASES")
    has_debians = not mirror and not release.dotnet and _is_debian()

    def unpack(folder: Path) -> Path:
        if has_debians and _debian_has(release):
            return debian.unpack(folder, say)
        return official.unpack(folder, release, mirror or official.RELEASES, say)

    try:
        return _install(_engine_folder(release), unpack, works, say)
    except official.DownloadFailed as error:
        if not has_debians:
            raise
        say(f"{error} Debian's Godot is taken instead of {release}.")
    return _install(_engine_folder(Release()), lambda to: debian.unpack(to, say), works, say)


def _install(
    folder: Path, unpack: Callable[[Path], Path], works: Callable[[Path], bool], say: Say
) -> Path:
    with explaining_disk_errors(), locked(folder, say, "installing Godot"):
        if (program := _whole_program(folder)) and works(program):
            return program
        remove(folder)
        folder.mkdir()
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


def _is_debian() -> bool:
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
