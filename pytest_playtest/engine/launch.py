"""Starts a private copy of the game with the hooks in it, and clears everything away after."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_playtest.core import lexicon
from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine import weston
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.display import NO_POINTER, Display, open_display
from pytest_playtest.engine.install.finder import Engine, find_engine
from pytest_playtest.engine.main_loop import check_main_loop
from pytest_playtest.engine.process import GameProcess
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.private_copy import PlayableCopy, playable_copy
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.stand_ins import prepare_stand_ins
from pytest_playtest.engine.threads import limit_workers, on_one_processor
from pytest_playtest.engine.wire import Wire

OUTPUT_FILE = "godot.log"

# Work on other threads lands on a different frame in each run, and bars physics queries.
_ONE_THREAD = dict.fromkeys(
    (
        "physics/2d/run_on_separate_thread",
        "physics/3d/run_on_separate_thread",
        "navigation/world/map_use_async_iterations",
        "navigation/world/region_use_async_iterations",
        "navigation/avoidance/thread_model/avoidance_use_multiple_threads",
    ),
    "false",
) | {"rendering/driver/threads/thread_model": "1"}
# Godot sleeps between frames in low-processor mode, and copies all output into the profile.
_FULL_SPEED = {
    "application/run/low_processor_mode": "false",
    "application/run/frame_delay_msec": "0",
    "debug/file_logging/enable_file_logging": "false",
    "debug/file_logging/enable_file_logging.pc": "false",
    "display/window/vsync/vsync_mode": "0",
}


@dataclass(frozen=True)
class Live:
    """A game that has been started. Its hooks have yet to be accepted on `wire`."""

    process: GameProcess
    wire: Wire
    project: Project
    engine: Engine
    display: Display
    fingerprint: str
    copy: PlayableCopy
    began: float
    """By `time.monotonic`."""


@contextmanager
def launch(
    settings: Settings,
    profile: Profile,
    folder: Path,
    *,
    say: Say,
    hooks: Mapping[str, Any] | None = None,
) -> Iterator[Live]:
    """Run the game, with its output and pictures in `folder` and `hooks` added to their config."""
    __tracebackhide__ = True
    project = Project.open(settings.game)
    if settings.adapter is not None:
        _check_adapter(settings.adapter)
    check_main_loop(project)
    engine = find_engine(settings.godot, install=settings.install, say=say, project=project)
    with ExitStack() as stack:
        overrides = _ONE_THREAD | _FULL_SPEED
        copy = stack.enter_context(playable_copy(project, engine, overrides=overrides, say=say))
        limit_workers(copy, project)
        captures = copy.mentions("MOUSE_MODE_CAPTURED")
        polls = copy.has_unread_code or copy.mentions(*weston.BEYOND_IT)
        display = stack.enter_context(
            open_display(settings.display, needs_pointer=captures, reads_pointer=polls)
        )
        if display.lacks_pointer:
            say(f"{project.name} {NO_POINTER}")
        isolation = stack.enter_context(profile.shared_caches(project))
        wire = stack.enter_context(closing(Wire()))
        config = {
            "entry": "runtime/driver.gd",
            "lexicon": lexicon.for_the_hooks(),
            "port": wire.port,
            "token": wire.token,
            "profile": profile.path.as_posix(),
            "folder": folder.as_posix(),
            "adapter": settings.adapter.as_posix() if settings.adapter else "",
            "uses_documents": copy.mentions("SYSTEM_DIR_DOCUMENTS"),
            "seed": settings.seed,
            "pace": settings.pace,
            "draws": display.draws,
            "watched": settings.display == "window",
            "panel": settings.display == "window",
            "stand_ins": settings.stand_ins,
            **(prepare_stand_ins(copy) if settings.stand_ins else {}),
            **(hooks or {}),
        }
        wanted = without_secrets(os.environ) | settings.env | isolation | display.environment
        environment = {name: value for name, value in wanted.items() if value is not None}
        environment["PLAYTEST_HOOKS"] = json.dumps(config)
        command = [str(engine.path), *display.arguments, "--fixed-fps", str(FPS), "--no-header"]
        command += ["--path", str(copy.folder), "-s", str(hooks_folder() / "boot.gd")]
        began = time.monotonic()
        process = GameProcess(command, environment, folder / OUTPUT_FILE, copy.folder)
        stack.callback(process.stop)
        if settings.pace == "fast":
            stack.enter_context(on_one_processor(process.pid))
        yield Live(process, wire, project, engine, display, copy.fingerprint, copy, began)


def _check_adapter(file: Path) -> None:
    if not file.is_file():
        raise SetupError(f"There is no adapter {file}. Name a .gd file with --playtest-adapter.")
    try:
        file.read_bytes().decode()
    except UnicodeDecodeError:
        raise SetupError(f"Godot cannot read {file}. Save it as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from None
