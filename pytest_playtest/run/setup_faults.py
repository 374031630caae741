"""Adds to a failure what the checkout, or the machine's set-up, may have had to do with it."""

import re
from dataclasses import replace

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.engine.install.finder import version_difference
from pytest_playtest.engine.launch import NO_POINTER, Live
from pytest_playtest.engine.project.checkout_faults import lfs_pointers, unloaded_extensions

_MOST_NAMED = 3
_OUTPUT_LINES = 2000
_FILMS = (".ogv",)
# All that the headless renderer says when it is asked for a picture.
_NO_PICTURE = 'Parameter "t" is null'
_RENDERING_DEVICE_CALL = re.compile(
    r"'(?:(?:shader|texture|sampler|buffer|\w+_buffer|uniform_set|compute|render_pipeline|draw_list"
    r"|framebuffer|vertex)_\w+|limit_get|get_device_\w+)'"
)
_RENDERING_DEVICES = ("create_local_rendering_device", "get_rendering_device")


def add_checkout_faults(failure: Failure, live: Live) -> Failure:
    """A set-up error if what is missing explains the failure, and else the failure with a hint."""
    if failure.stop not in (Stop.BLOCKED, Stop.SCRIPT_ERROR):
        return failure
    if extensions := unloaded_extensions(live.process.tail(_OUTPUT_LINES)):
        lacks = f"the extension {', '.join(extensions[:_MOST_NAMED])} did not load"
        cure = "add its library for this system to the checkout"
        explains = failure.kind == "parse error"
    elif pointers := lfs_pointers(live.copy.folder):
        pointers.sort(key=lambda name: not name.endswith(_FILMS))
        lacks = f"these are only Git LFS pointers: {', '.join(pointers[:_MOST_NAMED])}"
        cure = "run `git lfs pull`, in submodules too"
        is_a_film = failure.kind == "endless wait" and pointers[0].endswith(_FILMS)
        explains = is_a_film or any(name in text for name in pointers for _, text in failure.lines)
    else:
        return failure
    if not explains:
        return failure.adding(("file", f"{lacks}; {cure}"))
    then = [("then", text) for label, text in failure.lines if label == "cause"]
    lines = (("cause", lacks), *then, ("cure", cure))
    kind = "incomplete checkout"
    return replace(failure, stop=Stop.SETUP_ERROR, category=Category.SETUP, kind=kind, lines=lines)


def add_machine_faults(failure: Failure, live: Live) -> Failure:
    """Blames no game for what its display cannot do, and names refused requests and the engine."""
    if lack := _lack_of_the_display(failure, live):
        lines = (("cause", lack[0]), ("error", dict(failure.lines)["cause"]), ("cure", lack[1]))
        failure = Failure.of(Stop.SETUP_ERROR, Category.SETUP, "display", *lines, subject=lack[0])
    if live.lacks_pointer and failure.stop in (Stop.BLOCKED, Stop.DURATION):
        failure = failure.doubted(f"the game {NO_POINTER}")
    if refused := [note.text for note in live.notes if note.topic == "network"]:
        cure = "If the story needs that, pass --playtest-network."
        failure = failure.adding(("network", "\n".join([*refused[-_MOST_NAMED:], cure])))
    if difference := version_difference(live.project, live.engine):
        failure = failure.adding(("godot", f"the game was {difference}"))
    return failure


def _lack_of_the_display(failure: Failure, live: Live) -> tuple[str, str] | None:
    """The cause and the cure, if a script failed on a null that a player would not have got."""
    error = dict(failure.lines).get("cause", "")
    if failure.stop is not Stop.SCRIPT_ERROR or not re.search(r"\b(null|Nil)\b", error):
        return None
    if _RENDERING_DEVICE_CALL.search(error) and live.copy.mentions(*_RENDERING_DEVICES):
        return (
            "the game needs a RenderingDevice, which only the Forward+ and Mobile renderers have",
            "use --playtest-display window, on a machine with a Vulkan, Direct3D or Metal driver",
        )
    last_warning = next((it.text for it in live.notes[::-1] if it.topic == "warning"), "")
    if _NO_PICTURE in last_warning and not live.display.draws:
        return (
            "the game reads its own screen, and headless there is none",
            "turn stand-ins on, or use --playtest-display virtual or window",
        )
    return None
