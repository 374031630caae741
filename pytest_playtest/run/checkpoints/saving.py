"""Makes a checkpoint of a running game, and checks a game that has loaded one."""

from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.checkpoints.menu_goals import MenuGoals
from pytest_playtest.run.checkpoints.state import Losses, State, listed, losses
from pytest_playtest.run.checkpoints.store import Checkpoint, saves_in
from pytest_playtest.run.loop import Loop

NO_WAY_TO_SAVE = 'name the steps in the adapter: routines() returns {"save": [{"press": ...}, ...]}'
_NO_WAY_TO_LOAD = 'name the steps in the adapter: routines() returns {"continue": [...]}'
_IF_BY_DESIGN = "save these too; or, if that is by design, name them in --playtest-allow-unsaved"


class Saves:
    """Saving and loading in one running game."""

    def __init__(self, loop: Loop, settings: Settings) -> None:
        self._loop = loop
        self._settings = settings
        self.lost = Losses([], [])
        """What loading did not bring back."""

    def save(self, profile: Path, start: State, seconds: float) -> Checkpoint:
        """Save, after at most `seconds` of getting out of menus and talk."""
        game, play, goals = self._loop.session, self._loop.play, MenuGoals(self._loop, "save")
        free = play(goals.return_to_the_world(seconds)) or game.observation.position is None
        before, files = State.of(game), _stamps(profile)
        saved = free and play(goals.save(lambda: _stamps(profile) != files))
        words = "Saved" if saved else "Found no way to save"
        self._note(f'{words} at "{before.stage}".')
        state = before.shared_with(State.of(game))
        return Checkpoint(by_the_bot=saved, stages=tuple(game.stages), start=start, saved=state)

    def load(self, checkpoint: Checkpoint) -> Failure | None:
        """Load the save that is in the profile. Returns what went wrong, if anything did."""
        game, saved = self._loop.session, checkpoint.saved
        asked = self._loop.play(MenuGoals(self._loop, "continue").load(saved.stage, saved.mode))
        if game.failure:
            return game.failure
        if not asked and checkpoint.by_the_bot:
            cause = f'the bot found no Continue or Load that leads to the save at "{saved.stage}"'
            return _set_up("no way to load", cause, _NO_WAY_TO_LOAD)
        self.lost = losses(checkpoint.start, saved, State.of(game), self._settings.allow_unsaved)
        if self.lost.certain and not checkpoint.by_the_bot:
            cause = f'the bot found no way to save at "{saved.stage}", nor did the game by itself'
            return _set_up("no way to save", cause, NO_WAY_TO_SAVE)
        self._note(f'Loaded the save made at "{saved.stage}".')
        if self.lost.certain:
            return self.mismatch(f'loading the save made at "{saved.stage}" does not restore')
        if self.lost.possible:
            self._note(f"Not restored, which may be by design: {'; '.join(self.lost.possible)}")
        game.stages[:] = dict.fromkeys((*checkpoint.stages, *game.stages))
        return None

    def mismatch(self, opening: str, *more: tuple[str, str]) -> Failure:
        """The game's fault, with the values that differ."""
        values = listed(self.lost.certain or self.lost.possible)
        cause = f"{opening}:\n{values or 'something outside the adapter and the autoloads'}"
        lines = (("cause", cause), *more, ("cure", _IF_BY_DESIGN * bool(self.lost.certain)))
        return Failure.of(Stop.BLOCKED, Category.STORY, "save mismatch", *lines, subject=values)

    def _note(self, text: str) -> None:
        self._loop.log.write(events.Noted(topic="checkpoint", text=text))


def _set_up(kind: str, cause: str, cure: str) -> Failure:
    return Failure.of(Stop.SETUP_ERROR, Category.SETUP, kind, ("cause", cause), ("cure", cure))


def _stamps(profile: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for name in saves_in(profile):
        try:
            status = (profile / name).stat()
        except FileNotFoundError:  # The game may be writing on another thread.
            continue
        stamps[name] = (status.st_mtime_ns, status.st_size)
    return stamps
