"""What a spell of exploring has shown, when no error ended it."""

from pytest_playtest.agent import stall
from pytest_playtest.agent.beliefs.buttons import chosen_in
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.observation import Mode, Sense
from pytest_playtest.core.steps import Attempt
from pytest_playtest.run.inquest import Inquest
from pytest_playtest.run.loop import Loop

NEVER_GOT_IN = "The bot never got into the game: it met no player, hotspot or line of dialogue."


class Exploration:
    """Follows the bot's attempts."""

    def __init__(self, loop: Loop, inquest: Inquest) -> None:
        self._loop = loop
        self._inquest = inquest
        self._has_talked_or_started = False

    @property
    def has_entered(self) -> bool:
        """Whether the bot got past the game's first screens."""
        return self._has_talked_or_started or bool(self._loop.memory.atlas.visited)

    def follow(self, attempt: Attempt) -> None:
        """Take in an attempt."""
        option, now = chosen_in(attempt), self._loop.now
        starts = option is not None and option.sense in (Sense.START, Sense.RESUME)
        led_on = attempt.effect.stage or attempt.effect.area or attempt.effect.screen
        # A story may be told in menus alone, with buttons of its own words.
        is_the_storys = option is not None and (option.sense, option.kind) == (
            Sense.OTHER,
            "button",
        )
        goes_on = (starts and led_on) or (is_the_storys and attempt.effect.changes)
        self._has_talked_or_started |= now.mode is Mode.DIALOGUE or bool(goes_on)

    def failure(self, *, must_enter: bool, has_ended: bool) -> Failure | None:
        """Evidence against the game, or else the bot's failure to get into it."""
        loop, session = self._loop, self._loop.session
        if not self.has_entered and any("scn" in told for told in session.missing_files):
            cause = ("cause", "the first screens lead to a scene that is not there")
            return Failure.of(Stop.BLOCKED, Category.STORY, "missing file", cause)
        # A last screen that nothing names holds the bot just as a broken one would.
        has_ended |= self.has_entered and loop.now.position is None
        has_given_up = loop.memory.headway.stuck_since is not None and not has_ended
        is_held = stall.doubt_about_exploring(loop.now, loop.memory) and has_given_up
        if session.failure or not (is_held or (must_enter and not self.has_entered)):
            return None
        failure = self._inquest.failure(Stop.BLOCKED, "", "exploring asks no model")
        is_shown = failure.category is not Category.STUCK
        return failure if is_shown or (must_enter and not self.has_entered) else None
