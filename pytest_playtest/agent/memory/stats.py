"""Counts how often each action was tried, and keeps its last attempt."""

from collections import Counter, defaultdict
from typing import NamedTuple

from pytest_playtest.core.decisions import Action, Attempt, Purpose, Result
from pytest_playtest.core.observation import Mode, Observation, Thing
from pytest_playtest.core.text import without_digits

Key = tuple[str, ...]
"""The identity of one action in one situation."""

# These count as part of a try: a fight takes many presses, and an interruption is no failure.
_LIGHT_TRY = 0.1
_INTERRUPTED_TRY = 0.25
_ON_SCREEN = ("choose", "advance", "press", "type", "probe")


class Record(NamedTuple):
    """How often one action was taken in one situation, and how it last went."""

    tries: float
    """The tries since the last progress. A success or an interruption may count as less than 1."""
    lately: int
    """The attempts since the last firm progress, which is a step of the story."""
    ever: int
    last: Attempt | None

    @property
    def has_failed(self) -> bool:
        """Whether the last attempt failed."""
        return self.last is not None and self.last.outcome.result.failed

    @property
    def is_out_of_reach(self) -> bool:
        """Whether the last attempt found no route to the target."""
        return self.last is not None and self.last.outcome.result is Result.UNREACHABLE

    @property
    def is_fresh(self) -> bool:
        """Whether the action is untried since the last progress, and not out of reach."""
        return self.tries < 1 and not self.is_out_of_reach


class ActionStats:
    """The records of all actions."""

    def __init__(self) -> None:
        self.last: dict[Key, Attempt] = {}
        """The latest attempt at each action, since the last firm progress."""
        self.waits = 0
        """How often the bot has waited for something to happen, since the last progress."""
        self._tries: defaultdict[Key, float] = defaultdict(float)
        self._lately: Counter[Key] = Counter()
        self._ever: Counter[Key] = Counter()

    def __getitem__(self, key: Key) -> Record:
        tries, last = self._tries.get(key, 0), self.last.get(key)
        return Record(tries, self._lately[key], self._ever[key], last)

    def of(self, thing: Thing) -> Record:
        """Returns the record of taking an object's offer."""
        return self[key_for(thing)]

    def at(self, seen: Observation, action: Action) -> Record:
        """Returns the record of an action in a situation."""
        return self[key_of(seen, action)]

    def count(self, attempt: Attempt, now: Observation) -> None:
        """Records an attempt."""
        key = key_of(attempt.before, attempt.action)
        self._tries[key] += _weight(attempt)
        if attempt.outcome.result is not Result.IMMOBILE or attempt.action.skill == "probe":
            self.last[key] = attempt
            self._ever[key] += 1
            self._lately[key] += 1
            self.waits += attempt.decision.purpose is Purpose.PATIENCE
        # The player has control again, or a new turn in a battle, so waits are counted afresh.
        is_its_turn = attempt.effect.mode == (Mode.BUSY, Mode.MENU) and now.position is None
        if is_its_turn or attempt.effect.mode == (Mode.BUSY, Mode.WORLD):
            self.waits = 0
        if attempt.effect.closed and attempt.action.skill != "probe":
            # The buttons that are left may be a toolbar, with the player free again.
            probe = key_of(now, Action(skill="probe"))
            self.last.pop(probe, None)
            self._tries.pop(probe, None)

    def begin_again(self, *, firm: bool) -> None:
        """Lets every action be tried again."""
        self._tries.clear()
        self.waits = 0
        if firm:
            self.last.clear()
            self._lately.clear()


def key_of(observation: Observation, action: Action) -> Key:
    """Returns the key of an action in a situation."""
    if action.skill in _ON_SCREEN:
        is_dialogue = observation.mode is Mode.DIALOGUE
        situation = without_digits(observation.text) if is_dialogue else observation.interface
        if is_dialogue and action.skill == "advance":
            situation = observation.text
        # Ids may be generated each time, so buttons with one label are told apart by order.
        alike = [option.id for option in observation.options if option.label == action.label]
        later = [str(alike.index(action.target))] if action.target in alike[1:] else []
        return (observation.area, action.skill, action.label or action.target, situation, *later)
    arguments = action.arguments
    if action.skill == "wait":
        return ("wait", str(arguments.until))
    key = (observation.area, action.skill, action.target, *arguments.via, *arguments.hand)
    return (*key, arguments.drag) if arguments.drag else key


def key_for(thing: Thing) -> Key:
    """Returns the key of the action that takes an object's offer. Each tool has its own."""
    return (thing.area, thing.do, thing.id, *thing.via, *filter(None, [thing.hand, thing.verb]))


def _weight(attempt: Attempt) -> float:
    skill, result = attempt.action.skill, attempt.outcome.result
    if result is Result.INTERRUPTED:
        return _INTERRUPTED_TRY
    if result is not Result.DONE or attempt.decision.purpose is Purpose.BLIND_PRESS:
        return 1
    if skill in ("choose", "advance", "press", "fight"):
        return _LIGHT_TRY
    return 0 if skill == "roam" else 1
