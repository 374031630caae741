"""Tracks interactions with objects: how each responded, and which steps are still to come."""

from collections import Counter, defaultdict

from pytest_playtest.agent.memory.tally import Key, Tally, key_of
from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.skills import WORLD_SKILLS
from pytest_playtest.core.steps import Attempt, Place, Result, choosing

# A reply may never be offered again, so it is given up after this many dialogues without it.
_MOST_FRUITLESS_TALKS = 2
_TOUCHING = (Result.DONE, Result.INTERRUPTED, Result.NO_EFFECT)


class Encounters:
    """Which objects have responded, and which of their replies the bot has yet to give."""

    def __init__(self) -> None:
        self.interaction: Attempt | None = None
        """The latest attempt that touched something in the world."""
        self.reply: Attempt | None = None
        """The latest choice made since then."""
        self.responsive: set[Place] = set()
        self.spoke: set[Place] = set()
        self.hand_ins: set[str] = set()
        """The ids of the buttons that were pressed straight after a drag had enabled them."""
        self.unasked: defaultdict[Place, set[Key]] = defaultdict(set)
        self._fruitless_talks: Counter[Place] = Counter()

    def follow(self, attempt: Attempt, now: Observation, tally: Tally) -> None:
        """Credits whatever follows an interaction to the object that was touched."""
        action, result = attempt.action, attempt.outcome.result
        if action.skill in WORLD_SKILLS and result in _TOUCHING:
            self.interaction, self.reply = attempt, None
            self._fruitless_talks[attempt.place] += 1
            if self._fruitless_talks[attempt.place] > _MOST_FRUITLESS_TALKS:
                self.unasked.pop(attempt.place, None)
        elif action.skill == "choose":
            if (drag := self.interaction) and drag.action.arguments.drag and not self.reply:
                were_off = {it.id for it in drag.before.options if it.disabled}
                self.hand_ins |= were_off & {action.target}
            self.reply = attempt
        if self.interaction is None:
            return
        place = self.interaction.place
        was_used = self.interaction is attempt and result is Result.DONE and action.skill == "use"
        if now.mode is not Mode.WORLD or was_used:
            self.responsive.add(place)
        if now.mode is Mode.DIALOGUE:
            self.spoke.add(place)
            keys = [key_of(now, choosing(reply)) for reply in now.usable if reply.kind != "field"]
            self.unasked[place] |= {key for key in keys if not tally[key].ever}
        if (given := key_of(attempt.before, action)) in self.unasked[place]:
            self.unasked[place].remove(given)
            del self._fruitless_talks[place]
