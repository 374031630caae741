"""Decides the bot's next action, by asking plans, rules, a search and a model in turn."""

from collections.abc import Callable

from pytest_playtest.agent import stall
from pytest_playtest.agent.actions import waiting
from pytest_playtest.agent.offers import on_offer
from pytest_playtest.agent.rules.order import RECOVERY
from pytest_playtest.assist.escalation import Escalation
from pytest_playtest.core import events
from pytest_playtest.core.decisions import Decision, Situation
from pytest_playtest.core.failure import Failure, Stop
from pytest_playtest.diagnosis.screens import unmet_choice
from pytest_playtest.run.diagnoser import StuckDiagnoser
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.plans import Plans
from pytest_playtest.run.recovery import Recovery, TrialGuard

_MOST_STUCK_PICTURES = 12
# When only one action is possible, the bot takes it without asking a model, up to these limits.
_MOST_FORCED_IN_A_ROW = 3
_MOST_FORCED = 30
_AFTER_SEARCH = Decision(action=waiting(0.1), rationale="a search found this route", rule="search")
_REST = Decision(action=waiting(5), rationale="everything has been tried", rule="rest")


class Decider:
    """Chooses each action. When stuck it escalates from free help to paid, until any progress."""

    def __init__(self, loop: Loop, wanted: str) -> None:
        # This listener comes first, so that a model's current turn is credited for a new goal.
        loop.log.listen(self._notice)
        loop.on_progress = self._progressed
        loop.after_step = TrialGuard(loop).follow
        self.escalation = Escalation(loop.settings, loop.log, loop.session.keep_responding)
        self.plans = Plans(loop)
        self.recovery = Recovery(loop)
        self._diagnoser = StuckDiagnoser(loop)
        self._loop, self._wanted = loop, wanted
        self._stall: stall.Stall | None = None
        self._rules_gave_up = self._plan_conflicts = False
        self._stuck_points = 0

    def close(self) -> None:
        """Save the plans. Dropped plans are removed first, as a model may have found them again."""
        self.plans.close()
        self.escalation.close()

    def decide(self, go_back: Callable[[], bool]) -> Decision | None:
        """Return the next decision, or None if there is nothing left to try.

        `go_back` searches for other choices, and returns whether that got the game further.
        """
        decision, loop = self._ask_in_turn(go_back), self._loop
        choices = loop.memory.choices
        if decision and self.plans.leader and choices.is_passed_over_by(loop.now, decision.action):
            # The plan was made for a test with other choices.
            self.plans.interrupt()
            self._plan_conflicts = True
            return loop.by_rule()
        return decision

    def roam(self) -> Decision:
        """Return the next decision for exploring. Once everything is tried, it starts over."""
        if decision := self._by_rule():
            return decision
        self._loop.memory.start_over(self._loop.now)
        return _REST

    def rescue(self, problem: str) -> Decision | None:
        """Return what a model would do about a walkthrough step that has failed."""
        self._stall = stall.Stall("step failed", problem)
        self._note_stall(self._stall)
        return self._by_model()

    def give_up(self, stop: Stop) -> Failure:
        """Return the diagnosis of why the bot is stuck, and what each kind of help achieved."""
        dropped = "a promoted plan no longer works; " * bool(self.plans.dropped)
        return self._diagnoser.failure(stop, self._wanted, dropped + self.escalation.status)

    def judge_exploring(self, *, must_enter: bool, has_ended: bool) -> Failure | None:
        """Return why exploring must fail although it ended with no error, or None if it passes."""
        if not self._loop.session.failure and unmet_choice(self._loop.now, self._loop.memory):
            return self.give_up(Stop.BLOCKED)
        return self._diagnoser.after_exploring(must_enter=must_enter, has_ended=has_ended)

    def _ask_in_turn(self, go_back: Callable[[], bool]) -> Decision | None:
        if decision := self.plans.go_on():
            return decision
        if self._loop.settings.mode == "jev" and (decision := self._by_model()):
            return decision
        if decision := self.plans.first_try(self._wanted):
            return decision
        if not self._rules_gave_up and (decision := self._by_rule()):
            return decision
        just_gave_up, self._rules_gave_up = not self._rules_gave_up, True
        if decision := self.plans.first_try():
            return decision
        return _AFTER_SEARCH if just_gave_up and go_back() else self._as_a_last_resort()

    def _by_rule(self) -> Decision | None:
        now, memory = self._loop.now, self._loop.memory
        if overdue := stall.overdue(now, memory):
            self._note_stall(overdue)
            return None
        if decision := self._loop.by_rule():
            return decision
        if memory.roaming and not memory.is_held(now):
            return None
        if not memory.roaming and (decision := self.plans.first_try()):
            return decision
        self._note_stall(stall.why_no_answer(now, memory))
        return None if self._loop.settings.fail_fast else self._loop.by_rule(RECOVERY)

    def _progressed(self, firm: bool) -> None:
        self.plans.progressed()
        self.escalation.progressed(firm=firm)
        self._plan_conflicts &= not firm
        self._rules_gave_up = False

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Wanted):
            self._wanted = event.wanted
            self._progressed(firm=True)
        elif isinstance(event, events.Handled | events.Restored):
            self._rules_gave_up = False

    def _as_a_last_resort(self) -> Decision | None:
        if self.plans.are_left and not (self.escalation.is_in_a_turn or self._plan_conflicts):
            return self._forced(self._situation()) or self.plans.last_try() or self._by_model()
        return self._by_model()

    def _by_model(self) -> Decision | None:
        if not self.escalation.has_help:
            return None
        situation = self._situation()
        is_forced = len(situation.offered) == 1
        return self._forced(situation) if is_forced else self.escalation.ask(situation)

    def _forced(self, situation: Situation) -> Decision | None:
        if len(situation.offered) != 1:
            return None
        seen, forced = situation.observation, situation.offered[0]
        # `tries` alone is not enough: a model may need to repeat a line that the rules gave up on.
        lately = situation.recent[-_MOST_FORCED_IN_A_ROW:]
        is_stuck = lately and all((a.before.text, a.action) == (seen.text, forced) for a in lately)
        if is_stuck or self._loop.memory.tries(seen, forced) >= _MOST_FORCED:
            return None
        return Decision(action=forced, rationale="nothing else can be done", rule="forced")

    def _situation(self) -> Situation:
        now, memory = self._loop.now, self._loop.memory
        return Situation(
            observation=now,
            wanted=self._wanted,
            signals=(": ".join(self._stall),) if self._stall else (),
            offered=tuple(on_offer(now, memory).values()),
            recent=tuple(memory.recent),
        )

    def _note_stall(self, found: stall.Stall) -> None:
        """Record a stuck point, once until the story moves again."""
        now, progress = self._loop.now, self._loop.memory.progress
        if progress.stuck_since is not None:
            return
        self._stall = found
        progress.stuck_since = now.elapsed
        place = {"stage": now.stage, "area": now.area, "position": now.position}
        self._loop.log.write(events.Stuck.model_validate(found._asdict() | place))
        self._stuck_points += 1
        if self._stuck_points <= _MOST_STUCK_PICTURES:
            self._loop.session.extras["picture"] = "stuck"
