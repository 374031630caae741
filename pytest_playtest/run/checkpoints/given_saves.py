"""The option `saves`: copies a player's files into a run, and checks that the game loads them."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from pytest_playtest.core.errors import SetupError, explained
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.lexicon import says
from pytest_playtest.engine.session import Session

NOTES_FILE = "playtest-saves.json"

_NOT_THE_PLAYERS = {NOTES_FILE, ".gdignore", ".gitkeep", ".gitignore", ".gitattributes", ".git"}
# Every copy gets this date, since Git keeps no dates and a game may load its newest file.
_DATE = 1_600_000_000
_KIND = "save does not load"
_CURE = ("cure", "fix the loading; or, if old saves need not load, make these again")
_NO_STORY_FAULTS = (Category.SCRIPT, Category.ENGINE, Category.SETUP, Category.INTERRUPTED)


class SaveNotes(Frozen):
    """What `playtest saves` saw when it loaded the saves. A hand-made folder has no notes."""

    format: Literal[1] = 1
    leads_to: str = ""
    """The stage in which the loaded game was."""
    passed: tuple[str, ...] = ()
    """The stages that had been played before it, and that loading does not show again."""


def copy_in(saves: Path, user_dir: Path) -> SaveNotes:
    """Put writable copies of a player's files in `user://`. The folder itself is only read."""
    with explained(f"Cannot copy the saves in {saves}", "Check their permissions."):
        names = [it.relative_to(saves) for it in saves.rglob("*") if it.is_file()]
        if not (names := [it for it in names if _NOT_THE_PLAYERS.isdisjoint(it.parts)]):
            raise SetupError(f"There are no saves in {saves}. Fill it with `playtest saves`.")
        for name in names:
            (user_dir / name).parent.mkdir(parents=True, exist_ok=True)
            os.utime(shutil.copyfile(saves / name, user_dir / name), (_DATE, _DATE))
        notes = saves / NOTES_FILE
        try:
            return SaveNotes.model_validate_json(notes.read_bytes() if notes.exists() else "{}")
        except ValidationError:
            raise SetupError(
                f"{notes} is damaged, or is from a later pytest-playtest. Restore it, or upgrade."
            ) from None


def started_over(notes: SaveNotes, session: Session) -> Failure | None:
    """Return a failure if the game was given a save, but played a stage from before that save."""
    first = next((it for it in session.stages if it in (notes.leads_to, *notes.passed)), None)
    pressed = (it.decision.action for it in session.trace)
    labels = (it.label for it in pressed if it.skill in ("choose", "recorded"))
    if first in (None, notes.leads_to) or any(says("endings.anew", it) for it in labels):
        return None
    cause = f'the save led to "{notes.leads_to}", but the game now goes on from "{first}"'
    return Failure.of(Stop.CHECK_FAILED, Category.STORY, _KIND, ("cause", cause), _CURE)


def add_saves(failure: Failure, saves: Path, notes: SaveNotes, session: Session) -> Failure:
    """Add the saves' folder to a failure. If the saves did not load, report that instead."""
    if failure.kind == _KIND and notes.leads_to:
        # The bot has loaded these very files before, so there is no doubt that they are a save.
        lines = (it for it in failure.lines if it[0] not in ("unsure", "cure"))
        failure = replace(failure, category=Category.STORY, lines=(*lines, _CURE))
    elif failure.category not in _NO_STORY_FAULTS:
        failure = started_over(notes, session) or failure
    return failure.adding(("saves", f"the run began from {saves}"))
