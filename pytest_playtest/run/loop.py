"""The one loop: ask an objective what to do, do it, and remember what came of it.

An objective is a generator. It yields decisions, is sent each attempt, and returns when it has what
it wanted. Reaching a stage, exploring, saving and loading are all played this way.
"""

import math
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from pytest_playtest.agent.beliefs.beliefs import Beliefs
from pytest_playtest.agent.chooser import BuiltInRule, Chooser, Rule
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.novelty import Gain
from pytest_playtest.agent.offers import alternatives_to
from pytest_playtest.agent.rules.order import RULES
from pytest_playtest.core import events
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import Observation
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.steps import Attempt, Decision
from pytest_playtest.core.trace import Step, Trace
from pytest_playtest.diagnosis.history import History
from pytest_playtest.engine.session import DoesNotRepeat, Session
from pytest_playtest.run.checkpoints.store import holds_a_save

T = TypeVar("T")
Objective = Generator[Decision, Attempt, T]

_SHORTEST_ACTION_SECONDS = 0.1


class Loop:
    """Plays one session."""

    def __init__(
        self,
        session: Session,
        beliefs: Beliefs,
        settings: Settings,
        log: EventLog,
        own_rules: Sequence[Rule],
    ) -> None:
        self.session = session
        self.beliefs = beliefs
        self.log = log
        self.chooser = Chooser()
        self._has_a_save = holds_a_save(session.recording.profile)
        self.memory = Memory(settings, has_a_save=self._has_a_save)
        self.history = History()
        self.deadline = math.inf
        """No action runs on past this game second."""
        self.keeps_score = True
        """Whether replies are learnt from. A search chooses them in its own way."""
        self.on_progress: Callable[[bool], None] = lambda _firm: None
        self._settings = settings
        self._rules: Sequence[Rule | BuiltInRule] = (*own_rules, *RULES)
        self._remember(self.now, None)

    @property
    def now(self) -> Observation:
        """What the bot sees."""
        return self.session.observation

    def play(self, objective: Objective[T]) -> T:
        """Until the objective returns or raises."""
        __tracebackhide__ = True
        try:
            decision = next(objective)
            while True:
                decision = objective.send(self._take(decision))
        except StopIteration as end:
            result: T = end.value
            return result

    def by_rule(self, rules: Sequence[BuiltInRule] | None = None) -> Decision | None:
        """What these rules would do, or else the game's own and the usual ones."""
        return self.chooser.choose(self.now, self.memory, rules or self._rules)

    def restore(self, trace: Trace) -> None:
        """Go back, or forward, to the end of a trace. Memory goes with it, and beliefs stay.

        Raises:
            DoesNotRepeat: If the same input led elsewhere. Play can go on from there.
        """
        roaming = self.memory.roaming
        self.memory, self.history = Memory(self._settings, has_a_save=self._has_a_save), History()
        self.memory.roaming = roaming
        try:
            self.session.restore(trace, self._recall)
        except DoesNotRepeat as parting:
            self.log.write(events.Noted(topic="finding", text=str(parting)))
            raise
        finally:
            self._remember(self.now, None)

    def _take(self, decision: Decision) -> Attempt:
        __tracebackhide__ = True
        session, action = self.session, decision.action
        left = max(self.deadline - self.log.elapsed, _SHORTEST_ACTION_SECONDS)
        if action.seconds > left:
            cut_short = action.model_copy(update={"seconds": left})
            decision = decision.model_copy(update={"action": cut_short})
        handovers = session.handovers
        attempt = session.step(decision, decision.level, alternatives_to(action, self.now))
        if session.handovers > handovers:
            self.memory.plan_afresh(self.now)
        elif gains := self._remember(self.now, attempt):
            self.log.write(events.Progressed(what=max(gains, key=lambda gain: gain.firm).what))
            self.on_progress(any(gain.firm for gain in gains))
        is_guessing = not (self.now.goals or self.memory.roaming or self.beliefs.knows_the_way)
        if is_guessing and self.keeps_score and self.memory.scores.wants_counts(self.now):
            self.memory.scores.see(self.now, session.counts())
        return attempt

    def _recall(self, now: Observation, step: Step, attempt: Attempt) -> None:
        if not self.memory.recent:
            self._remember(attempt.before, None)
        if step.actor == "person":
            self.memory.plan_afresh(now)
        elif step.actor != "test":
            self._remember(now, attempt)

    def _remember(self, now: Observation, attempt: Attempt | None) -> list[Gain]:
        gains = self.memory.see(now, attempt)
        self.history.see(now, attempt, self.memory.encounters.interaction)
        return gains
