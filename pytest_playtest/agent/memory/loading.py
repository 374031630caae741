"""Tracks the way from the launch into a saved game, and the buttons that would abandon it."""

from collections.abc import Sequence

from pytest_playtest.agent.beliefs.buttons import find, is_load, prior_of
from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode, Observation, Option, Sense
from pytest_playtest.core.steps import Attempt
from pytest_playtest.core.text import without_digits

# Slots, a question, a loading screen and an error may all show before the title screen returns.
_MOST_SCREENS_ON_THE_WAY = 4


class Loading:
    """The state of a run that must load a save. Until it has, no new game may be started."""

    def __init__(self, choices: Sequence[str], *, has_a_save: bool, is_given: bool = False) -> None:
        self.has_a_save = has_a_save
        self.is_due = has_a_save
        """Whether the save has yet to be loaded."""
        senses = [prior_of(Option(id=it, text=it)) for it in choices]
        self.is_asked = Sense.RESUME in senses or (is_given and Sense.START not in senses)
        """Whether the test asked to load. If it only filled the profile, it may start anew."""
        self.presses: list[Attempt] = []
        """The presses of Continue or Load on the title screen."""
        self._choices = choices
        self._barred: set[tuple[str, str]] = set()
        self._screens: set[str] = set()

    def insist(self) -> None:
        """Requires loading, whatever the profile contains and whatever the test's choices are."""
        self.has_a_save = self.is_due = self.is_asked = True

    def bars(self, seen: Observation, option: Option) -> bool:
        """Whether this button may start a new game, while the save has yet to be loaded."""
        return self.is_due and (seen.interface, option.label) in self._barred

    def is_a_title(self, seen: Observation) -> bool:
        """Whether the save has yet to be loaded, and this screen offers a new game."""
        return any(self.bars(seen, option) for option in seen.options)

    def button(self, seen: Observation) -> Option | None:
        """Returns the Continue button to press on this screen, or else the Load button."""
        is_past_it = any(not it.outcome.result.failed for it in self.presses)
        if not self.is_due or seen.mode is not Mode.MENU:
            return None
        ways = (it for it in seen.usable if it.sense is Sense.RESUME and it.kind != "setting")
        is_wanted = self.is_a_title(seen) or not is_past_it
        return min(ways, key=is_load, default=None) if is_wanted else None

    def see(self, now: Observation, attempt: Attempt | None) -> None:
        """Updates the state from an observation and the attempt that led to it."""
        if attempt and attempt.chosen:
            self._follow(attempt, attempt.chosen)
        if not self.is_due:
            return
        if now.mode is Mode.MENU:
            self._barred |= {(now.interface, it.label) for it in self._new_games_on(now)}
        if self.is_a_title(now):
            self._screens.clear()
        elif self.presses:
            self._screens.add(without_digits(now.text))
        starts = [it for it in now.usable if it.sense is Sense.START and self.bars(now, it)]
        wants_a_new_game = not self.is_asked and any(find(starts, it) for it in self._choices)
        is_playing = now.mode is Mode.WORLD or len(self._screens) > _MOST_SCREENS_ON_THE_WAY
        self.is_due = not (is_playing or wants_a_new_game)

    def _follow(self, attempt: Attempt, chosen: Option) -> None:
        before = attempt.before
        if self.bars(before, chosen):
            self.is_due = False  # A walkthrough or a game's own rule has decided otherwise.
        elif chosen.sense is Sense.RESUME and self.button(before):
            self.presses.append(attempt)
            # A new game's button may have any text, but beside Load such buttons may be save slots.
            senses = (Sense.ASIDE,) if is_load(chosen) else (Sense.ASIDE, Sense.OTHER)
            others = (it for it in before.usable if it.sense in senses and it.kind == "button")
            self._barred |= {(before.interface, it.label) for it in others}

    def _new_games_on(self, seen: Observation) -> list[Option]:
        """Returns the buttons that start a new game. Play is one only beside Continue or Load."""
        is_beside_loading = any(it.sense is Sense.RESUME for it in seen.options)
        return [
            it
            for it in seen.options
            if (it.sense is Sense.START and (is_beside_loading or says("endings.anew", it.label)))
            or (self.presses and says("saving.empty_slot", it.label))
        ]
