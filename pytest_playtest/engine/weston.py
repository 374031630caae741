"""A virtual screen with no pointer. Unlike on X11, a frame that is not drawn costs nothing here."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.child_process import ChildProcess

# With any of these, the engine asks the display where the pointer is, or waits for the display.
BEYOND_IT = (
    *("mouse_entered", "_mouse_enter", "input_event", "_input_event", "is_hovered"),
    *("_get_drag_data", "set_drag_forwarding", "window_set_vsync_mode"),
)

_SOCKET = "screen"
_START_SECONDS = 10
_LOOK_SECONDS = 0.01


@contextmanager
def weston_screen(width: int, height: int) -> Iterator[dict[str, str | None] | None]:
    """Yields the environment that leads to it, or None if it cannot be had."""
    program = shutil.which("weston")
    if program is None:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="playtest-w-") as name:
        folder = Path(name)
        command = [program, "--backend=headless-backend.so", "--use-pixman", "--no-config"]
        command += [
            f"--socket={_SOCKET}",
            "--idle-time=0",
            f"--width={width}",
            f"--height={height}",
        ]
        private = {"XDG_RUNTIME_DIR": name}
        with (folder / "log").open("wb") as output:
            server = ChildProcess(command, without_secrets(os.environ) | private, output=output)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not (is_up := (folder / _SOCKET).exists()) and time.monotonic() < deadline:
                if server.wait(_LOOK_SECONDS) is not None:
                    break
            screen = {"WAYLAND_DISPLAY": _SOCKET, "DISPLAY": None, "LIBGL_ALWAYS_SOFTWARE": "1"}
            yield {**private, **screen} if is_up else None
        finally:
            server.stop()
