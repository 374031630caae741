"""What `playtest record` and the TEST window's Record have in common."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pytest_playtest.cli import shared
from pytest_playtest.cli.destination import Destination, destination
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.shell import command_line
from pytest_playtest.engine.display import require_desktop
from pytest_playtest.workflows.recording.recorder import Written, record
from pytest_playtest.workflows.recording.watching import watch_a_person, watch_a_run

# Without these options, the game would not play as it did, so the test gets them.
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
    settings: Settings, typed: Mapping[str, Any], on_launch: Callable[[], None] = lambda: None
) -> Written:
    """Raises PlaythroughFailed if the test does not pass."""
    to = destination(settings, typed, "story")
    require_desktop("Recording", "Without one, take the input of an earlier run with --from RUN.")
    shared.say("Play the game. F7 marks a milestone, and F8 ends the recording.")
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
    needed = [name for name in _NEEDED if typed.get(name)]
    return _keep(run.folder, settings, to, needed, settings.adapter is not None, to_the_end=True)


def record_a_run(source: Path, game: Path | None, typed: Mapping[str, Any]) -> Written:
    """The same, from the input in a run's folder."""
    folder, run = shared.open_run(source)
    settings = shared.settings_like(folder, run, game, typed)
    to = destination(settings, typed, "story")
    had_an_adapter = bool(run.started.settings.get("adapter"))
    to_the_end = run.started.name == "playtest record" or not had_an_adapter
    return _keep(folder, settings, to, _NEEDED, had_an_adapter, to_the_end=to_the_end)


def _again(run: Path) -> str:
    return command_line(["playtest", "record", "--from", str(run)])


def _keep(
    run: Path,
    settings: Settings,
    to: Destination,
    needed: Sequence[str],
    keeps_stages: bool,
    *,
    to_the_end: bool,
) -> Written:
    say, logged = cache(shared.say), settings.for_the_log()
    options = to.options | {name: logged[name] for name in needed if logged[name]}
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
