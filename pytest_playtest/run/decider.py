"""Who decides next: the rules, a short walkthrough, recovery, a search, and last a model."""

from collections.abc import Callable

from pytest_playtest.agent import offers, stall
from pytest_playtest.agent.actions import waiting
from pytest_playtest.agent.rules.order import RECOVERY
from pytest_playtest.assist import Ladder
from pytest_playtest.core import events
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.steps import Decision, Situation
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.plans import Stretches

_MOST_STUCK_PICTURES = 12
_SAME_FORCED_MOVES = 3
_MOST_FORCED = 30
_LOOK = Decision(action=waiting(0.1), rationale="a search has found this way", rule="search")


class Decider:
    """Climbs from the free to the paid at a stuck point, and comes down again at any progress."""

    def __init__(self, loop: Loop, settings: Settings) -> None:
        self.ladder = Ladder(settings, loop.log, loop.session.keep_responding)
        self.stretches = Stretches(loop, settings)
        self.go_back: Callable[[], bool] = lambda: False
        """Searches for other choices. Returns whether the game is somewhere better now."""
        self._loop = loop
        self._model_first = settings.mode == "jev"
        self._fails_fast = settings.fail_fast
        self._wanted = ""
        self._stall: stall.Stall | None = None
        self._rules_gave_up = self._plan_clashed = False
        self._stuck_points = 0
        loop.on_progress = self._progressed
        loop.log.listen(self._notice)

    @property
    def status(self) -> str:
        """How all help fared at this stuck point, for the diagnosis."""
        dropped = "a promoted plan no longer works; " * bool(self.stretches.dropped)
        return dropped + self.ladder.status

    def close(self) -> None:
        """A plan that was dropped may have been found again, so it is taken out first."""
        self.stretches.close()
        self.ladder.close()

    def begin(self, wanted: str) -> None:
        """The test asks for something new."""
        self._wanted = wanted
        self._progressed(firm=True)

    def decide(self) -> Decision | None:
        """None when nobody has anything left to try."""
        decision, loop = self._ask_in_turn(), self._loop
        is_a_plans = any(guide.leads for guide in self.stretches.guides[-1:])
        if (
            decision
            and is_a_plans
            and loop.memory.choices.is_passed_over_by(loop.now, decision.action)
        ):
            # The plan was made for a test with other choices.
            self.stretches.interrupt()
            self._plan_clashed = True
            return loop.by_rule()
        return decision

    def _ask_in_turn(self) -> Decision | None:
        if decision := self.stretches.go_on():
            return decision
        if self._model_first and (decision := self._by_model()):
            return decision
        if decision := self.stretches.first_try(self._wanted):
            return decision
        if not self._rules_gave_up and (decision := self.by_rule()):
            return decision
        is_news, self._rules_gave_up = not self._rules_gave_up, True
        if decision := self.stretches.first_try():
            return decision
        return _LOOK if is_news and self.go_back() else self._as_a_last_resort()

    def rescue(self, trouble: str) -> Decision | None:
        """What a model would do about a step of a walkthrough that no longer holds."""
        self._note_stall(stall.Stall("step failed", trouble))
        self._stall = stall.Stall("step failed", trouble)
        return self._by_model()

    def by_rule(self) -> Decision | None:
        """The same, asking the rules alone."""
        now, memory = self._loop.now, self._loop.memory
        if overdue := stall.overdue(now, memory):
            self._note_stall(overdue)
            return None
        if decision := self._loop.by_rule():
            return decision
        if memory.roaming and not memory.is_held(now):
            return None
        if not memory.roaming and (decision := self.stretches.first_try()):
            return decision
        self._note_stall(stall.why_no_answer(now, memory))
        return None if self._fails_fast else self._loop.by_rule(RECOVERY)

    def _progressed(self, firm: bool) -> None:
        self.stretches.progressed()
        self.ladder.progressed(firm=firm)
        self._plan_clashed &= not firm
        self._rules_gave_up = False

    def _notice(self, event: events.Event) -> None:
        if isinstance(event, events.Handled | events.Restored):
            self._rules_gave_up = False

    def _as_a_last_resort(self) -> Decision | None:
        if self.stretches.are_left and not (self.ladder.is_in_a_turn or self._plan_clashed):
            return self._forced(self._situation()) or self.stretches.last_try() or self._by_model()
        return self._by_model()

    def _by_model(self) -> Decision | None:
        if not self.ladder.has_help:
            return None
        situation = self._situation()
        is_forced = len(situation.offered) == 1
        return self._forced(situation) if is_forced else self.ladder.ask(situation)

    def _forced(self, situation: Situation) -> Decision | None:
        if len(situation.offered) != 1:
            return None
        seen, forced = situation.observation, situation.offered[0]
        # Not `tries` alone: the rules may have worn out a line that a model has to get past again.
        lately = situation.recent[-_SAME_FORCED_MOVES:]
        is_stuck = lately and all((a.before.text, a.action) == (seen.text, forced) for a in lately)
        if is_stuck or self._loop.memory.tries(seen, forced) >= _MOST_FORCED:
            return None
        return Decision(action=forced, rationale="nothing else can be done", rule="forced")

    def _situation(self) -> Situation:
        signals = (": ".join(self._stall),) if self._stall else ()
        return offers.situation(self._loop.now, self._loop.memory, self._wanted, signals)

    def _note_stall(self, found: stall.Stall) -> None:
        """Record a stuck point, once until the story moves again."""
        now, headway = self._loop.now, self._loop.memory.headway
        if headway.stuck_since is not None:
            return
        self._stall = found
        headway.stuck_since = now.elapsed
        place = {"stage": now.stage, "area": now.area, "position": now.position}
        self._loop.log.write(events.Stuck.model_validate(found._asdict() | place))
        self._stuck_points += 1
        if self._stuck_points <= _MOST_STUCK_PICTURES:
            self._loop.session.extras["picture"] = "stuck"
