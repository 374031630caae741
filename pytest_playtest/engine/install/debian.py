"""Installs from apt: the system's packages for screenshots, and Debian's build of Godot 4.

Debian 12 has only Godot 3, and installing a later suite's package would replace the C library. So
apt downloads it with a state of its own, checking Debian's signature as always, and the program is
pointed at the libraries unpacked beside it in a private folder. That needs no root.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.cache import remove
from pytest_playtest.engine.install.releases import RETRY, Release, Series
from pytest_playtest.engine.process import GameProcess

_SUITE = "forky"
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
# Godot loads these libraries only when it draws, so its package does not depend on them.
_FOR_DRAWING = (
    *("libgl1", "libgl1-mesa-dri"),
    *("libxcursor1", "libxi6", "libxinerama1", "libxkbcommon0", "libxrandr2"),
)
_PACKAGES = ("godot", "libegl1", "libfontconfig1", "libglx-mesa0", *_FOR_DRAWING)
# fonts-wqy-microhei covers Chinese, Japanese and Korean in only 5 MB.
_FONTS = ("fontconfig", "fonts-dejavu-core", "fonts-wqy-microhei")
_SYSTEM_PACKAGES = ("xvfb", "weston", *_FONTS, *_FOR_DRAWING)
_STEP_SECONDS = 1800


def install_system_packages(say: Printer) -> None:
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

    def run(*words: str) -> int:
        return subprocess.call([*apt, *words], stdout=subprocess.DEVNULL, env=_apt_environment())

    say("Installing Xvfb, Weston, OpenGL and fonts with apt")
    run("update")  # Its status is ignored, as any unreachable third-party source fails it.
    if status := run("install", "-y", "--no-install-recommends", *_SYSTEM_PACKAGES):
        raise SetupError(f"apt-get ended with status {status}; its reason is above. {by_hand}")


def _has_system_packages() -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *_SYSTEM_PACKAGES]
    answer = subprocess.run(
        query, capture_output=True, text=True, env=_apt_environment(), check=False
    )
    return answer.returncode == 0 and set(answer.stdout.split()) == {"installed"}


def offered_series() -> Series | None:
    """Return the series of Debian's Godot today, or None if the suite or mirror is gone."""
    with suppress(SetupError), tempfile.TemporaryDirectory(prefix="playtest-apt-") as folder:
        work = Path(folder)
        listed = _run(work, "apt-cache", *private_apt(work, _SUITE), "show", "godot")
        if found := re.search(r"^Version: (?:\d+:)?(\d+\.\d+)", listed, re.MULTILINE):
            return Release(found[1]).series
    return None


def unpack(folder: Path, say: Printer) -> Path:
    """Put the engine and its libraries in an empty folder and return the program."""
    # pip puts patchelf beside Python, which is on PATH only if the virtualenv was activated.
    beside_python = shutil.which("patchelf", path=sysconfig.get_path("scripts"))
    if not (patchelf := beside_python or shutil.which("patchelf")):
        raise SetupError("Installing Godot on Debian needs patchelf. Run: pip install patchelf")
    work, root = folder / "apt", folder / "root"
    work.mkdir()
    say(f"Downloading Debian's Godot into {folder} (once; about 150 MB)")
    apt = ["apt-get", "-qq", *private_apt(work, _SUITE)]
    _run(work, *apt, "install", "--yes", "--download-only", "--no-install-recommends", *_PACKAGES)
    packages = sorted((work / "archives").glob("*.deb"))
    say(f"Unpacking {len(packages)} packages")
    for package in packages:
        _run(work, "dpkg-deb", "--extract", package, root)

    program = root / "usr" / "bin" / "godot"
    libraries = next(root.glob("usr/lib/*/libc.so.6")).parent
    loader = next(libraries.glob("ld*.so.*"))
    # The search path is relative because it could not contain a folder with a colon in its name.
    near = f"$ORIGIN/../lib/{libraries.name}"
    search = ("--force-rpath", "--set-rpath", f"{near}:{near}/pulseaudio")
    _run(work, patchelf, "--set-interpreter", loader, *search, program)
    # A library's own search path would hide the program's from the libraries that it needs.
    for pattern in ("libpulse*.so*", "libLLVM*.so*"):
        for library in libraries.rglob(pattern):
            if not library.is_symlink():
                _run(work, patchelf, "--remove-rpath", library)

    _run(work, program, "--headless", "--version")
    remove(work)
    return program


def choose_mirror(addresses: str, codename: str) -> str:
    """Return Debian's own mirror among the sources that `apt-get update --print-uris` lists."""
    suites: dict[str, set[str]] = {}
    for mirror, suite in re.findall(r"^'(\S+)/dists/([^/\s]+)/InRelease'", addresses, re.MULTILINE):
        suites.setdefault(mirror, set()).add(suite)
    debian_suites = {codename, "oldstable", "stable", "testing", "unstable", "sid"}
    candidates = [mirror for mirror in suites if suites[mirror] & debian_suites]
    if not candidates:
        raise SetupError(
            "This machine's apt sources name no Debian mirror to get Godot from. "
            "Add one, or download Godot yourself and point GODOT at it."
        )

    # Other vendors name their suites after Debian's too, but have no "-updates" beside them.
    def looks_official(mirror: str) -> tuple[bool, bool]:
        has_updates = any(f"{suite}-updates" in suites[mirror] for suite in debian_suites)
        return has_updates, re.search(r"//[^/]+/debian$", mirror) is not None

    return max(candidates, key=looks_official)


def _apt_environment() -> dict[str, str]:
    """Return the environment without secrets, except proxy addresses, whose password apt needs."""
    proxies = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
    return without_secrets(os.environ) | proxies


def private_apt(work: Path, suite: str) -> list[str]:
    """Fetch a suite's lists into an empty folder, and return the options that make apt use them."""
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "")
    mirror = choose_mirror(_run(work, "apt-get", "update", "--print-uris"), codename)
    for name in ("lists/partial", "archives/partial", "empty"):
        (work / name).mkdir(parents=True)
    (work / "status").touch()
    (work / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirror} {suite} main\n")
    # The machine's apt configuration is kept for its proxy. Its hooks would act on the system.
    hooks = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success")
    (work / "apt.conf").write_text("".join(f"#clear APT::Update::{hook};\n" for hook in hooks))
    options = {
        "Dir::Etc::SourceList": work / "sources.list",
        "Dir::Etc::SourceParts": work / "empty",
        "Dir::Etc::Preferences": work / "status",
        "Dir::Etc::PreferencesParts": work / "empty",
        "Dir::State::Lists": work / "lists",
        "Dir::State::status": work / "status",
        "Dir::State::extended_states": work / "extended_states",
        "Dir::Cache": work,
        "Dir::Cache::Archives": work / "archives",
        "Dir::Log": work,
        "Debug::NoLocking": "true",
        "APT::Default-Release": "",
        "APT::Sandbox::User": "root",  # As root, apt's own user could not reach the cache.
        "APT::Update::Error-Mode": "any",
        "Acquire::Languages": "none",
        "Acquire::Retries": "3",
    }
    apt = ["-c", str(work / "apt.conf")]
    apt += [f"-o{name}={value}" for name, value in options.items()]
    _run(work, "apt-get", "-qq", *apt, "update")
    return apt


def _run(work: Path, *command: str | Path) -> str:
    log = work / "step.log"
    with GameProcess([str(part) for part in command], _apt_environment(), log, work) as process:
        status = process.wait(_STEP_SECONDS)
    if status != 0:
        ending = "did not finish" if status is None else f"ended with status {status}"
        raise SetupError(
            f"Could not install Debian's Godot: {Path(command[0]).name} {ending}.\n"
            f"{process.tail(8)}\n{RETRY}"
        )
    return log.read_text(errors="replace")
