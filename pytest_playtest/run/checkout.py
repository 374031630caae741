"""Puts a failure down to the checkout, where that lacks what the game needs."""

from dataclasses import replace

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.engine.launch import Live
from pytest_playtest.engine.project.checkout_faults import lfs_pointers, unloaded_extensions

_MOST_NAMED = 3
_OUTPUT_LINES = 2000
_FILMS = (".ogv",)


def with_the_checkout_in_mind(failure: Failure, live: Live) -> Failure:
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
