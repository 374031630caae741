"""What `playtest record` and the TEST window's Record have in common."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pytest_playtest.cli import shared
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.shell import command_line
from pytest_playtest.engine.display import DisplayError, open_display
from pytest_playtest.report import read_run
from pytest_playtest.run.options import PLAYTHROUGHS
from pytest_playtest.walkthroughs.keeping import files_for, free_name
from pytest_playtest.workflows.recording.recorder import Recorded, record
from pytest_playtest.workflows.recording.watching import Watched, watch_a_person, watch_a_run

_BY_A_PERSON = {
    "display": "window",
    "pace": "real",
    "mode": "robot",
    "assist": (),
    "strict": False,
    "start_at": "",
    "blind_replay": False,
    "walkthrough": None,
    "keep": False,
}


def record_a_person(
    settings: Settings,
    typed: Mapping[str, Any],
    name: str | None = None,
    into: Path | None = None,
    on_launch: Callable[[], None] = lambda: None,
) -> Recorded:
    """Raises PlaythroughFailed if the walkthrough does not hold."""
    name, folder = place_for(settings, name, into)
    try:
        with open_display("window"):
            shared.say("Play the game. F7 marks a milestone, and F8 ends the recording.")
    except DisplayError:
        raise SetupError(
            "Recording needs a desktop, but neither DISPLAY nor WAYLAND_DISPLAY is set. Without "
            "one, take the input of an earlier run with --from RUN."
        ) from None
    watched = None
    try:
        with shared.playing(settings.model_copy(update=_BY_A_PERSON), "playtest record") as run:
            again = command_line(["playtest", "record", "--from", str(run.folder)])
            shared.say(f"If anything goes wrong, nothing is lost: {again}")
            watched = watch_a_person(run, on_launch)
    except PlaythroughFailed as failure:
        if watched is None or not watched.beats:
            raise
        shared.say(f"{failure}\nWhat was played until then is kept.")
    return _keep(watched, settings, name, folder, _given(settings, typed))


def record_a_run(
    source: Path, game: Path | None, typed: Mapping[str, Any], name: str | None, into: Path | None
) -> Recorded:
    """The same, from the input in a run's folder."""
    run = read_run(source)
    source = (source.parent if source.is_file() else source).resolve()
    settings = shared.settings_like(source, run, game, typed)
    name, folder = place_for(settings, name, into)
    had_an_adapter = bool(run.started.settings.get("adapter"))
    watched = watch_a_run(source, settings, cache(shared.say), keeps_stages=had_an_adapter)
    return _keep(watched, settings, name, folder, _given(settings, {"env": 1, "allow_errors": 1}))


def place_for(
    settings: Settings, name: str | None, into: Path | None, usual: str = "story"
) -> tuple[str, Path]:
    """A walkthrough's name and folder, checked before anything is played."""
    here = Path.cwd()
    root = settings.root if here.is_relative_to(settings.root) else here
    folder = (here / into if into else root / PLAYTHROUGHS).resolve()
    if not next(filter(Path.exists, (folder, *folder.parents))).is_dir():
        raise SetupError(f"--into cannot be {folder}: a file is in the way. It takes a folder.")
    name = free_name(usual, folder) if name is None else name
    files_for(name, folder)
    return name, folder


def _given(settings: Settings, typed: Mapping[str, Any]) -> dict[str, Any]:
    """The options without which the game would not play as it did."""
    logged = settings.for_the_log()
    return {it: logged[it] for it in ("env", "allow_errors") if typed.get(it) and logged[it]}


def _keep(
    watched: Watched, settings: Settings, name: str, folder: Path, options: dict[str, Any]
) -> Recorded:
    recorded = record(watched, settings, name, folder, cache(shared.say), options)
    if recorded.trouble:
        raise PlaythroughFailed(f"It does not hold.\n{recorded.trouble}")
    return recorded
