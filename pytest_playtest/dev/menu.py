"""Runs the game for a person to play, on their own profile, with TEST over its menus."""

import json
import os
import secrets
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.core.settings import Settings
from pytest_playtest.dev.offer import Request
from pytest_playtest.engine.cache import Say, explaining_disk_errors, game_cache
from pytest_playtest.engine.child_process import ChildProcess
from pytest_playtest.engine.display import require_desktop
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project

MENU_SCRIPT = "ui/menu.gd"

_LOOK_SECONDS = 0.05


def request_file(settings: Settings) -> Path:
    """A new place for the TEST window's answer."""
    folder = game_cache(settings.game) / "requests"
    with explaining_disk_errors():
        folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{secrets.token_hex(8)}.json"


def show_menu(settings: Settings, offer: dict[str, Any], say: Say) -> Request | None:
    """Returns when the person starts a test, or with None when they close the game."""
    project = Project.open(settings.game)
    project.check_main_loop()
    engine = find_engine(settings.godot, install=settings.install, say=say, project=project)
    file = request_file(settings)
    config = {"entry": MENU_SCRIPT, "offer": offer, "request": file.as_posix()}
    environment = without_secrets(os.environ | settings.env)
    environment["PLAYTEST_HOOKS"] = json.dumps(config)
    require_desktop("`playtest dev`", "Without one, use pytest or `playtest explore`.")
    with ExitStack() as stack:
        copy = stack.enter_context(playable_copy(project, engine, overrides={}, say=say))
        command = [str(engine.path), "--no-header", "--path", str(copy.folder)]
        command += ["-s", str(hooks_folder() / "boot.gd")]
        stack.callback(file.unlink, missing_ok=True)
        game = ChildProcess(command, environment, output=sys.stderr.fileno(), cwd=copy.folder)
        stack.enter_context(game)
        while (status := game.wait(_LOOK_SECONDS)) is None:
            if file.exists():
                return Request.read(file)
    if status < 0:
        raise PlaythroughFailed(f"The game crashed or was killed, by signal {-status}.")
    return None
