"""Decides what the bot does until the game is ready for a written step: wait, or advance text."""

from collections.abc import Hashable, Iterator
from itertools import chain, repeat

from pytest_playtest.agent.actions import ADVANCE, PROBE, may_page, may_press_blindly, waiting
from pytest_playtest.core.decisions import Action, choosing
from pytest_playtest.core.observation import Mode, Observation, Sense
from pytest_playtest.core.text import without_digits

# The lengths of successive waits, in game seconds.
_BRIEF = (0.1, 0.25, 0.5)
_LONGER = (1, 2, 4, 8)
_LONGEST = 15
_REAL_SECONDS = 4
_MOST_MOVES = 3000


class WaitPolicy:
    """The actions of one wait, which ends when nothing new has shown for `patience` game seconds.

    Dialogue is always advanced. With `pages_blindly`, so is any screen that may be a title card.
    """

    def __init__(self, patience: float, *, wants_the_world: bool, pages_blindly: bool) -> None:
        self._pages_blindly = pages_blindly
        self.waited = 0.0
        """Game seconds since a screen last showed for the first time."""
        self._patience, self._wants_the_world = patience, wants_the_world
        self._screen: Hashable = None
        self._seen: set[Hashable] = set()
        self._since = 0.0
        self._moves: Iterator[Action] = iter(())
        self._count = 0
        self._has_slowed_down = False

    def look(self, seen: Observation) -> None:
        """Notes the present screen, and updates `waited`."""
        labels = tuple((it.label, it.disabled) for it in seen.options if not it.hud)
        words = "" if seen.mode is Mode.WORLD else without_digits(seen.text)
        if (screen := (seen.mode, seen.area, labels, words)) != self._screen:
            self._since = self._since if screen in self._seen else seen.elapsed
            self._screen, self._moves = screen, self._moves_on(seen)
            self._seen.add(screen)
        self.waited = seen.elapsed - self._since

    def move(self, seen: Observation) -> Action | None:
        """Returns the next action, or None when the wait is over."""
        self.look(seen)
        self._count += 1
        if self.waited < self._patience and self._count <= _MOST_MOVES:
            return next(self._moves)
        # The last wait is in real time, since the game may be waiting for a thread or a server.
        was_slow, self._has_slowed_down = self._has_slowed_down, True
        return None if was_slow else waiting(_REAL_SECONDS, real=True)

    def _moves_on(self, seen: Observation) -> Iterator[Action]:
        may_advance = self._pages_blindly or seen.mode is Mode.DIALOGUE
        pages = _advancing_actions(seen) if may_advance else []
        # Only trying to walk shows whether a HUD or a lasting line of text locks the controls.
        may_be_free = self._wants_the_world and not seen.paused and seen.mode is not Mode.WORLD
        if seen.mode is Mode.DIALOGUE and len(seen.usable) <= 1:
            yield from pages
        elif seen.mode is not Mode.MENU or seen.position is None or not may_be_free:
            yield from map(waiting, _BRIEF)
        if may_be_free and seen.mode is not Mode.BUSY:
            yield from (waiting(_BRIEF[1]), PROBE)
        for seconds in chain(_BRIEF[-1:], _LONGER, repeat(_LONGEST)):
            yield waiting(seconds)
            yield from pages


def _advancing_actions(seen: Observation) -> list[Action]:
    """Returns the actions that advance this screen without making a choice for the player."""
    if seen.mode is Mode.WORLD:
        return []
    if seen.mode is Mode.DIALOGUE and len(seen.usable) <= 1:
        replies = [choosing(it) for it in seen.usable if it.sense is not Sense.HARMFUL]
        return [*replies, *[ADVANCE] * may_page(seen)]
    is_safe = may_press_blindly(seen) and not any(it.focused for it in seen.options)
    return [ADVANCE] * is_safe
