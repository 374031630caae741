"""`playtest dev`."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.core.errors import PlaythroughFailed, SetupError

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings
    from pytest_playtest.dev.offer import Request

_ADDON_FORMAT = 1


@click.command()
@shared.game_argument
@shared.with_options(*shared.PLAYING, "duration", *shared.ASKING)
# These two are for the editor's addon, whose own process shows the first TEST window.
@click.option("--describe", is_flag=True, hidden=True)
@click.option("--request", type=shared.path_argument, envvar="PLAYTEST_DEV_REQUEST", hidden=True)
def dev(game: Path | None, describe: bool, request: Path | None, **typed: Any) -> None:
    """Start GAME with a TEST button over its menus.

    During a test, F6 minimises the panel, F7 takes and hands back the controls, and F8 ends it.
    The options are what the TEST window starts out with.
    """
    from pytest_playtest.dev.menu import show_menu
    from pytest_playtest.dev.offer import Request, make_offer

    if describe:
        click.echo(json.dumps(_for_the_addon(game, typed)))
        return
    settings = shared.settings_for(game, typed)
    chosen, notice = Request.usual(settings), ""
    if request:
        chosen = Request.read(request)
        notice = _test(settings, chosen, lambda: request.unlink(missing_ok=True))
        request.unlink(missing_ok=True)
    while asked := show_menu(settings, make_offer(settings, chosen, notice), shared.say):
        chosen, notice = asked, _test(settings, asked, lambda: None)


def _test(settings: Settings, asked: Request, on_launch: Callable[[], None]) -> str:
    """Returns what the TEST window must tell the person, who may have no terminal."""
    from pytest_playtest.core.failure import Category, Stop
    from pytest_playtest.dev.watched_test import play_test

    if asked.record:
        return _record(settings, on_launch)
    try:
        with shared.playing(asked.applied_to(settings), "playtest dev") as run:
            play_test(run, resume=asked.resume, on_launch=on_launch)
    except SetupError as error:
        shared.say(f"Error: {error}", err=True)
        return str(error)
    except PlaythroughFailed as failure:
        ended = run.record.ended
        if ended and ended.diagnosis and ended.stop not in (Stop.USER_STOP, Stop.DURATION):
            shared.say(str(failure))
            lines = dict(ended.diagnosis.lines)
            cure = lines.get("cure") if ended.diagnosis.category is Category.SETUP else None
            words = f"{ended.diagnosis.kind.capitalize()}: {lines.get('cause', '')}"
            return " ".join(f"{words}; {cure or f'see {run.folder.name}'}".split())
    return ""


def _record(settings: Settings, on_launch: Callable[[], None]) -> str:
    from pytest_playtest.cli.recording import record_a_person

    try:
        recorded = record_a_person(settings, {}, on_launch=on_launch)
    except (SetupError, PlaythroughFailed) as error:
        shared.say(str(error), err=True)
        return " ".join(str(error).split())
    return f"Recorded {recorded.walkthrough.name}, and it holds. Run {recorded.test.name}."


def _for_the_addon(game: Path | None, typed: dict[str, Any]) -> dict[str, Any]:
    from pytest_playtest.core.assets import hooks_folder
    from pytest_playtest.dev.menu import MENU_SCRIPT, request_file
    from pytest_playtest.dev.offer import Request, make_offer

    try:
        settings = shared.settings_for(game, typed)
        return {
            "format": _ADDON_FORMAT,
            "script": (hooks_folder() / MENU_SCRIPT).as_posix(),
            "offer": make_offer(settings, Request.usual(settings)),
            "request": request_file(settings).as_posix(),
        }
    except SetupError as error:
        return {"format": _ADDON_FORMAT, "error": str(error)}
