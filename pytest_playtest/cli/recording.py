"""What `playtest record` and the TEST window's Record have in common."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pytest_playtest.cli import shared
from pytest_playtest.cli.destination import Destination, destination
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.shell import command_line
from pytest_playtest.engine.display import DisplayError, open_display
from pytest_playtest.report import read_run
from pytest_playtest.workflows.recording.recorder import Written, record
from pytest_playtest.workflows.recording.watching import watch_a_person, watch_a_run

_NEEDED = ("env", "allow_errors", "network")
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
    *,
    force: bool = False,
) -> Written:
    """Raises PlaythroughFailed if the test does not pass."""
    to = destination(settings, name, into, "story", force=force)
    try:
        with open_display("window"):
            shared.say("Play the game. F7 marks a milestone, and F8 ends the recording.")
    except DisplayError:
        raise SetupError(
            "Recording needs a desktop, but neither DISPLAY nor WAYLAND_DISPLAY is set. Without "
            "one, take the input of an earlier run with --from RUN."
        ) from None
    has_begun = False

    def begin() -> None:
        nonlocal has_begun
        has_begun = True
        on_launch()

    try:
        with shared.playing(settings.model_copy(update=_BY_A_PERSON), "playtest record") as run:
            shared.say(f"If anything goes wrong, nothing is lost: {_again(run.folder)}")
            watch_a_person(run, begin)
    except PlaythroughFailed as failure:
        if not has_begun:
            raise
        shared.say(f"{failure}\nWhat was played until then is kept.")
    return _keep(
        run.folder,
        settings,
        to,
        _given(settings, typed),
        settings.adapter is not None,
        to_the_end=True,
    )


def record_a_run(
    source: Path,
    game: Path | None,
    typed: Mapping[str, Any],
    name: str | None,
    into: Path | None,
    *,
    force: bool,
) -> Written:
    """The same, from the input in a run's folder."""
    run = read_run(source)
    source = (source.parent if source.is_file() else source).resolve()
    settings = shared.settings_like(source, run, game, typed)
    to = destination(settings, name, into, "story", force=force)
    had_an_adapter = bool(run.started.settings.get("adapter"))
    options = _given(settings, dict.fromkeys(_NEEDED, True))
    by_a_person = run.started.name == "playtest record"
    return _keep(
        source, settings, to, options, had_an_adapter, to_the_end=by_a_person or not had_an_adapter
    )


def _again(run: Path) -> str:
    return command_line(["playtest", "record", "--from", str(run)])


def _given(settings: Settings, typed: Mapping[str, Any]) -> dict[str, Any]:
    """The options without which the game would not play as it did."""
    logged = settings.for_the_log()
    return {it: logged[it] for it in _NEEDED if typed.get(it) and logged[it]}


def _keep(
    run: Path,
    settings: Settings,
    to: Destination,
    options: dict[str, Any],
    keeps_stages: bool,
    *,
    to_the_end: bool,
) -> Written:
    say, options = cache(shared.say), to.options | options
    try:
        play = watch_a_run(run, settings, say, keeps_stages=keeps_stages, to_the_end=to_the_end)
        recorded = record(play, settings, to.name, to.folder, say, options, force=to.force)
    except SetupError as error:
        raise SetupError(f"{error}\nThe play is not lost: {_again(run)}") from None
    except KeyboardInterrupt:
        shared.say(f"The play is not lost: {_again(run)}")
        raise
    if recorded.trouble:
        raise PlaythroughFailed(f"The test does not pass.\n{recorded.trouble}")
    return recorded
