"""The play loop: carries out decisions in one session, and updates the bot's memory.

The memory and the rules are imported when they are first needed, which in a recorded test may be
never. Until then, updates to the memory are queued.
"""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.agent.beliefs.demonstration import Demonstration
from pytest_playtest.core import events
from pytest_playtest.core.decisions import Action, Attempt, Decision
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Stop
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.trace import Trace, TraceStep
from pytest_playtest.engine.session import DoesNotRepeat, Session
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.run.checkpoints.store import contains_a_save
from pytest_playtest.run.options import PLAYTHROUGHS
from pytest_playtest.walkthroughs.files import SUFFIX, load

if TYPE_CHECKING:
    from pytest_playtest.agent.chooser import Chooser, Rule
    from pytest_playtest.agent.memory.memory import Memory

T = TypeVar("T")
Objective = Generator[Decision, Attempt, T]
"""A task that yields decisions, is sent the result of each, and returns when it is done."""
IsDone = Callable[["Loop"], object]
"""Returns whether the game has reached what the test asked for."""
_Update = Callable[["Memory", Observation], object]

_SHORTEST_ACTION_SECONDS = 0.1


def cut_short(decision: Decision, seconds: float) -> Decision:
    """Return the decision with its action limited to this many seconds."""
    seconds = max(seconds, _SHORTEST_ACTION_SECONDS)
    if decision.action.seconds <= seconds:
        return decision
    return decision.but(action=decision.action.but(seconds=seconds))


def _recordings_of(settings: Settings) -> list[Walkthrough]:
    """Load the walkthroughs in the usual folders. An unreadable one is left to its own test."""
    beside = (it.parent for it in (settings.walkthrough, settings.adapter) if it)
    folders = (*beside, settings.root / PLAYTHROUGHS, settings.game / PLAYTHROUGHS, settings.root)
    found = []
    for file in dict.fromkeys(it for each in folders for it in sorted(each.glob(f"*{SUFFIX}"))):
        with suppress(SetupError):
            found.append(load(file))
    return found


class Loop:
    """Carries out decisions in one session, and keeps the memory of their results."""

    def __init__(
        self,
        session: Session,
        beliefs: Beliefs,
        settings: Settings,
        log: EventLog,
        own_rules: Sequence["Rule"],
    ) -> None:
        self.session = session
        self.beliefs = beliefs
        self.settings = settings
        self.log = log
        self.deadline = math.inf
        """No action runs on past this game second."""
        self.learns_from_replies = True
        """Whether the bot learns from the results of replies. A search turns this off."""
        self.on_progress: Callable[[bool], None] = lambda _firm: None
        self.after_step: Callable[[Attempt], Attempt] = lambda attempt: attempt
        """Called after each action. If it undoes one, it returns an attempt with no effect."""
        self._own_rules = own_rules
        self._has_a_save = contains_a_save(session.recording.profile)
        self._memory: Memory | None = None
        self._queued_updates: list[tuple[_Update, Observation]] = []
        self._remember(lambda memory, now: memory.see(now))

    @property
    def now(self) -> Observation:
        """What the bot sees."""
        return self.session.observation

    @property
    def has_quit(self) -> bool:
        """Whether the game has ended itself."""
        return self.session.failure is not None and self.session.failure.stop is Stop.GAME_QUIT

    @property
    def memory(self) -> "Memory":
        """The bot's memory of everything since the launch."""
        if self._memory is None:
            from pytest_playtest.agent.memory.memory import Memory

            self._memory = Memory(self.settings, has_a_save=self._has_a_save)
            for update, now in self._queued_updates:
                update(self._memory, now)
            self._queued_updates.clear()
        return self._memory

    @cached_property
    def chooser(self) -> "Chooser":
        """What picks among the rules' proposals. It is not reset when the game is restored."""
        from pytest_playtest.agent.chooser import Chooser

        return Chooser()

    def look_closely(self) -> None:
        """Load full observation. Call this before deciding by the screen, goals or objects."""
        if self.session.look_closely():
            self._remember(lambda memory, now: memory.see(now))

    def by_rule(self, rules: Sequence["Rule"] = ()) -> Decision | None:
        """Return what `rules` would do, or by default the game's own and the built-in rules."""
        from pytest_playtest.agent.rules.order import RULES

        if self.beliefs.demonstration is None:
            self.beliefs.learn_from(Demonstration(_recordings_of(self.settings)))
        return self.chooser.choose(self.now, self.memory, rules or (*self._own_rules, *RULES))

    def begin(self, wanted: str, *, roaming: bool = False) -> None:
        """Log that the test has a new goal, and reset the deadline."""
        self.log.write(events.Wanted(wanted=wanted))
        self.deadline = self.settings.duration
        self._remember(lambda memory, now: memory.begin(now, roaming=roaming))

    def take(self, decision: Decision) -> Attempt:
        """Carry out one decision."""
        __tracebackhide__ = True
        session, action = self.session, decision.action
        decision = cut_short(decision, self.deadline - self.log.elapsed)
        handovers = session.handovers
        attempt = session.step(decision, decision.level, self._alternatives_to(action))
        if session.handovers > handovers:
            self._remember(lambda memory, now: memory.plan_afresh(now))
        elif self._memory is None and action.skill == "recorded":
            self._remember(lambda memory, now: memory.see(now, attempt))
        elif gains := self.memory.see(self.now, attempt):
            self.log.write(events.Progressed(what=max(gains, key=lambda gain: gain.firm).what))
            self.on_progress(any(gain.firm for gain in gains))
        is_guessing = not (self.now.goals or self.beliefs.knows_the_way or self.memory.roaming)
        if is_guessing and self.learns_from_replies and self.memory.scores.wants_counts(self.now):
            self.memory.scores.see(self.now, session.counts())
        return attempt if session.handovers > handovers else self.after_step(attempt)

    def play(self, objective: Objective[None]) -> None:
        """Carry out its decisions until it returns."""
        __tracebackhide__ = True
        with suppress(StopIteration):
            decision = next(objective)
            while True:
                decision = objective.send(self.take(decision))

    def until(
        self, objective: Objective[None], is_over: Callable[[], bool], deadline: float
    ) -> Objective[bool]:
        """Run an objective until `is_over` or the deadline, and return whether it finished."""
        with suppress(StopIteration):
            decision = next(objective)
            while not is_over() and (left := deadline - self.log.elapsed) > 0:
                attempt = yield cut_short(decision, left)
                # The objective may move on to other checks, so the current ones are tested first.
                if is_over():
                    break
                decision = objective.send(attempt)
            return False
        return True

    def restore(self, trace: Trace) -> None:
        """Bring the game and the memory to the end of a trace. Beliefs stay as they are.

        Raises:
            DoesNotRepeat: If the same input led elsewhere. Play can go on from there.
        """
        roaming, self._memory = self.memory.roaming, None
        self.memory.roaming = roaming
        try:
            self.session.restore(trace, self._remember_restored_step)
        except DoesNotRepeat as error:
            self.log.note("finding", str(error))
            raise
        finally:
            self.memory.see(self.now)

    def try_to_restore(self, trace: Trace) -> None:
        """Restore a trace. If the game does not repeat, play continues from wherever it is."""
        with suppress(DoesNotRepeat):
            self.restore(trace)

    def _alternatives_to(self, action: Action) -> list[str]:
        if action.skill in ("recorded", "gesture", "wait", "survey", "probe"):
            return []
        from pytest_playtest.agent.offers import alternatives_to

        return alternatives_to(action, self.now)

    def _remember_restored_step(self, now: Observation, step: TraceStep, attempt: Attempt) -> None:
        if not self.memory.recent:
            self.memory.see(attempt.before)
        if step.actor == "person":
            self.memory.plan_afresh(now)
        elif step.actor != "test":
            self.memory.see(now, attempt)

    def _remember(self, update: _Update) -> None:
        """Apply an update to the memory, or queue it if the memory is not loaded yet."""
        if self._memory:
            update(self._memory, self.now)
        else:
            self._queued_updates.append((update, self.now))
