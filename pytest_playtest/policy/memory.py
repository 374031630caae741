"""What the bot remembers. Rules only read it; the bot tells it of each action."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from pytest_playtest.model import (
    Action,
    Amounts,
    Attempt,
    Decision,
    Mode,
    Observation,
    Position,
    Result,
    Thing,
)
from pytest_playtest.policy.atlas import Atlas
from pytest_playtest.policy.progress import Bests, Gain
from pytest_playtest.policy.words import find, without_digits
from pytest_playtest.settings import Settings

T = TypeVar("T")
Key = tuple[str, ...]

TRIES = 3
WORLD_SKILLS = frozenset({"use", "goto", "follow", "fight", "roam"})

# A reply may lie behind another, or may never be offered again.
_MOST_VAIN_TALKS = 2
_REMEMBERED = 40
# A fight takes many presses of one button, and being interrupted is no fault of the action's.
_LIGHT_TRY = 0.1
_INTERRUPTED_TRY = 0.25


class Memory:
    """A run's history, as far as decisions need it. `tries` and `recent` are the public part."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.recent: deque[Attempt] = deque(maxlen=_REMEMBERED)
        """The latest attempts, oldest first."""
        self.atlas = Atlas()
        self.roaming = False
        """Whether the test asked for exploring, so that the game's goals do not count."""
        self.meter_tops: Amounts = {}
        self.replies: list[str] = []
        """The choices that the last thing was used for, and that have not come up yet."""
        self.routine: list[Sequence[str]] = []
        self.waits = 0
        """How often the bot has waited for something to happen, since the last progress."""
        self.progress_at = 0.0
        self.story_at = 0.0
        """When the last firm progress was made."""
        self.free_at = 0.0
        """When the player last moved, or the game last showed something new."""
        self.idle_decisions = 0
        self.stuck_since: float | None = None
        self.immobile = False
        self.last: dict[Key, Attempt] = {}
        """The latest attempt at each action, since the last firm progress."""
        self.interaction: Attempt | None = None
        """The latest attempt that touched something in the world."""
        self.reply: Attempt | None = None
        """The latest choice made since then."""
        self.paused_by: Attempt | None = None
        self.closed_paused: Attempt | None = None
        """What first closed a screen since then, and left the tree paused."""
        self.transition: tuple[Attempt, str] | None = None
        """What last led to another place, and the area of that."""
        self.arrival: Position | None = None
        """Where the game last put the player."""
        self.lost_footing: Attempt | None = None
        """The walk in which the player was first found falling, or inside something."""
        self.misled: tuple[Thing, str] | None = None
        """An exit that led to another area than it should, and which."""
        self.order: list[str] = []
        """The things used and replies chosen, without repeats."""
        self.mashes: list[Attempt] = []
        self.unasked: defaultdict[tuple[str, str], set[Key]] = defaultdict(set)
        """For each (area, thing), the replies that it offered and that were never chosen."""
        self.responsive: set[tuple[str, str]] = set()
        self.detours: Counter[str] = Counter()
        self._vain_talks: Counter[tuple[str, str]] = Counter()
        self._bests = Bests()
        self._tries: defaultdict[Key, float] = defaultdict(float)
        self._in_stretch: Counter[Key] = Counter()
        self._ever: Counter[Key] = Counter()

    def tries(self, observation: Observation, action: Action) -> float:
        """How often an action was tried in this situation since the last progress."""
        return self._tries.get(key_of(observation, action), 0)

    def may_try(self, observation: Observation, action: Action, limit: float = TRIES) -> bool:
        """Whether it is worth another try. Each wait earns one, as the game may have moved on."""
        return self.tries(observation, action) < limit + self.waits

    def times(self, key: Key) -> int:
        """How often an action was ever taken."""
        return self._ever[key]

    def times_lately(self, key: Key) -> int:
        """How often an action was taken since the last firm progress."""
        return self._in_stretch[key]

    def is_fresh(self, key: Key) -> bool:
        """Whether an action is untried since the last progress (firm progress, if barred)."""
        last = self.last.get(key)
        barred = last is not None and last.outcome.result is Result.UNREACHABLE
        return self._tries.get(key, 0) < 1 and not barred

    def in_style(self, items: Sequence[T], *salt: object) -> list[T]:
        """As they are, or for a wanderer in an order that depends only on the seed and `salt`."""
        ordered = list(items)
        if self.settings.style == "wanderer":
            self.dice(*salt).shuffle(ordered)
        return ordered

    def dice(self, *salt: object) -> random.Random:
        """Random numbers that are the same whenever the seed and `salt` are."""
        return random.Random(f"{self.settings.seed}{salt}")

    def see(self, now: Observation, attempt: Attempt | None = None) -> list[Gain]:
        """Take in the game's state and the attempt that led to it. Returns the progress made."""
        if attempt is not None and now.area != attempt.before.area:
            self.arrival = None
        self.arrival = self.arrival or now.position
        if attempt is not None:
            self._count(attempt)
            self._follow(attempt, now)
            self._trace(attempt, now)
            self.atlas.see_barriers(attempt)
        if now.mode is Mode.WORLD or now.area not in self.atlas.visited:
            self.atlas.see(now)
        for name, amount in now.meters.items():
            if amount > self.meter_tops.get(name, 0):
                self.meter_tops[name] = amount
        gains = self._bests.gains(attempt, now)
        if gains or (attempt and attempt.before.position != now.position):
            self.free_at = now.elapsed
        if gains:
            self.begin_again(now, firm=any(gain.firm for gain in gains))
        return gains

    def begin_again(self, now: Observation, *, firm: bool) -> None:
        """Let everything be tried anew."""
        self._tries.clear()
        self.waits = self.idle_decisions = 0
        self.progress_at = now.elapsed
        if firm:
            self.story_at = now.elapsed
            self.stuck_since = None
            self.last.clear()
            self._in_stretch.clear()

    def start_over(self, now: Observation) -> None:
        """Forget what was tried, so that an explorer who has seen everything goes round again."""
        self._ever.clear()
        stuck_since = self.stuck_since
        self.begin_again(now, firm=True)
        self.stuck_since = stuck_since

    def _count(self, attempt: Attempt) -> None:
        action, result = attempt.decision.action, attempt.outcome.result
        key = key_of(attempt.before, action)
        self.recent.append(attempt)
        self.idle_decisions += action.skill not in ("roam", "wait")
        if result is Result.IMMOBILE and action.skill != "probe":
            self._tries[key] += 1
            return
        self.last[key] = attempt
        self._ever[key] += 1
        self._in_stretch[key] += 1
        if result is Result.INTERRUPTED:
            self._tries[key] += _INTERRUPTED_TRY
        elif "learn" in action.options:
            self._tries[key] += 1
        elif result is Result.DONE and action.skill in ("choose", "advance", "press", "fight"):
            self._tries[key] += _LIGHT_TRY
        elif result.failed or action.skill != "roam":
            self._tries[key] += 1
        self.waits += attempt.decision.rule == "patience"
        self.detours[attempt.before.stage] += attempt.decision.rule == "detour"

    def _follow(self, attempt: Attempt, now: Observation) -> None:
        """Keep the place in a routine or a list of replies."""
        action, result = attempt.decision.action, attempt.outcome.result
        if "then" in action.options:
            # A step may work and show nothing, as picking a tool often does.
            broke_off = result.failed and result is not Result.NO_EFFECT
            self.routine = [] if broke_off else action.options["then"]
        elif action.skill in WORLD_SKILLS:
            self.routine = []
        if action.skill in WORLD_SKILLS or "via" in action.options:
            self.replies = list(action.options.get("via", ()))
        elif action.skill == "choose" and self.replies:
            chosen = [o for o in attempt.before.options if o.id == action.target]
            if find(chosen, self.replies[0]) and result is not Result.COVERED:
                del self.replies[0]
        if action.skill in WORLD_SKILLS or action.skill == "probe":
            self.immobile = result is Result.IMMOBILE
        # Each turn of a battle is waited for afresh.
        if now.position is None and (attempt.before.mode, now.mode) == (Mode.BUSY, Mode.MENU):
            self.waits = 0
        if now.mode is not attempt.before.mode or now.area != attempt.before.area:
            self.immobile = False
        if attempt.before.mode is Mode.BUSY and now.mode is Mode.WORLD:
            self.waits = 0
        if "learn" in action.options and now.mode is Mode.DIALOGUE and self.reply:
            # A frozen player has talked again. Another reply might free it, and hide the fault.
            self.replies = [self.reply.decision.action.label]

    def _trace(self, attempt: Attempt, now: Observation) -> None:
        """Keep what led to what, for the map and for a diagnosis."""
        action, outcome, before = attempt.decision.action, attempt.outcome, attempt.before
        touched = outcome.result in (Result.DONE, Result.INTERRUPTED, Result.NO_EFFECT)
        if action.skill in WORLD_SKILLS and touched:
            self.interaction, self.reply = attempt, None
            place = (before.area, action.target)
            self._vain_talks[place] += 1
            if self._vain_talks[place] > _MOST_VAIN_TALKS:
                self.unasked.pop(place, None)
        elif action.skill == "choose":
            self.reply = attempt
        done = outcome.result is Result.DONE
        reply = action.skill == "choose" and before.position is not None
        if done and (action.skill == "use" or reply) and action.label not in self.order:
            self.order.append(action.label)
        if outcome.evidence.keys() & {"falling", "inside"}:
            self.lost_footing = self.lost_footing or attempt
        elif action.skill in WORLD_SKILLS:
            self.lost_footing = None
        if "mashed" in outcome.evidence:
            self.mashes = [*self.mashes[-2:], attempt]
        if now.paused and not before.paused:
            self.paused_by, self.closed_paused = attempt, None
        if _closed_something(attempt, now):
            self.closed_paused = self.closed_paused or (attempt if now.paused else None)
            # The buttons that are left may be a toolbar, with the player free again.
            probe = key_of(now, Action(skill="probe"))
            self.last.pop(probe, None)
            self._tries.pop(probe, None)
        if self.interaction is not None:
            self._trace_effects(self.interaction, attempt, now)
        if "put_at" in outcome.evidence and now.area == before.area:
            self.arrival = tuple(outcome.evidence["put_at"])
            walked = action.skill in WORLD_SKILLS
            self.transition = (attempt if walked else self.interaction or attempt, now.area)

    def _trace_effects(self, cause: Attempt, attempt: Attempt, now: Observation) -> None:
        action, before = attempt.decision.action, attempt.before
        done = attempt.outcome.result is Result.DONE
        place = (cause.before.area, cause.decision.action.target)
        if now.mode is not Mode.WORLD or (cause is attempt and done and action.skill == "use"):
            self.responsive.add(place)
        if now.mode is Mode.DIALOGUE:
            replies = [o for o in now.options if not (o.disabled or o.hud or o.kind == "field")]
            keys = [key_of(now, choosing(o.id, o.label)) for o in replies]
            self.unasked[place] |= {key for key in keys if not self._ever[key]}
        if key_of(before, action) in self.unasked[place]:
            self.unasked[place].remove(key_of(before, action))
            del self._vain_talks[place]
        if now.area != before.area:
            self.transition = (cause, now.area)
            for door in cause.before.things:
                if door.id == place[1] and door.to and before.area == door.area:
                    self.misled = self.misled if door.to == now.area else (door, now.area)
            # A battle screen is no area to walk in, so the opponent is no door.
            arrived = now.area != cause.before.area and now.position is not None
            if arrived and place[1] and cause.decision.rule != "goal":
                self.atlas.leads_to[place] = now.area


Rule = Callable[[Observation, Memory], Decision | None]
"""A rule gives a decision, or None to let the next rule answer."""


def _closed_something(attempt: Attempt, now: Observation) -> bool:
    before, after = (set(without_digits(seen.text).split("\n")) for seen in (attempt.before, now))
    return attempt.decision.action.skill != "probe" and after - {""} < before - {""}


def choosing(option_id: str, label: str) -> Action:
    """The action that picks an option."""
    return Action(skill="choose", target=option_id, label=label, seconds=20)


def key_of(observation: Observation, action: Action) -> Key:
    """What tells one action in one situation from all others."""
    if action.skill == "wait":
        return ("wait", str(action.options.get("until", "")))
    if action.skill in ("choose", "advance", "press", "type", "probe"):
        talking = observation.mode is Mode.DIALOGUE
        situation = without_digits(observation.text) if talking else observation.interface
        if talking and action.skill == "advance":
            situation = observation.text
        # Ids may be made up anew each time, so buttons that read alike are told apart by order.
        alike = [option.id for option in observation.options if option.label == action.label]
        later = [str(alike.index(action.target))] if action.target in alike[1:] else []
        return (observation.area, action.skill, action.label or action.target, situation, *later)
    ways = (*action.options.get("via", ()), *action.options.get("hand", ()))
    return (observation.area, action.skill, action.target, *ways)


def key_for(thing: Thing) -> Key:
    """The key of the action that takes a thing's offer. A plot has one offer for each tool."""
    return (thing.area, thing.do, thing.id, *thing.via, *filter(None, [thing.hand]))
