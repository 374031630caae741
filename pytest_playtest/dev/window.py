"""The Python side of the TEST window: what it shows, starting it, and reading its request."""

import json
import os
import secrets
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from pytest_playtest.assist.access import SERVICES, access_to
from pytest_playtest.core import environment
from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.decisions import Level
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Stop
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.core.settings import MAX_BUDGET_USD, Settings
from pytest_playtest.core.text import Printer, counted, one_line
from pytest_playtest.dev.history import Progress, last_tests
from pytest_playtest.engine.cache import explaining_disk_errors, game_cache
from pytest_playtest.engine.child_process import ChildProcess
from pytest_playtest.engine.display import require_desktop
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project

MENU_SCRIPT = "ui/menu.gd"

_POLL_SECONDS = 0.05
_OUTCOMES: dict[str, str] = {
    Stop.USER_STOP: "was ended by hand",
    Stop.STORY_COMPLETED: "completed the story",
    Stop.DURATION: "ran for its duration",
    Stop.BUDGET: "used up its budget",
    Stop.BLOCKED: "got stuck",
    Stop.SCRIPT_ERROR: "met a script error",
    Stop.HANG: "hung",
    Stop.CRASH: "crashed",
    Stop.GAME_QUIT: "ended when the game quit",
}


class Request(Frozen):
    """What a person asked for with the window's Start, Continue or Record button."""

    resume: bool = False
    record: bool = False
    levels: tuple[Level, ...] = Field(min_length=1)
    budget: float = Field(ge=0, le=MAX_BUDGET_USD)
    duration: float | None = Field(gt=0)
    language: str
    pace: Literal["fast", "real"]

    @classmethod
    def read(cls, file: Path) -> "Request":
        """Read the file that the window wrote."""
        try:
            return cls.model_validate_json(file.read_bytes())
        except (OSError, ValidationError):
            raise SetupError(f"The TEST window's request {file} is damaged. Start again.") from None

    @classmethod
    def initial(cls, settings: Settings) -> "Request":
        """Return the window's initial values. The pace is real unless an option sets it."""
        given = settings.model_fields_set
        rules: tuple[Level, ...] = ("deterministic",) if settings.mode == "robot" else ()
        return cls(
            levels=(*rules, *settings.helpers),
            budget=settings.budget,
            duration=settings.duration if "duration" in given else None,
            language=settings.language,
            pace=settings.pace if "pace" in given else "real",
        )

    def applied_to(self, settings: Settings) -> Settings:
        """Return the settings for the requested test."""
        changes = self.model_dump(include={"budget", "language", "pace"}) | {
            "mode": "robot" if "deterministic" in self.levels else "jev",
            "assist": tuple(level for level in SERVICES if level in self.levels),
            "duration": self.duration or Settings.model_fields["duration"].default,
            "display": "window",
            "start_at": "",
            "blind_replay": False,
        }
        return settings.but(**changes)


def request_file(settings: Settings) -> Path:
    """Return a new path for the TEST window to write its request to."""
    folder = game_cache(settings.game) / "requests"
    with explaining_disk_errors():
        folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{secrets.token_hex(8)}.json"


def show_menu(settings: Settings, contents: dict[str, Any], say: Printer) -> Request | None:
    """Run the game with the TEST button. Return the person's request, or None if they quit."""
    project = Project.open(settings.game)
    project.check_main_loop()
    engine = find_engine(settings.godot, install=settings.install, say=say, project=project)
    file = request_file(settings)
    config = {"entry": MENU_SCRIPT, "offer": contents, "request": file.as_posix()}
    env = without_secrets(os.environ | settings.env) | {"PLAYTEST_HOOKS": json.dumps(config)}
    require_desktop("`playtest dev`", "Without one, use pytest or `playtest explore`.")
    with ExitStack() as stack:
        copy = stack.enter_context(playable_copy(project, engine, overrides={}, say=say))
        command = [str(engine.path), "--no-header", "--path", str(copy.folder)]
        command += ["-s", str(hooks_folder() / "boot.gd")]
        stack.callback(file.unlink, missing_ok=True)
        game = ChildProcess(command, env, output=sys.stderr.fileno(), cwd=copy.folder)
        stack.enter_context(game)
        while (status := game.wait(_POLL_SECONDS)) is None:
            if file.exists():
                return Request.read(file)
    if status < 0:
        raise PlaythroughFailed(f"The game crashed or was killed, by signal {-status}.")
    return None


def window_contents(settings: Settings, chosen: Request, notice: str = "") -> dict[str, Any]:
    """Return what the window shows, including why a model is unavailable, but never an API key."""
    unavailable = {}
    for level, service in SERVICES.items():
        try:
            access_to(level, settings)
        except SetupError as error:
            unset = not environment.read(service.key_variable, settings.root)
            no_key = f"No key: set {service.key_variable} in the environment or in .env."
            unavailable[level] = no_key if unset else str(error)
    return chosen.model_dump(mode="json") | {
        "game": one_line(Project.open(settings.game).name),
        "unavailable": unavailable,
        "max_budget": MAX_BUDGET_USD,
        "last": _last_test(settings),
        "notice": notice,
    }


def _last_test(settings: Settings) -> dict[str, Any]:
    last, saved = last_tests(settings)
    if last is None:
        title, detail = "No test yet", "After one, Continue goes on from where it stopped."
        return {"title": title, "detail": detail, "percent": -1, "can_continue": False}
    detail = f"The last test {_OUTCOMES.get(last.stop, 'could not run')}"
    if last.percent != 100 and (saved is None or saved.progress != last):
        detail += ", and left no save"
    if saved and saved.progress != last:
        detail += f". Continue goes on from {_place(saved.progress)}"
    figures = [] if last.percent is None else [f"{last.percent}%"]
    figures += [f"Chapter {last.chapter}" if last.chapter.isdigit() else last.chapter]
    figures += [last.stage, counted(last.actions, "action")]
    return {
        "title": one_line("  \u00b7  ".join(filter(None, figures))),
        "detail": one_line(f"{detail}."),
        "percent": -1 if last.percent is None else last.percent,
        "can_continue": saved is not None,
    }


def _place(progress: Progress) -> str:
    return f'"{progress.stage}"' if progress.percent is None else f"{progress.percent}%"
