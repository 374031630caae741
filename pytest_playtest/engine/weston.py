"""A virtual screen with no pointer. Unlike on X11, a frame that is not drawn costs nothing here."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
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


def start_weston(width: int, height: int, stack: ExitStack) -> dict[str, str | None] | None:
    """The environment that leads to it until `stack` closes, or None if it cannot be had."""
    program = shutil.which("weston")
    if program is None:
        return None
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="playtest-w-"))
    command = [program, "--backend=headless-backend.so", "--use-pixman", "--no-config"]
    command += [f"--socket={_SOCKET}", "--idle-time=0", f"--width={width}", f"--height={height}"]
    private = {"XDG_RUNTIME_DIR": folder}
    server = ChildProcess(command, without_secrets(os.environ) | private, output=subprocess.DEVNULL)
    stack.callback(server.stop)
    deadline = time.monotonic() + _START_SECONDS
    while not Path(folder, _SOCKET).exists():
        if server.wait(_LOOK_SECONDS) is not None or time.monotonic() > deadline:
            return None
    return {**private, "WAYLAND_DISPLAY": _SOCKET, "DISPLAY": None, "LIBGL_ALWAYS_SOFTWARE": "1"}
