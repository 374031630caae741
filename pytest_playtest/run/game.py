"""The live game, as a test sees it."""

from pytest_playtest.core.observation import Observation, Story
from pytest_playtest.core.steps import Action, Decision, Outcome
from pytest_playtest.engine.session import Session


class Game:
    """A running game. It stands still until the bot, or `do`, acts in it."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def observation(self) -> Observation:
        """What the bot sees now."""
        return self._session.observation

    @property
    def story(self) -> Story:
        """The adapter's stages and endings."""
        return self._session.story

    def do(self, action: Action) -> Outcome:
        """Carry out one action, by input events. Once the game has failed, nothing happens."""
        return self._session.step(
            Decision(action=action, rationale="the test does it"), "test"
        ).outcome
