"""Adds to a failure the causes outside the game: the checkout, the machine and the frame rate."""

import re
from dataclasses import replace

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.observation import FPS
from pytest_playtest.engine.install.finder import version_difference
from pytest_playtest.engine.launch import NO_POINTER, LaunchedGame
from pytest_playtest.engine.project.checkout_faults import lfs_pointers, unloaded_extensions
from pytest_playtest.engine.project.project import Project

_MOST_NAMED = 3
_OUTPUT_LINES = 2000
_VIDEOS = (".ogv",)
# This is the only message that the headless renderer prints when a game asks it for an image.
_NO_PICTURE = 'Parameter "t" is null'
_RENDERING_DEVICE_CALL = re.compile(
    r"'(?:(?:shader|texture|sampler|buffer|\w+_buffer|uniform_set|compute|render_pipeline|draw_list"
    r"|framebuffer|vertex)_\w+|limit_get|get_device_\w+)'"
)
_RENDERING_DEVICES = ("create_local_rendering_device", "get_rendering_device")


def add_checkout_faults(failure: Failure, launched: LaunchedGame) -> Failure:
    """Returns a set-up error if missing files explain the failure, and else adds a hint."""
    if failure.stop not in (Stop.BLOCKED, Stop.SCRIPT_ERROR):
        return failure
    if extensions := unloaded_extensions(launched.process.tail(_OUTPUT_LINES)):
        missing = f"the extension {', '.join(extensions[:_MOST_NAMED])} did not load"
        cure = "add its library for this system to the checkout"
        explains = failure.kind == "parse error"
    elif pointers := lfs_pointers(launched.copy.folder):
        pointers.sort(key=lambda name: not name.endswith(_VIDEOS))
        missing = f"these are only Git LFS pointers: {', '.join(pointers[:_MOST_NAMED])}"
        cure = "run `git lfs pull`, in submodules too"
        is_a_video = failure.kind == "endless wait" and pointers[0].endswith(_VIDEOS)
        explains = is_a_video or any(name in text for name in pointers for _, text in failure.lines)
    else:
        return failure
    if not explains:
        return failure.adding(("file", f"{missing}; {cure}"))
    then = [("then", text) for label, text in failure.lines if label == "cause"]
    lines = (("cause", missing), *then, ("cure", cure))
    kind = "incomplete checkout"
    return replace(failure, stop=Stop.SETUP_ERROR, category=Category.SETUP, kind=kind, lines=lines)


def add_machine_faults(failure: Failure, launched: LaunchedGame) -> Failure:
    """Adds the display's limits, refused network requests and any mismatch of Godot versions."""
    if fault := _display_fault(failure, launched):
        lines = (("cause", fault[0]), ("error", dict(failure.lines)["cause"]), ("cure", fault[1]))
        failure = Failure.of(Stop.SETUP_ERROR, Category.SETUP, "display", *lines, subject=fault[0])
    if launched.lacks_pointer and failure.stop in (Stop.BLOCKED, Stop.DURATION):
        failure = failure.with_doubt(f"the game {NO_POINTER}")
    if refused := [note.text for note in launched.notes if note.topic == "network"]:
        cure = "If the story needs that, pass --playtest-network."
        failure = failure.adding(("network", "\n".join([*refused[-_MOST_NAMED:], cure])))
    if difference := version_difference(launched.project, launched.engine):
        failure = failure.adding(("godot", f"the game was {difference}"))
    return failure


def add_frame_rate(failure: Failure, fps: int, project: Project) -> Failure:
    """Mentions an unusual frame rate. The game is not blamed for a rate above its own max_fps."""
    if fps == FPS or failure.category in (Category.SETUP, Category.INTERRUPTED):
        return failure
    hint = f"{fps} frames a second; if it passes with --playtest-fps {FPS}, the rate is the cause"
    failure = failure.adding(("rate", hint))
    limit = project.setting("application/run/max_fps") or ""
    if limit.isdecimal() and 0 < int(limit) < fps:
        return failure.with_doubt(f"the game's max_fps keeps players to {limit} frames a second")
    return failure


def _display_fault(failure: Failure, launched: LaunchedGame) -> tuple[str, str] | None:
    """Returns the cause and the cure, if a script failed on a null that is due to the display."""
    error = dict(failure.lines).get("cause", "")
    if failure.stop is not Stop.SCRIPT_ERROR or not re.search(r"\b(null|Nil)\b", error):
        return None
    if _RENDERING_DEVICE_CALL.search(error) and launched.copy.mentions(*_RENDERING_DEVICES):
        return (
            "the game needs a RenderingDevice, which only the Forward+ and Mobile renderers have",
            "use --playtest-display window, on a machine with a Vulkan, Direct3D or Metal driver",
        )
    last_warning = next((it.text for it in launched.notes[::-1] if it.topic == "warning"), "")
    if _NO_PICTURE in last_warning and not launched.display.draws:
        return (
            "the game reads its own screen, and headless there is none",
            "turn stand-ins on, or use --playtest-display virtual or window",
        )
    return None
