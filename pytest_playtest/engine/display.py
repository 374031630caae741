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
from pytest_playtest.engine.weston import start_weston

_WIDTH, _HEIGHT = 2560, 1440
_START_SECONDS = 30
_MOST_PAINTERS = 8
_DRAW_ON_DEMAND = "--disable-render-loop"
# A virtual screen is drawn in software, where OpenGL is the quickest and is always there.
_OPENGL = ("--rendering-driver", "opengl3")
_CURE = "Correct that, or use --playtest-display headless."


class DisplayError(SetupError):
    """The display that was asked for cannot be had."""


@dataclass(frozen=True)
class Display:
    """What to add to Godot's arguments and environment; a variable that is None must be unset."""

    kind: Literal["headless", "virtual", "window"]
    arguments: list[str]
    environment: dict[str, str | None]
    why_no_pictures: str | None = None

    @property
    def draws(self) -> bool:
        """Whether there is a screen."""
        return self.kind != "headless"


@contextmanager
def open_display(wanted: str, *, needs_pointer: bool = True) -> Iterator[Display]:
    """A display for one game, closed on leaving.

    Without `needs_pointer`, pictures are taken on a faster virtual screen that has none.
    """
    with ExitStack() as stack:
        yield _choose(wanted, needs_pointer, stack)


def require_desktop(what: str, cure: str) -> None:
    """Raise a DisplayError unless `what`, such as "A window", can open a window here."""
    on_x11_or_wayland = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not (on_x11_or_wayland or sys.platform in ("win32", "darwin")):
        raise DisplayError(
            f"{what} needs a desktop, but neither DISPLAY nor WAYLAND_DISPLAY is set. {cure}"
        )


def has_a_virtual_screen() -> bool:
    """Whether pictures can be taken with no window."""
    return sys.platform not in ("win32", "darwin") and shutil.which("Xvfb") is not None


def _choose(wanted: str, needs_pointer: bool, stack: ExitStack) -> Display:
    if wanted == "window":
        require_desktop("A window", "Use --playtest-display auto.")
        return Display("window", [_DRAW_ON_DEMAND], {})
    if wanted == "headless":
        return _headless("The display is set to headless.")
    if not needs_pointer and (screen := start_weston(_WIDTH, _HEIGHT, stack)):
        return _drawn_on(screen, "wayland")
    try:
        return _drawn_on(_start_xvfb(stack), "x11")
    except DisplayError as error:
        if wanted == "virtual":
            raise
        # Never a window unasked: it takes the focus, and what the person does changes the run.
        return _headless(str(error))


def _drawn_on(screen: dict[str, str | None], driver: str) -> Display:
    # Mesa would count only the one processor that the engine is kept on.
    painters = os.environ.get("LP_NUM_THREADS") or str(min(os.cpu_count() or 1, _MOST_PAINTERS))
    environment = screen | {"LP_NUM_THREADS": painters}
    drivers = ["--display-driver", driver, "--audio-driver", "Dummy", *_OPENGL]
    return Display("virtual", [*drivers, _DRAW_ON_DEMAND], environment)


def _headless(why_no_pictures: str) -> Display:
    # With a desktop in reach, even a headless Godot opens dialogs on it.
    unset: dict[str, str | None] = {"DISPLAY": None, "WAYLAND_DISPLAY": None}
    return Display("headless", ["--headless"], unset, why_no_pictures)


def _start_xvfb(stack: ExitStack) -> dict[str, str | None]:
    """Run an Xvfb until `stack` closes. Only a holder of the environment returned may connect."""
    if sys.platform in ("win32", "darwin"):
        raise DisplayError(
            "This system has no virtual display. For pictures, use --playtest-display window."
        )
    xvfb = shutil.which("Xvfb")
    if xvfb is None:
        raise DisplayError("Xvfb is not installed. Run `playtest install --with-deps` to get it.")
    try:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="playtest-x-"))
        authority, log = Path(folder, "authority"), Path(folder, "log")
        authority.write_bytes(_new_authority())
        # Xvfb picks a display number itself, and writes it to this pipe when it is ready.
        reading, writing = os.pipe()
        command = [xvfb, "-displayfd", str(writing), "-auth", str(authority)]
        # Without -noreset the server restarts each time Godot closes one of its trial connections.
        command += ["-screen", "0", f"{_WIDTH}x{_HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
        answers = stack.enter_context(os.fdopen(reading, "rb"))
        with os.fdopen(writing, "wb"), log.open("wb") as output:
            environment = without_secrets(os.environ)
            server = ChildProcess(command, environment, output=output, pass_fds=[writing])
    except OSError as error:
        raise DisplayError(f"Xvfb could not be started: {error}. {_CURE}") from None
    stack.callback(server.stop)
    ready, _, _ = select.select([answers], [], [], _START_SECONDS)
    number = answers.readline().strip() if ready else b""
    if not number.isdigit():
        server.stop()
        said = " ".join(log.read_text(errors="replace").split())[-300:] or "nothing"
        raise DisplayError(f"Xvfb did not start, and said: {said}. {_CURE}")
    return {"DISPLAY": f":{int(number)}", "XAUTHORITY": str(authority), "WAYLAND_DISPLAY": None}


def _new_authority() -> bytes:
    """An Xauthority file with one random cookie, valid for any host and display number."""
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    return b"\xff\xff" + b"".join(struct.pack(">H", len(field)) + field for field in fields)
