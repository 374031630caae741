"""The commands in which a person plays or watches the game in a window: `record` and `dev`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_playtest.cli import parameters
from pytest_playtest.cli.terminal import playing, say
from pytest_playtest.core.errors import PlaythroughFailed, SetupError

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings
    from pytest_playtest.dev.window import Request

_ADDON_FORMAT = 1


@click.command()
@parameters.game_argument
@parameters.destination_options("story")
@click.option(
    *("--from", "source"),
    type=parameters.path_type,
    metavar="RUN",
    help="make the test from the input of an earlier run, instead of playing now",
)
@click.option(
    "--resume",
    metavar="MILESTONE",
    help="play the walkthrough to this milestone, or to 'start' or 'end', and record from there",
)
@parameters.with_options(
    *("adapter", *parameters.ENGINE, "output", "seed", "hang_seconds"),
    *("allow_errors", "stand_ins", "env", "network"),
)
def record(game: Path | None, source: Path | None, **typed: Any) -> None:
    """Play GAME yourself once, and get a test that repeats your play.

    Your steps are saved as a walkthrough, a text file that you can edit. While you play, F2 undoes
    steps, F3 and F4 add checks, F7 marks a milestone, and F8 ends the recording. The new test is
    then run, and the exit status is 0 if it passes.
    """
    from pytest_playtest.cli.recording import record_from_run, record_in_window
    from pytest_playtest.core.observation import FPS

    if source:
        record_from_run(source, game, typed)
    else:
        # Input is timed in sixtieths of a second, so it is exact only at 60 frames a second.
        record_in_window(parameters.settings_for(game, typed | {"fps": FPS}), typed)


@click.command()
@parameters.game_argument
@parameters.with_options(*parameters.PLAYING, "duration", *parameters.MODELS)
# Only the editor addon passes these two. It shows the first TEST window in its own process.
@click.option("--describe", is_flag=True, hidden=True)
@click.option("--request", type=parameters.path_type, envvar="PLAYTEST_DEV_REQUEST", hidden=True)
def dev(game: Path | None, describe: bool, request: Path | None, **typed: Any) -> None:
    """Start GAME with a TEST button, to watch the bot play it.

    During a test, F6 minimises the panel, F7 takes the controls or hands them back, and F8 ends the
    test. The options below set the initial values in the TEST window.
    """
    from pytest_playtest.dev.window import Request, show_menu, window_contents

    if describe:
        click.echo(json.dumps(_addon_config(game, typed)))
        return
    settings = parameters.settings_for(game, typed)
    chosen, notice = Request.initial(settings), ""
    if request:
        chosen = Request.read(request)
        notice = _run_request(settings, chosen, lambda: request.unlink(missing_ok=True))
        request.unlink(missing_ok=True)
    while asked := show_menu(settings, window_contents(settings, chosen, notice), say):
        chosen, notice = asked, _run_request(settings, asked, lambda: None)


def _run_request(settings: "Settings", asked: "Request", on_launch: Callable[[], None]) -> str:
    """Play or record a test. Return a notice for the TEST window, as there may be no terminal."""
    from pytest_playtest.core.failure import Category, Stop
    from pytest_playtest.dev.watched_test import play_test

    if asked.record:
        return _record(settings, on_launch)
    try:
        with playing(asked.applied_to(settings), "playtest dev") as run:
            play_test(run, resume=asked.resume, on_launch=on_launch)
    except SetupError as error:
        say(f"Error: {error}", err=True)
        return str(error)
    except PlaythroughFailed as failure:
        ended = run.record.ended
        if ended and ended.diagnosis and ended.stop not in (Stop.USER_STOP, Stop.DURATION):
            say(str(failure))
            lines = dict(ended.diagnosis.lines)
            cure = lines.get("cure") if ended.diagnosis.category is Category.SETUP else None
            words = f"{ended.diagnosis.kind.capitalize()}: {lines.get('cause', '')}"
            return " ".join(f"{words}; {cure or f'see {run.folder.name}'}".split())
    return ""


def _record(settings: "Settings", on_launch: Callable[[], None]) -> str:
    from pytest_playtest.cli.recording import record_in_window

    try:
        recorded = record_in_window(settings, {}, on_launch=on_launch)
    except (SetupError, PlaythroughFailed) as error:
        say(str(error), err=True)
        return " ".join(str(error).split())
    return f"Recorded {recorded.walkthrough.name}, and its test passes. Run {recorded.test.name}."


def _addon_config(game: Path | None, typed: dict[str, Any]) -> dict[str, Any]:
    from pytest_playtest.core.assets import hooks_folder
    from pytest_playtest.dev.window import MENU_SCRIPT, Request, request_file, window_contents

    try:
        settings = parameters.settings_for(game, typed)
        return {
            "format": _ADDON_FORMAT,
            "script": (hooks_folder() / MENU_SCRIPT).as_posix(),
            "offer": window_contents(settings, Request.initial(settings)),
            "request": request_file(settings).as_posix(),
        }
    except SetupError as error:
        return {"format": _ADDON_FORMAT, "error": str(error)}
