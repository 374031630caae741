"""Makes a checkpoint in a running game, and checks that loading one restores the game's state."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pytest_playtest.core.effects import differences
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.lexicon import contains, plain, says
from pytest_playtest.core.text import listed
from pytest_playtest.core.trace import Trace
from pytest_playtest.diagnosis.screens import why_not_loaded
from pytest_playtest.run.checkpoints.save_menus import SaveMenus
from pytest_playtest.run.checkpoints.store import UNSTEADY, Checkpoint, State, is_a_number, saves_in
from pytest_playtest.run.loop import Loop

NO_WAY_TO_SAVE = 'name the steps in the adapter: routines() returns {"save": [{"press": ...}, ...]}'
_NO_WAY_TO_LOAD = 'name the steps in the adapter: routines() returns {"continue": [...]}'
_IF_BY_DESIGN = "save these too; or, if that is by design, name them in --playtest-allow-unsaved"
_IF_STEPS_ARE_MISSING = f"fix the loading; or, if loading takes more steps, {_NO_WAY_TO_LOAD}"
_SETTLING_SECONDS = 10
_WATCHING_SECONDS = 30
# The hooks read only so much of a collection, so a value may be missing from a long one.
_MOST_ENTRIES = 200
_MOST_PER_NODE = 1000
# A flag is a public variable of an autoload, or a named entry of one.
_FLAG = re.compile(r"[^.]+\.[^\W_]\w*(\[(?!\d+\]).*\])?")
# Games keep a record for each quest or enemy, and rightly do not save those that are finished.
_IN_A_RECORD = re.compile(r"\[\d+\]|\].")
# A number with such a word in its name is a clock, belongs to one round, or points into a list.
_NO_PROGRESS = (
    *("clock", "hour", "hours", "round", "combo", "streak", "session", "current score"),
    *("index", "idx", "id", "cursor", "selected", "last", "previous", "page", "line", "slot"),
)


class Losses(NamedTuple):
    """The values that loading lost, in words. `certain` ones are progress, others may not be."""

    certain: list[str]
    possible: list[str]


class Saves:
    """Saves and loads checkpoints in one running game."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self.lost = Losses([], [])
        """What loading did not bring back."""

    def save(self, profile: Path, start: State, seconds: float) -> Checkpoint:
        """Save the game, after at most `seconds` of leaving menus and dialogue."""
        game, menus = self._loop.session, SaveMenus(self._loop, "save")
        free = menus.return_to_the_world(seconds) or game.observation.position is None
        before, files = State.of(game), _file_stamps(profile)
        saved = free and menus.save(lambda: _file_stamps(profile) != files)
        words = "Saved" if saved else "Found no way to save"
        self._loop.log.note("checkpoint", f'{words} at "{before.stage}".')
        # A number that rose at a steady rate, as coins along a road do, is mistaken for a clock and
        # left out of the variables. The bot waits for such numbers to stop and reappear.
        hidden = {n for n, it in start.variables.items() if is_a_number(it)} - {*before.variables}
        if hidden:
            menus.idle(_SETTLING_SECONDS, lambda: hidden <= {*game.variables()})
        after = State.of(game)
        numbers = {name: value for name, value in after.variables.items() if name in hidden}
        state = before.but(variables=before.variables | numbers).shared_with(after)
        return Checkpoint(
            by_the_bot=saved,
            stages=tuple(game.stages),
            choices=tuple(sorted(self._loop.memory.choices.taken)),
            start=start,
            saved=state,
            resets=resets_in(game.trace, start),
        )

    def load(self, checkpoint: Checkpoint) -> Failure | None:
        """Load the save that is in the profile, and return what went wrong, if anything."""
        loop, saved, menus = self._loop, checkpoint.saved, SaveMenus(self._loop, "continue")
        game, the_save = loop.session, f'the save made at "{saved.stage}"'
        asked = menus.load(saved.stage, saved.mode)
        is_there = (loop.now.stage, loop.now.mode) == (saved.stage, saved.mode)
        is_stuck = not is_there and loop.memory.loading.is_a_title(loop.now)
        if game.failure:
            return game.failure
        if checkpoint.by_the_bot and (is_stuck or not asked):
            return self._not_loaded(the_save, was_asked=asked)
        if not is_stuck:
            self.lost = self._losses(checkpoint, menus)
        if game.failure:
            return game.failure
        if (is_stuck or self.lost.certain) and not checkpoint.by_the_bot:
            cause = f'the bot found no way to save at "{saved.stage}", nor did the game by itself'
            return _setup_failure("no way to save", cause, NO_WAY_TO_SAVE)
        if self.lost.certain:
            return self.mismatch(f"loading {the_save} does not restore")
        self._loop.log.note("checkpoint", f"Loaded {the_save}.")
        if self.lost.possible:
            values = "; ".join(self.lost.possible)
            loop.log.note("checkpoint", f"Not restored, which may be by design: {values}")
        game.stages[:] = dict.fromkeys((*checkpoint.stages, *game.stages))
        return None

    def mismatch(self, opening: str, *more: tuple[str, str]) -> Failure:
        """Return a failure of the game that lists the values which loading did not restore."""
        values = listed(self.lost.certain or self.lost.possible, 12)
        cause = f"{opening}:\n{values or 'something outside the adapter and the autoloads'}"
        lines = (("cause", cause), *more, ("cure", _IF_BY_DESIGN * bool(self.lost.certain)))
        return Failure.of(Stop.BLOCKED, Category.STORY, "save mismatch", *lines, subject=values)

    def _not_loaded(self, the_save: str, *, was_asked: bool) -> Failure:
        """Return why a save did not load. The game is blamed only if it was asked to load."""
        now, memory = self._loop.now, self._loop.memory
        why = why_not_loaded(now, memory)
        if was_asked and not memory.loading.presses:
            why = "the adapter's continue routine did not get past the title screen"
        cause = f"{the_save} was not loaded: {why}"
        if not was_asked:
            return _setup_failure("no way to load", cause, _NO_WAY_TO_LOAD)
        lines = (("cause", cause), ("cure", _IF_STEPS_ARE_MISSING))
        return Failure.of(Stop.BLOCKED, Category.STORY, "save does not load", *lines)

    def _losses(self, checkpoint: Checkpoint, menus: SaveMenus) -> Losses:
        """Return what loading lost. A lower number is lost, unless it then changes by itself."""
        game, saved = self._loop.session, checkpoint.saved
        allowed = self._loop.settings.allow_unsaved
        loaded = State.of(game)
        unchanged = {
            name
            for name in raised_numbers(checkpoint.start, saved) - {*checkpoint.resets}
            if _is_below(loaded.variables.get(name), saved.variables[name])
            and not any(re.search(pattern, name) for pattern in allowed)
        }

        def have_all_moved() -> bool:
            now = game.variables()
            unchanged.difference_update(
                [it for it in unchanged if now.get(it) != loaded.variables[it]]
            )
            return not unchanged

        if unchanged:
            menus.idle(_WATCHING_SECONDS, have_all_moved)
        return losses(checkpoint.start, saved, loaded, allowed, unchanged)


def _setup_failure(kind: str, cause: str, cure: str) -> Failure:
    return Failure.of(Stop.SETUP_ERROR, Category.SETUP, kind, ("cause", cause), ("cure", cure))


def _file_stamps(profile: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for name in saves_in(profile):
        with suppress(FileNotFoundError):  # The game may be writing on another thread.
            status = (profile / name).stat()
            stamps[name] = (status.st_mtime_ns, status.st_size)
    return stamps


def resets_in(trace: Trace, start: State) -> tuple[str, ...]:
    """Return the numbers that the game reset to their first value, such as a level's score."""
    # Spending the last coin is not a reset, so only changes of place and waits are looked at.
    steps = (
        s for s in trace if s.effect.stage or s.effect.area or s.decision.action.skill == "wait"
    )
    changes = (change for step in steps for change in step.effect.variables.items())
    fallen = (
        n for n, (was, now) in changes if now == start.variables.get(n) and _is_below(now, was)
    )
    return tuple(dict.fromkeys(fallen))


def raised_numbers(start: State, saved: State) -> set[str]:
    """Return the numbers that rose during play, and whose names allow them to be progress."""
    return {
        name
        for name, value in saved.variables.items()
        if _is_below(start.variables.get(name), value) and _may_be_progress(name)
    }


def _is_below(value: Any, other: Any) -> bool:
    """Return whether both values are numbers, and the first is the smaller."""
    return is_a_number(value) and is_a_number(other) and value < other


def losses(
    start: State, saved: State, loaded: State, allowed: Sequence[str], numbers: Collection[str] = ()
) -> Losses:
    """Return the values that differ after loading.

    `start` is the state when the player could first walk, and `numbers` are known to be progress.
    """

    def differing(before: dict[str, Any], after: dict[str, Any]) -> dict[str, str]:
        return {
            name: f"{name}: {_shown(was)} when saved, {_shown(now)} loaded"
            for name, (was, now) in differences(before, after).items()
            if was != UNSTEADY and not any(re.search(pattern, name) for pattern in allowed)
        }

    found = Losses(list(differing(saved.told, loaded.told).values()), [])
    for name, words in differing(saved.variables, loaded.variables).items():
        first, value, now = (state.variables.get(name) for state in (start, saved, loaded))
        if name in numbers:
            found.certain.append(words)
        # Any other value is lost only if play changed it, and loading left it as in a new game.
        elif value != first and now == first:
            is_flag = value is True or (name.endswith("]") and now is None)
            certain = is_flag and _FLAG.fullmatch(name) and not says("saving.session_flag", name)
            known = start.variables and _was_read_whole(name, loaded.variables)
            (found.certain if certain and known else found.possible).append(words)
    return found


def _may_be_progress(name: str) -> bool:
    # Only the variable's name is tested: `SaveData.coins` is progress, but `Game.saves` is not.
    variable = name.partition(".")[2]
    is_temporary = says("saving.session_flag", variable) or says("replay.timing", name)
    is_temporary |= any(contains(plain(name), word) for word in _NO_PROGRESS)
    return not (is_temporary or variable.startswith("_") or _IN_A_RECORD.search(name))


def _was_read_whole(name: str, names: Collection[str]) -> bool:
    owner, collection = name.partition(".")[0] + ".", name.partition("[")[0] + "["
    return (
        sum(each.startswith(owner) for each in names) < _MOST_PER_NODE
        and sum(each.startswith(collection) for each in names) < _MOST_ENTRIES
    )


def _shown(value: Any) -> str:
    return "absent" if value is None else json.dumps(value, ensure_ascii=False)[:80]
