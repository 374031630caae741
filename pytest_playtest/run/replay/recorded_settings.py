"""Recovers a run's settings from its log, and finds its game and adapter on this machine."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import ValidationError

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.project.project import Project, find_project
from pytest_playtest.report import RunRecord

# A run folder may come from anywhere, so only these settings are taken from it. It must not choose
# the engine or the libraries that the engine loads, nor open the network.
_KEPT = ("stand_ins", "hang_seconds", "export", "fps")
_LOADER_VARIABLES = ("LD_", "DYLD_")


def settings_of(folder: Path, record: RunRecord, chosen: Mapping[str, Any]) -> Settings:
    """Return the settings for replaying a run, overridden by the `chosen` options.

    The adapter is None if the run's adapter cannot be found.
    """
    recorded = record.started.settings
    game = chosen.get("game") or _find_game(folder, record)
    env = recorded.get("env")
    variables = env.items() if isinstance(env, dict) else ()
    fields = {name: recorded[name] for name in _KEPT if name in recorded} | {
        "root": game,
        "game": game,
        "output": folder.parent,
        "adapter": _find_adapter(folder, recorded, game),
        "seed": record.started.seed,
        # The log of an older run does not have these settings.
        **{name: recorded.get(name, True) for name in ("old_dice", "real_clock")},
        **chosen,
        "env": {k: v for k, v in variables if not k.startswith(_LOADER_VARIABLES)}
        | chosen.get("env", {}),
    }
    try:
        return Settings.model_validate(fields)
    except ValidationError:
        raise SetupError(
            f"The settings in the opening line of {folder}'s log are damaged. Fetch the run "
            "folder again, or play again."
        ) from None


def _find_game(folder: Path, record: RunRecord) -> Path:
    recorded = record.started.settings
    name = record.launched.game if record.launched else None
    candidates = list(_candidates(folder, recorded, "game"))
    for start in (Path.cwd(), folder.parent.parent):
        with suppress(SetupError):
            candidates.append(find_project(start))
    for candidate in candidates:
        with suppress(SetupError, OSError):
            project = Project.open(candidate)
            if name in (None, project.name):
                return project.folder
    raise SetupError(
        f"Cannot find {name or 'the game'}, which was in {recorded.get('game')} when the run was "
        "played. Name its folder with --game."
    )


def _find_adapter(folder: Path, recorded: Mapping[str, Any], game: Path) -> Path | None:
    if not recorded.get("adapter"):
        return None
    # An adapter that was inside the game's folder, or beside it, has probably moved with it.
    old_game, old_adapter = _path(recorded.get("game")), _path(recorded["adapter"])
    pairs = zip((old_game, *old_game.parents), (game, *game.parents), strict=False)
    moved = [new / old_adapter.relative_to(old) for old, new in pairs if old in old_adapter.parents]
    return next(filter(Path.is_file, [*moved[:1], *_candidates(folder, recorded, "adapter")]), None)


def _candidates(folder: Path, recorded: Mapping[str, Any], name: str) -> Iterator[Path]:
    """Yield a recorded path, and then where it would be if the project's root had moved."""
    path, root = _path(recorded.get(name)), _path(recorded.get("root"))
    yield Path(path)
    if path.is_relative_to(root):
        for above in (Path.cwd(), *Path.cwd().parents, *folder.parents):
            yield above / path.relative_to(root)


def _path(written: object) -> PurePosixPath:
    return PurePosixPath(str(written).replace("\\", "/").replace("\0", ""))
