"""Makes a checkpoint of a running game, and checks a game that has loaded one."""

import re
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.text import listed
from pytest_playtest.diagnosis.screens import why_not_loaded
from pytest_playtest.run.checkpoints.save_menus import SaveMenus
from pytest_playtest.run.checkpoints.state import (
    Losses,
    State,
    is_a_number,
    is_below,
    losses,
    raised_numbers,
    resets_in,
)
from pytest_playtest.run.checkpoints.store import Checkpoint, saves_in
from pytest_playtest.run.loop import Loop

NO_WAY_TO_SAVE = 'name the steps in the adapter: routines() returns {"save": [{"press": ...}, ...]}'
_NO_WAY_TO_LOAD = 'name the steps in the adapter: routines() returns {"continue": [...]}'
_IF_BY_DESIGN = "save these too; or, if that is by design, name them in --playtest-allow-unsaved"
_IF_STEPS_ARE_MISSING = f"mend the loading; or, if it takes more than that, {_NO_WAY_TO_LOAD}"
_SETTLING_SECONDS = 10
_WATCHING_SECONDS = 30


class Saves:
    """Saving and loading in one running game."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self.lost = Losses([], [])
        """What loading did not bring back."""

    def save(self, profile: Path, start: State, seconds: float) -> Checkpoint:
        """Save, after at most `seconds` of getting out of menus and talk."""
        game, menus = self._loop.session, SaveMenus(self._loop, "save")
        free = menus.return_to_the_world(seconds) or game.observation.position is None
        before, files = State.of(game), _stamps(profile)
        saved = free and menus.save(lambda: _stamps(profile) != files)
        words = "Saved" if saved else "Found no way to save"
        self._loop.log.note("checkpoint", f'{words} at "{before.stage}".')
        # A number that rose at an even beat, as coins along a road do, is taken for a clock, and
        # is left out of the variables until it has stood still.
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
        """Load the save that is in the profile. Returns what went wrong, if anything did."""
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
            return _set_up("no way to save", cause, NO_WAY_TO_SAVE)
        if self.lost.certain:
            return self.mismatch(f"loading {the_save} does not restore")
        self._loop.log.note("checkpoint", f"Loaded {the_save}.")
        if self.lost.possible:
            self._loop.log.note(
                "checkpoint",
                f"Not restored, which may be by design: {'; '.join(self.lost.possible)}",
            )
        game.stages[:] = dict.fromkeys((*checkpoint.stages, *game.stages))
        return None

    def mismatch(self, opening: str, *more: tuple[str, str]) -> Failure:
        """The game's fault, with the values that differ."""
        values = listed(self.lost.certain or self.lost.possible, 12)
        cause = f"{opening}:\n{values or 'something outside the adapter and the autoloads'}"
        lines = (("cause", cause), *more, ("cure", _IF_BY_DESIGN * bool(self.lost.certain)))
        return Failure.of(Stop.BLOCKED, Category.STORY, "save mismatch", *lines, subject=values)

    def _not_loaded(self, the_save: str, *, was_asked: bool) -> Failure:
        """The game's fault only if it was asked to load."""
        now, memory = self._loop.now, self._loop.memory
        why = why_not_loaded(now, memory)
        if was_asked and not memory.loading.presses:
            why = "the adapter's continue routine did not get past the title screen"
        cause = f"{the_save} was not loaded: {why}"
        if not was_asked:
            return _set_up("no way to load", cause, _NO_WAY_TO_LOAD)
        lines = (("cause", cause), ("cure", _IF_STEPS_ARE_MISSING))
        return Failure.of(Stop.BLOCKED, Category.STORY, "save does not load", *lines)

    def _losses(self, checkpoint: Checkpoint, menus: SaveMenus) -> Losses:
        """A number that came back lower is lost, unless it then moves while nobody acts."""
        game, saved = self._loop.session, checkpoint.saved
        allowed = self._loop.settings.allow_unsaved
        loaded = State.of(game)
        still = {
            name
            for name in raised_numbers(checkpoint.start, saved) - {*checkpoint.resets}
            if is_below(loaded.variables.get(name), saved.variables[name])
            and not any(re.search(pattern, name) for pattern in allowed)
        }

        def have_all_moved() -> bool:
            now = game.variables()
            still.difference_update([it for it in still if now.get(it) != loaded.variables[it]])
            return not still

        if still:
            menus.idle(_WATCHING_SECONDS, have_all_moved)
        return losses(checkpoint.start, saved, loaded, allowed, still)


def _set_up(kind: str, cause: str, cure: str) -> Failure:
    return Failure.of(Stop.SETUP_ERROR, Category.SETUP, kind, ("cause", cause), ("cure", cure))


def _stamps(profile: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for name in saves_in(profile):
        with suppress(FileNotFoundError):  # The game may be writing on another thread.
            status = (profile / name).stat()
            stamps[name] = (status.st_mtime_ns, status.st_size)
    return stamps
