"""What to do while the game is not ready for a step: page on, wait, or close what is in the way."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from pytest_playtest.agent.actions import (
    ADVANCE,
    CANCEL,
    PROBE,
    may_page,
    may_press_blindly,
    waiting,
)
from pytest_playtest.core.observation import Mode, Observation, Option, Sense
from pytest_playtest.core.steps import Action, choosing
from pytest_playtest.core.text import without_digits
from pytest_playtest.walkthroughs.finding import option_by_words
from pytest_playtest.walkthroughs.steps import Target

_BRIEF = (0.1, 0.25, 0.5)
_SHORT = (1, 2, 4)
_LONG = (8, 15, 30, 60, 120)
# A game may be waiting on the wall clock.
_REAL = (1, 3)
_MOST_RETURNS = 30
_MOST_MOVES = 3000
_WAYS_OUT = (Sense.CLOSE, Sense.CONFIRM, Sense.RESUME)


class Meanwhile:
    """For one wait. Each screen has a list of moves, which begins anew when the screen does."""

    def __init__(self, *, habits: Sequence[Target], wants_the_world: bool, within: float) -> None:
        self.waited = 0.0
        """Game seconds on this screen."""
        self.guessed: Option | None = None
        """The first reply or button that was chosen with no word from the walkthrough."""
        self._habits, self._wants_the_world, self._within = habits, wants_the_world, within
        self._screen: Hashable = None
        self._since = 0.0
        self._returns: Counter[Hashable] = Counter()
        self._moves: Iterator[Action] = iter(())
        self._count = 0

    def look(self, seen: Observation) -> None:
        """Take in the screen as it is now."""
        labels = tuple((it.label, it.disabled) for it in seen.options if not it.hud)
        words = "" if seen.mode is Mode.WORLD else without_digits(seen.text)
        if (screen := (seen.mode, seen.area, labels, words)) != self._screen:
            self._screen, self._since = screen, seen.elapsed
            self._returns[screen] += 1
            self._moves = self._moves_on(seen)
        self.waited = seen.elapsed - self._since

    def move(self) -> Action | None:
        """None when all has been tried, or the screens go round in a circle."""
        self._count += 1
        is_circling = self._returns[self._screen] > _MOST_RETURNS or self._count > _MOST_MOVES
        return None if is_circling else next(self._moves, None)

    def _moves_on(self, seen: Observation) -> Iterator[Action]:
        if seen.mode is Mode.WORLD:
            yield from self._waits(*_BRIEF, *_SHORT, self._within * 2)
        elif seen.mode is Mode.BUSY:
            yield from self._while_busy(seen)
        elif seen.mode is Mode.DIALOGUE and len(seen.usable) <= 1:
            yield from self._page(seen)
        else:
            yield from self._answer(seen)
        yield from (waiting(seconds, real=True) for seconds in _REAL)

    def _while_busy(self, seen: Observation) -> Iterator[Action]:
        yield from self._waits(*_BRIEF)
        for seconds in (*_SHORT, *_LONG, self._within * 2):
            yield from self._waits(seconds)
            if may_press_blindly(seen):
                yield ADVANCE

    def _page(self, seen: Observation) -> Iterator[Action]:
        replies = [choosing(it) for it in seen.usable if it.sense is not Sense.HARMFUL]
        pages = [*replies, *[ADVANCE] * may_page(seen)]
        yield from pages
        if seen.position is not None and self._wants_the_world:
            yield PROBE
        for seconds in (*_BRIEF[-1:], *_SHORT, *_LONG):
            yield from self._waits(seconds)
            yield from pages

    def _answer(self, seen: Observation) -> Iterator[Action]:
        may_be_a_hud = self._wants_the_world and not seen.paused
        if seen.mode is Mode.MENU and may_be_a_hud and seen.position is not None:
            yield from (*self._waits(_BRIEF[1]), PROBE)
        yield from self._waits(*_BRIEF)
        if may_be_a_hud:
            yield PROBE
        usable = [it for it in seen.usable if it.sense is not Sense.HARMFUL and it.kind != "field"]
        if seen.mode is Mode.DIALOGUE and not any(it.focused for it in seen.options):
            yield ADVANCE
        yield from self._waits(_SHORT[0])
        # A fight may take more rounds than it did.
        habits = (option_by_words(habit, usable) for habit in self._habits)
        yield from map(choosing, list(dict.fromkeys(filter(None, habits)))[:2])
        yield from self._waits(*_SHORT[1:], self._within * 2)
        ways_out = [it for it in usable if it.sense in _WAYS_OUT]
        if seen.mode is Mode.DIALOGUE or len(seen.usable) == 1:
            ways_out = usable[:1]
        for option in ways_out if self._wants_the_world or len(ways_out) == 1 else ():
            self.guessed = self.guessed or option
            yield choosing(option)
        if may_press_blindly(seen) and not any(it.focused for it in seen.options):
            yield ADVANCE
        if self._wants_the_world:
            yield CANCEL
        yield from self._waits(*_LONG[:3])

    @staticmethod
    def _waits(*seconds: float) -> Iterator[Action]:
        return (waiting(each) for each in seconds if each)
