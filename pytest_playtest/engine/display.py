"""Chooses where a game draws, and starts a private virtual screen for it."""

import os
import secrets
import select
import shutil
import struct
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.child_process import ChildProcess
from pytest_playtest.engine.weston import weston_screen

_CHOICES = ("auto", "headless", "virtual", "window")
_WIDTH, _HEIGHT = 2560, 1440
_START_SECONDS = 30
_MOST_PAINTERS = 8
_DRAW_ON_DEMAND = "--disable-render-loop"
# A virtual screen is drawn in software, where OpenGL is the quickest and is always there.
_OPENGL = ("--rendering-driver", "opengl3")
_SILENT_X11 = ("--display-driver", "x11", "--audio-driver", "Dummy")
_SILENT_WAYLAND = ("--display-driver", "wayland", "--audio-driver", "Dummy")


class DisplayError(SetupError):
    """The display that was asked for cannot be had."""


@dataclass(frozen=True)
class Display:
    """What to add to Godot's arguments and environment; a variable that is None must be unset."""

    kind: Literal["headless", "virtual", "window"]
    draws: bool
    arguments: list[str]
    environment: dict[str, str | None]
    why_no_pictures: str | None = None


@contextmanager
def open_display(wanted: str, *, needs_pointer: bool = True) -> Iterator[Display]:
    """A display for one game, closed on leaving.

    Without `needs_pointer`, pictures are taken on a faster virtual screen that has none.
    """
    if wanted not in _CHOICES:
        raise DisplayError(f"There is no display {wanted!r}. Choose from: {', '.join(_CHOICES)}.")
    with ExitStack() as stack:
        yield _choose(wanted, needs_pointer, stack)


def headless(why_no_pictures: str) -> Display:
    """No screen at all."""
    # With a desktop in reach, even a headless Godot opens dialogs on it.
    unset: dict[str, str | None] = {"DISPLAY": None, "WAYLAND_DISPLAY": None}
    return Display("headless", False, ["--headless"], unset, why_no_pictures)


def has_a_virtual_screen() -> bool:
    """Whether pictures can be taken with no window."""
    return sys.platform not in ("win32", "darwin") and shutil.which("Xvfb") is not None


def _choose(wanted: str, needs_pointer: bool, stack: ExitStack) -> Display:
    if wanted == "window":
        return _window()
    if wanted == "headless":
        return headless("The display is set to headless.")
    if not needs_pointer and (screen := stack.enter_context(weston_screen(_WIDTH, _HEIGHT))):
        return _drawn_on(screen, _SILENT_WAYLAND)
    try:
        return _drawn_on(stack.enter_context(_virtual_screen()), _SILENT_X11)
    except DisplayError as error:
        if wanted == "virtual":
            raise
        # Never a window unasked: it takes the focus, and what the person does changes the run.
        return headless(str(error))


def _drawn_on(screen: dict[str, str | None], driver: tuple[str, ...]) -> Display:
    # Mesa would count only the one processor that the engine is kept on.
    painters = os.environ.get("LP_NUM_THREADS") or str(min(os.cpu_count() or 1, _MOST_PAINTERS))
    environment = screen | {"LP_NUM_THREADS": painters}
    return Display("virtual", True, [*driver, *_OPENGL, _DRAW_ON_DEMAND], environment)


def _window() -> Display:
    if not _has_desktop():
        raise DisplayError(
            "A window needs a desktop, but neither DISPLAY nor WAYLAND_DISPLAY is set. "
            "Use --playtest-display auto."
        )
    return Display("window", True, [_DRAW_ON_DEMAND], {})


def _has_desktop() -> bool:
    on_x11_or_wayland = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return on_x11_or_wayland or sys.platform in ("win32", "darwin")


@contextmanager
def _virtual_screen() -> Iterator[dict[str, str | None]]:
    """Run an Xvfb that only the holder of the environment yielded may connect to."""
    if sys.platform in ("win32", "darwin"):
        raise DisplayError(
            "This system has no virtual display. For pictures, use --playtest-display window."
        )
    xvfb = shutil.which("Xvfb")
    if xvfb is None:
        raise DisplayError("Xvfb is not installed. Run `playtest install --with-deps` to get it.")
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="playtest-x-")))
            authority = folder / "authority"
            authority.write_bytes(_new_authority())
            number = _start_xvfb(xvfb, authority, folder / "log", stack)
        except OSError as error:
            raise DisplayError(
                f"Xvfb could not be started: {error}. Correct that, or use "
                "--playtest-display headless."
            ) from None
        yield {"DISPLAY": f":{number}", "XAUTHORITY": str(authority), "WAYLAND_DISPLAY": None}


def _start_xvfb(xvfb: str, authority: Path, log: Path, stack: ExitStack) -> int:
    """Return the display number, which Xvfb picks itself and reports when it is ready."""
    reading, writing = os.pipe()
    command = [xvfb, "-displayfd", str(writing), "-auth", str(authority)]
    # Without -noreset the server restarts each time Godot closes one of its trial connections.
    command += ["-screen", "0", f"{_WIDTH}x{_HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    with os.fdopen(reading, "rb") as answers:
        with os.fdopen(writing, "wb"), log.open("wb") as output:
            server = ChildProcess(
                command, without_secrets(os.environ), output=output, pass_fds=[writing]
            )
        stack.callback(server.stop)
        ready, _, _ = select.select([answers], [], [], _START_SECONDS)
        answer = answers.readline().strip() if ready else b""
    if not answer.isdigit():
        server.stop()
        said = " ".join(log.read_text(errors="replace").split())[-300:] or "nothing"
        raise DisplayError(
            f"Xvfb did not start, and said: {said}. Correct that, or use "
            "--playtest-display headless."
        )
    return int(answer)


def _new_authority() -> bytes:
    """An Xauthority file with one random cookie, valid for any host and display number."""
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    return b"\xff\xff" + b"".join(struct.pack(">H", len(field)) + field for field in fields)
