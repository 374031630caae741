"""Puts an engine in the user's cache: once, under a lock, and again if it was damaged."""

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

_SYSTEM_PACKAGES = (
    "xvfb",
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
# Written last, so a folder without it is an interrupted install.
_RECEIPT = "receipt"


def installed_engine() -> Path | None:
    """The program in the cache, if it is there and whole."""
    folder = _engine_folder()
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


def install_engine(say: Say, works: Callable[[Path], bool] = Path.exists) -> Path:
    """Install the engine unless another run just left one that works, and return the program."""
    folder = _engine_folder()
    with explaining_disk_errors(), locked(folder, say, "installing Godot"):
        if (program := installed_engine()) and works(program):
            return program
        remove(folder)
        folder.mkdir()
        try:
            program = _unpack(folder, say)
        except BaseException:
            remove(folder)
            raise
        _write_receipt(folder, program)
    say(f"Godot is installed: {program}")
    return program


def install_system_packages(say: Say) -> None:
    """Install what screenshots need: Xvfb, software OpenGL and fonts."""
    if sys.platform != "linux":
        say("This system needs no extra packages")
        return
    if shutil.which("apt-get") is None:
        raise SetupError(
            "System packages can only be installed with apt, which this machine lacks. Install "
            "Xvfb, Mesa's OpenGL and a CJK font with your own package manager."
        )
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=120"]
    by_hand = f"As root, run: apt-get update && apt-get install {' '.join(_SYSTEM_PACKAGES)}"
    if os.geteuid() != 0:
        if shutil.which("sudo") is None:
            raise SetupError(f"Installing system packages needs root or sudo. {by_hand}")
        apt.insert(0, "sudo")

    def run(*arguments: str) -> int:
        environment = debian.apt_environment()
        return subprocess.call([*apt, *arguments], stdout=subprocess.DEVNULL, env=environment)

    say("Installing Xvfb, OpenGL and fonts with apt")
    run("update")  # One unreachable third-party source fails this, and does not matter.
    if status := run("install", "-y", "--no-install-recommends", *_SYSTEM_PACKAGES):
        raise SetupError(f"apt-get ended with status {status}; its reason is above. {by_hand}")


def _engine_folder() -> Path:
    return cache_folder() / "engine"


def _unpack(folder: Path, say: Say) -> Path:
    releases = os.environ.get("PLAYTEST_GODOT_RELEASES")
    if not releases and _is_debian():
        return debian.unpack(folder, say)
    return official.unpack(folder, releases or official.RELEASES, say)


def _is_debian() -> bool:
    try:
        return platform.freedesktop_os_release().get("ID") == "debian"
    except OSError:
        return False


def _write_receipt(folder: Path, program: Path) -> None:
    vital = [program, *(file for file in folder.rglob("*.so*") if file.is_file())]
    receipt = {
        "folder": str(folder),
        "program": str(program.relative_to(folder)),
        "sizes": {str(file.relative_to(folder)): file.stat().st_size for file in vital},
    }
    write_record(folder / _RECEIPT, receipt)
