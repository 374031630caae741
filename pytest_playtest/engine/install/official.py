"""Downloads Godot's official release and checks it against its published checksum."""

import hashlib
import platform
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.cache import Say

VERSION = "4.6.3"
RELEASES = "https://github.com/godotengine/godot/releases/download"

_CHECKSUMS = "SHA512-SUMS.txt"
_SILENCE_SECONDS = 30
_CURE = "Try again, or download Godot yourself and point GODOT at it."


def release_files(system: str, machine: str) -> tuple[str, str]:
    """The name of the archive for a kind of computer, and of the program inside it."""
    stem = f"Godot_v{VERSION}-stable"
    if system == "darwin":
        return f"{stem}_macos.universal.zip", "Godot.app/Contents/MacOS/Godot"
    build = {
        ("linux", "x86_64"): "linux.x86_64",
        ("linux", "aarch64"): "linux.arm64",
        ("win32", "amd64"): "win64.exe",
        ("win32", "arm64"): "windows_arm64.exe",
    }.get((system, machine.lower()))
    if build is None:
        raise SetupError(
            f"Godot cannot be installed automatically for {system} on {machine}. "
            "Install it yourself and point GODOT at it."
        )
    return f"{stem}_{build}.zip", f"{stem}_{build}"


def unpack(folder: Path, releases: str, say: Say) -> Path:
    """Put the release in an empty folder and return the program."""
    archive_name, program_name = release_files(sys.platform, platform.machine())
    release = f"{releases.rstrip('/')}/{VERSION}-stable"
    say(f"Downloading Godot {VERSION} into {folder} (once)")
    published = _published_checksum(release, archive_name)

    archive = folder / archive_name
    digest = hashlib.sha512()
    with archive.open("wb") as file:
        for chunk in _download(release, archive_name):
            file.write(chunk)
            digest.update(chunk)
    if digest.hexdigest() != published:
        raise SetupError(f"{archive_name} does not match its published checksum. {_CURE}")

    try:
        with zipfile.ZipFile(archive) as contents:
            contents.getinfo(program_name)
            contents.extractall(folder)
    except (zipfile.BadZipFile, KeyError):
        raise SetupError(f"{archive_name} does not hold {program_name}. {_CURE}") from None
    archive.unlink()
    program = folder / program_name
    program.chmod(0o755)
    return program


def _published_checksum(release: str, name: str) -> str:
    listing = b"".join(_download(release, _CHECKSUMS)).decode(errors="replace")
    for line in listing.splitlines():
        checksum, _, listed = line.partition(" ")
        if listed.strip(" *") == name:
            return checksum.lower()
    raise SetupError(f"The release's {_CHECKSUMS} has no checksum for {name}. {_CURE}")


def _download(release: str, name: str) -> Iterator[bytes]:
    import httpx

    try:
        with httpx.stream(
            "GET", f"{release}/{name}", follow_redirects=True, timeout=_SILENCE_SECONDS
        ) as response:
            if response.is_success:
                yield from response.iter_bytes()
                return
            reason = f"{response.url.host} answered {response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        reason = str(error) or type(error).__name__
    raise SetupError(f"Could not download {name}: {reason}. {_CURE}")
