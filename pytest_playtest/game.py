"""The live game, as a test sees it."""

from pytest_playtest.godot.lockstep import Lockstep
from pytest_playtest.model import Action, Observation, Outcome, Story


class Game:
    """A running game. It stands still until the bot, or `do`, acts in it."""

    def __init__(self, lockstep: Lockstep) -> None:
        self._lockstep = lockstep

    @property
    def observation(self) -> Observation:
        """What the bot sees now."""
        return self._lockstep.observation

    @property
    def story(self) -> Story:
        """The adapter's stages and endings."""
        return self._lockstep.story

    def do(self, action: Action) -> Outcome:
        """Carry out one action, by input events. Once the game has failed, nothing happens."""
        return self._lockstep.do(action)
