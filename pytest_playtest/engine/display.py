"""Chooses where a game draws, and starts a private virtual screen for it."""

import os
import re
import secrets
import shutil
import struct
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pytest_playtest.core.errors import SetupError, explained
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.child_process import ChildProcess

T = TypeVar("T")

# A game that uses one of these needs a real pointer or waits for vsync, so Weston cannot serve it.
# Nor can it serve one with threads, whose hang on closing would look like the engine's own.
NEEDS_X11 = (
    *("mouse_entered", "_mouse_enter", "input_event", "_input_event", "is_hovered"),
    *("_get_drag_data", "set_drag_forwarding", "window_set_vsync_mode"),
    *("Thread", "WorkerThreadPool"),
)

_WIDTH, _HEIGHT = 2560, 1440
_START_SECONDS = 30
_POLL_SECONDS = 0.005
_MOST_DRAWING_THREADS = 8
_DRAW_ON_DEMAND = "--disable-render-loop"
# A virtual screen is drawn in software, where OpenGL is the quickest and is always there.
_OPENGL = ("--rendering-driver", "opengl3")
_CURE = "Correct that, or use --playtest-display headless."


@dataclass(frozen=True)
class Display:
    """A display, as Godot's arguments and variables. A variable that is None must be unset."""

    kind: Literal["headless", "virtual", "window"]
    arguments: list[str]
    environment: dict[str, str | None]
    why_no_pictures: str | None = None

    @property
    def draws(self) -> bool:
        """Whether there is a screen."""
        return self.kind != "headless"

    @property
    def is_weston(self) -> bool:
        """Whether it is the virtual screen on which Godot uses its Wayland driver."""
        return "wayland" in self.arguments


@contextmanager
def open_display(wanted: str, *, needs_pointer: bool = True) -> Iterator[Display]:
    """Open a display for one game, and close it when the block ends.

    Without `needs_pointer`, pictures are taken on a faster virtual screen that has none.
    """
    with ExitStack() as stack:
        yield _choose(wanted, needs_pointer, stack)


def require_desktop(what: str, cure: str) -> None:
    """Raise a SetupError unless `what`, such as "A window", can open a window here."""
    on_x11_or_wayland = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not (on_x11_or_wayland or sys.platform in ("win32", "darwin")):
        raise SetupError(
            f"{what} needs a desktop, but neither DISPLAY nor WAYLAND_DISPLAY is set. {cure}"
        )


def has_a_virtual_screen() -> bool:
    """Return whether pictures can be taken without a window."""
    return sys.platform not in ("win32", "darwin") and shutil.which("Xvfb") is not None


def _choose(wanted: str, needs_pointer: bool, stack: ExitStack) -> Display:
    if wanted == "window":
        require_desktop("A window", "Use --playtest-display auto.")
        return Display("window", [_DRAW_ON_DEMAND], {})
    if wanted == "headless":
        return _headless("The display is set to headless.")
    try:
        return _virtual(needs_pointer, stack)
    except SetupError as error:
        if wanted == "virtual":
            raise
        # A window is no fallback: it takes the focus, and the user's input would change the run.
        return _headless(str(error))


def _virtual(needs_pointer: bool, stack: ExitStack) -> Display:
    """Start Weston if no pointer is needed, or else Xvfb. The server runs until `stack` closes."""
    if sys.platform in ("win32", "darwin"):
        raise SetupError(
            "This system has no virtual display. For pictures, use --playtest-display window."
        )
    with explained("The virtual screen could not be started", _CURE):
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="playtest-")))
        if not needs_pointer:
            with suppress(SetupError, OSError):
                return _virtual_display(_start_weston(folder, stack), "wayland")
        return _virtual_display(_start_xvfb(folder, stack), "x11")


def _virtual_display(screen: dict[str, str | None], driver: str) -> Display:
    # Left alone, Mesa would count only the one processor that the engine is pinned to.
    threads = min(os.cpu_count() or 1, _MOST_DRAWING_THREADS)
    environment = screen | {"LP_NUM_THREADS": os.environ.get("LP_NUM_THREADS") or str(threads)}
    # Without this, Godot starts OpenGL in four more processes to look for a better graphics card.
    environment["DRI_PRIME"] = "0"
    drivers = ["--display-driver", driver, "--audio-driver", "Dummy", *_OPENGL]
    return Display("virtual", [*drivers, _DRAW_ON_DEMAND], environment)


def _headless(why_no_pictures: str) -> Display:
    # With a desktop in reach, even a headless Godot opens dialogs on it.
    unset: dict[str, str | None] = {"DISPLAY": None, "WAYLAND_DISPLAY": None}
    return Display("headless", ["--headless"], unset, why_no_pictures)


def _start_weston(folder: Path, stack: ExitStack) -> dict[str, str | None]:
    """Start Weston, and return its variables. It has no pointer, but undrawn frames are free."""
    command = ["weston", "--backend=headless-backend.so", "--use-pixman", "--no-config"]
    command += ["--socket=screen", "--idle-time=0", f"--width={_WIDTH}", f"--height={_HEIGHT}"]
    _start(command, folder, stack, is_ready=lambda _output: (folder / "screen").exists())
    socket = {"XDG_RUNTIME_DIR": str(folder), "WAYLAND_DISPLAY": "screen"}
    return {**socket, "DISPLAY": None, "LIBGL_ALWAYS_SOFTWARE": "1"}


def _start_xvfb(folder: Path, stack: ExitStack) -> dict[str, str | None]:
    """Start Xvfb, and return its variables, without which no program can connect to it."""
    authority = folder / "authority"
    authority.write_bytes(_new_authority())
    # Xvfb picks a display number itself, and prints it when it is ready.
    command = ["Xvfb", "-displayfd", "1", "-auth", str(authority)]
    # Without -noreset the server restarts each time Godot closes one of its trial connections.
    command += ["-screen", "0", f"{_WIDTH}x{_HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    number = _start(command, folder, stack, is_ready=re.compile(r"(?m)^(\d+)\n").findall)[0]
    return {"DISPLAY": f":{number}", "XAUTHORITY": str(authority), "WAYLAND_DISPLAY": None}


def _start(command: list[str], folder: Path, stack: ExitStack, is_ready: Callable[[str], T]) -> T:
    """Start a server, and return the first truthy result of `is_ready` on its output."""
    name, log = command[0], folder / f"{command[0]}.log"
    if shutil.which(name) is None:
        raise SetupError(f"{name} is not installed. Run `playtest install --with-deps` to get it.")
    environment = without_secrets(os.environ) | {"XDG_RUNTIME_DIR": str(folder)}
    with log.open("wb") as output:
        server = stack.enter_context(ChildProcess(command, environment, output=output))
    deadline = time.monotonic() + _START_SECONDS
    while not (answer := is_ready(log.read_text(errors="replace"))):
        if server.ends_within(_POLL_SECONDS) or time.monotonic() > deadline:
            server.stop()
            printed = " ".join(log.read_text(errors="replace").split())[-300:] or "nothing"
            raise SetupError(f"{name} did not start, and said: {printed}. {_CURE}")
    return answer


def _new_authority() -> bytes:
    """Return an Xauthority file with one random cookie, valid for any host and display."""
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    return b"\xff\xff" + b"".join(struct.pack(">H", len(field)) + field for field in fields)
