"""Learns which replies raise or lower a score, in a quiz or an interview that must be retaken.

A score is a number that different replies to one question change differently, and that then stays
the same until the next question. Nothing says whether it should be high or low, so each direction
is an *aim*, which is kept for as long as a round of questions teaches anything.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from pytest_playtest.core.decisions import Attempt, Place
from pytest_playtest.core.observation import Mode, Observation, Option
from pytest_playtest.core.text import without_digits

Counts = Mapping[str, float]

_LEAST_QUESTIONS = 2  # A number is a score only if it depends on the replies to this many.
_MOST_SCORES = 2
_LOOKS_AFTER_A_REPLY = 12  # Changes are credited to a reply for this many observations.
_MOST_ROUNDS = 30


@dataclass
class _Question:
    asker: Place | None
    replies: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each reply that was given, its first change to each number."""

    def changes(self, name: str) -> list[float]:
        return [it.get(name, 0) for it in self.replies.values()]

    def telling_numbers(self) -> set[str]:
        names = {name for changes in self.replies.values() for name in changes}
        return {name for name in names if len(set(self.changes(name))) > 1}


def is_a_question(seen: Observation) -> bool:
    """Whether there are several replies, which many games show as a menu."""
    return seen.mode in (Mode.DIALOGUE, Mode.MENU) and len(seen.usable) > 1


class Scores:
    """The scores found so far, learned from each reply and the numbers that change after it."""

    def __init__(self) -> None:
        self._questions: dict[str, _Question] = {}
        self._counts: Counts = {}
        self._on_screen = ""
        self._awaited: dict[str, float] = {}
        self._looks_left = 0
        self._changes: Counter[str] = Counter()
        self._repeats: Counter[str] = Counter()
        self._round: set[str] = set()
        self._rounds = 0
        self._has_learnt = False
        self._aims: list[tuple[str, int]] = []
        self._aim = 0

    @property
    def has_an_aim(self) -> bool:
        """Whether another round might go better than the last."""
        return self._aim < len(self._aims) and self._rounds < _MOST_ROUNDS

    @property
    def aim(self) -> str:
        """The current aim, in words."""
        name, sign = self._aims[self._aim]
        return f"a {'higher' if sign > 0 else 'lower'} {name}"

    def is_scored_by(self, asker: Place | None) -> bool:
        """Whether this object's questions affect the aim. None stands for the story itself."""
        asked = (it for it in self._questions.values() if it.asker == asker)
        return self.has_an_aim and any(any(it.changes(self._aims[self._aim][0])) for it in asked)

    def wants_counts(self, seen: Observation) -> bool:
        """Whether `see` has a use for the game's numbers now."""
        return is_a_question(seen) or self._looks_left > 0

    def note_reply(self, attempt: Attempt, cause: Attempt | None) -> bool:
        """Records a reply in the dialogue that `cause` began. Returns whether it is scored."""
        key, reply = _key_of(attempt.before), attempt.action.label
        if key != self._on_screen:  # The game's numbers were not read at this question.
            return False
        question = self._questions.setdefault(key, _Question(cause.place if cause else None))
        self._round.add(key)
        self._has_learnt |= reply not in question.replies
        self._awaited = question.replies[reply] = {}
        self._looks_left = _LOOKS_AFTER_A_REPLY
        return self.is_scored_by(question.asker)

    def see(self, seen: Observation, counts: Counts) -> None:
        """Records the game's numbers, and moves to the next aim if a round taught nothing."""
        for name in counts.keys() & self._counts.keys() if self._looks_left else ():
            if change := counts[name] - self._counts[name]:
                (self._repeats if name in self._awaited else self._changes)[name] += 1
                self._awaited.setdefault(name, change)
        self._counts, self._looks_left = counts, max(self._looks_left - 1, 0)
        if is_a_question(seen) or not self._looks_left:
            self._looks_left = 0
            self._choose_aims()
        key = self._on_screen = _key_of(seen)
        if key in self._round and self.is_scored_by(self._questions[key].asker):
            self._aim += not self._has_learnt
            self._rounds += 1
            self._round, self._has_learnt = set(), False

    def moved_on(self) -> None:
        """Keeps the current aim, since the story has advanced."""
        self._round, self._rounds, self._has_learnt = set(), 0, True

    def best_first(self, seen: Observation, replies: Sequence[Option]) -> list[Option]:
        """Sorts replies: helpful, then untried, then least bad. Empty if no score applies."""
        question = self._questions.get(_key_of(seen))
        if question is None or not self.is_scored_by(question.asker):
            return []
        name, sign = self._aims[self._aim]
        best = max(sign * change for it in self._questions.values() for change in it.changes(name))

        def rank(reply: Option) -> tuple[int, float]:
            if (changes := question.replies.get(reply.label)) is None:
                return 1, 0
            gain = sign * changes.get(name, 0)
            return 0 if gain > 0 or gain == best else 2, -gain

        return sorted(replies, key=rank)

    def _choose_aims(self) -> None:
        votes = Counter(name for it in self._questions.values() for name in it.telling_numbers())
        steady = (name for name in votes if self._repeats[name] * 2 <= self._changes[name])
        names = sorted(steady, key=lambda name: (-votes[name], name))
        scores = [name for name in names if votes[name] >= _LEAST_QUESTIONS][:_MOST_SCORES]
        self._aims = list(product(scores, (1, -1)))


def _key_of(seen: Observation) -> str:
    return without_digits("\n".join([seen.text, *sorted(it.label for it in seen.usable)]))
