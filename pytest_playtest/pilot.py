"""The one loop: observe, decide, act, until the test has what it wants or cannot have it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NoReturn

from pytest_playtest import events
from pytest_playtest.errors import PlaythroughFailed
from pytest_playtest.godot.lockstep import Lockstep
from pytest_playtest.godot.mishaps import Mishap
from pytest_playtest.ladder import Ladder
from pytest_playtest.log import EventLog
from pytest_playtest.model import (
    Action,
    Attempt,
    Category,
    Decision,
    Observation,
    Outcome,
    Situation,
    Stop,
)
from pytest_playtest.policy import diagnosis, rules, stall
from pytest_playtest.policy.actions import waiting
from pytest_playtest.policy.case import Case, goal_line, tried_line
from pytest_playtest.policy.memory import Memory, Rule
from pytest_playtest.policy.watch import Watch
from pytest_playtest.settings import Settings
from pytest_playtest.verdict import Verdict

_MOST_STUCK_PICTURES = 12
_SAME_FORCED_MOVES = 3
_MOST_FORCED = 30
_REST = waiting(5)


class Pilot:
    """Decides and acts in one game. How things stand is kept in `verdict`."""

    def __init__(
        self,
        game: Lockstep,
        settings: Settings,
        log: EventLog,
        verdict: Verdict,
        own_rules: Sequence[Rule] = (),
    ) -> None:
        self.invariants: list[tuple[str, Callable[[Observation], object]]] = []
        self.memory = Memory(settings)
        self.watch = Watch(game.story, game.observation)
        self.ladder = Ladder(settings, log, game.keep_responding)
        self._game = game
        self._settings = settings
        self._log = log
        self._verdict = verdict
        self._rules = (*own_rules, *rules.RULES)
        self._stall: stall.Stall | None = None
        self._given_up = False
        self._stuck_points = 0
        self._handovers = game.handovers
        self._deadline = settings.duration
        self.memory.see(game.observation)

    def reach(self, stage: str) -> None:
        """Play until a stage has been seen."""
        __tracebackhide__ = True
        self._verdict.check_stage(stage)
        self._play(stage, lambda: stage in self._game.stages, is_stage=True)

    def until(self, predicate: Callable[[Observation], object], name: str) -> None:
        """Play until a condition holds."""
        __tracebackhide__ = True
        self._play(name, lambda: predicate(self._game.observation), is_stage=False)

    def explore(self, seconds: float) -> None:
        """Roam for so long. When all has been tried, it is all tried again."""
        __tracebackhide__ = True
        self._begin(f"{seconds:g} s of exploring", is_stage=False, roaming=True)
        self._deadline = min(self._log.elapsed + seconds, self._settings.duration)
        while self._log.elapsed < self._deadline:
            if self._game.mishap and self._game.mishap.stop is Stop.GAME_QUIT:
                self._log.write(events.Noted(topic="finding", text="The game quit by itself."))
                break
            self._check()
            decision = self._by_rule()
            if decision is None:
                self.memory.start_over(self._game.observation)
                decision = Decision(action=_REST, rationale="all has been tried", rule="rest")
            self.take(decision)
        else:
            self._check()
        if doubt := stall.doubt_about_exploring(self._game.observation, self.memory):
            self._log.write(events.Noted(topic="finding", text=doubt))
        self._verdict.succeed(Stop.DURATION)

    def take(self, decision: Decision) -> Outcome:
        """Log a decision, carry it out and remember what came of it."""
        before, action = self._game.observation, decision.action
        left = max(self._deadline - self._log.elapsed, 0.1)
        if action.seconds > left:
            action = action.model_copy(update={"seconds": left})
        why = decision.model_dump(exclude={"action"})
        self._log.write(events.Decided(choice=action.id, details=action, **why))
        outcome = self._game.do(action)
        now = self._game.observation
        if self._game.handovers > self._handovers:
            self._plan_afresh()
            return outcome
        attempt = Attempt(before=before, decision=decision, outcome=outcome, ended=now.elapsed)
        if gains := self.memory.see(now, attempt):
            self._log.write(events.Progressed(what=max(gains, key=lambda gain: gain.firm).what))
            self.ladder.progressed(firm=any(gain.firm for gain in gains))
            self._given_up = False
        for finding in self.watch.findings(now):
            self._log.write(events.Noted(topic="finding", text=finding))
        return outcome

    def _plan_afresh(self) -> None:
        """A person has played, so nothing that came of it is the last action's doing."""
        memory, now = self.memory, self._game.observation
        self._handovers = self._game.handovers
        self._given_up = memory.immobile = self.watch.from_the_start = False
        memory.routine, memory.replies, memory.interaction = [], [], None
        memory.see(now)
        memory.begin_again(now, firm=True)

    def _begin(self, wanted: str, *, is_stage: bool, roaming: bool = False) -> None:
        __tracebackhide__ = True
        self._verdict.want(wanted, is_stage=is_stage)
        self.ladder.progressed()
        self._log.write(events.Wanted(wanted=wanted))
        self._deadline = self._settings.duration
        self._given_up = False
        self.memory.roaming = roaming
        self.memory.see(self._game.observation)
        self.memory.begin_again(self._game.observation, firm=True)

    def _play(self, wanted: str, is_done: Callable[[], object], *, is_stage: bool) -> None:
        __tracebackhide__ = True
        self._begin(wanted, is_stage=is_stage)
        while True:
            mishap = self._game.mishap
            # A game may well quit on the frame on which it ends.
            if not (mishap and mishap.stop is Stop.GAME_QUIT and is_done()):
                self._check()
            if is_done():
                break
            if self._log.elapsed >= self._deadline:
                self._give_up(Stop.DURATION)
            if is_stage and (ending := self.watch.ending(self._game.observation)):
                cause = f'the story ended at "{ending}" without passing "{wanted}"'
                self._fail(Mishap(Stop.BLOCKED, Category.STORY, "story ended", ("cause", cause)))
            decision = self._decide()
            if decision is None:
                self._give_up(Stop.BUDGET if self.ladder.out_of_money else Stop.BLOCKED)
            self.take(decision)
        ended = set(self.watch.endings) & set(self._game.stages)
        self._verdict.succeed(Stop.STORY_COMPLETED if ended else Stop.STAGE_REACHED)

    def _check(self) -> None:
        __tracebackhide__ = True
        if self._game.mishap:
            self._fail(self._game.mishap)
        if not self.memory.roaming and (cause := self.watch.skipped_gate(self._game.stages)):
            self._fail(Mishap(Stop.BLOCKED, Category.STORY, "gate does not hold", ("cause", cause)))
        for name, holds in self.invariants:
            if not holds(self._game.observation):
                line = ("cause", f'"{name}" no longer holds')
                self._fail(Mishap(Stop.CHECK_FAILED, Category.STORY, "invariant broken", line))

    def _decide(self) -> Decision | None:
        now = self._game.observation
        if self._settings.mode == "jev" and (decision := self._by_model()):
            return decision
        if decision := self.ladder.recall(self._situation, now):
            return decision
        if not self._given_up and (decision := self._by_rule()):
            return decision
        self._given_up = True
        return self._by_model()

    def _by_rule(self) -> Decision | None:
        now, memory = self._game.observation, self.memory
        if overdue := stall.overdue(now, memory):
            self._note_stall(overdue)
            return None
        if decision := rules.decide(now, memory, self._rules):
            return decision
        if memory.roaming and now.mode == "world" and not memory.immobile:
            return None
        self._note_stall(stall.why_no_answer(now, memory))
        return rules.decide(now, memory, rules.RECOVERY)

    def _by_model(self) -> Decision | None:
        if not self.ladder.has_help:
            return None
        situation = self._situation()
        if len(situation.offered) == 1:
            forced = situation.offered[0]
            # Not `tries`: the rules may have worn out a line that a model has to get past again.
            screen = (situation.observation.text, forced)
            lately = situation.recent[-_SAME_FORCED_MOVES:]
            is_stuck = lately and all((a.before.text, a.decision.action) == screen for a in lately)
            if not is_stuck and self.memory.tries(situation.observation, forced) < _MOST_FORCED:
                return Decision(action=forced, rationale="nothing else can be done", rule="forced")
            return None
        return self.ladder.ask(situation)

    def _situation(self) -> Situation:
        signals = (": ".join(self._stall),) if self._stall else ()
        return stall.situation(self._game.observation, self.memory, self._verdict.wanted, signals)

    def _note_stall(self, found: stall.Stall) -> None:
        """Record a stuck point, once until the story moves again."""
        now = self._game.observation
        if self.memory.stuck_since is not None:
            return
        self._stall = found
        self.memory.stuck_since = now.elapsed
        place = {"stage": now.stage, "area": now.area, "position": now.position}
        self._log.write(events.Stuck.model_validate(found._asdict() | place))
        self._stuck_points += 1
        if self._stuck_points <= _MOST_STUCK_PICTURES:
            self._game.extras["picture"] = "stuck"

    def _give_up(self, stop: Stop) -> NoReturn:
        __tracebackhide__ = True
        now = self._game.observation
        hindrance = next(iter(rules.hindrances(now, self.memory)), None)
        case = Case(now, self.memory, hindrance, {}, self._verdict.wanted)
        limit = f"the limit of {self._deadline:g} game seconds ran out; see --playtest-duration"
        if stop is Stop.DURATION and not stall.is_stalled(now, self.memory):
            finding, limit = diagnosis.Finding("out of time", limit), ""
        else:
            target = hindrance.thing.id if hindrance and hindrance.thing else ""
            evidence = self._game.do(Action(skill="inspect", target=target, seconds=10)).evidence
            if self._game.mishap:
                self._fail(self._game.mishap)
            finding = diagnosis.diagnose(replace(case, evidence=evidence))
        lines = (
            ("goal", goal_line(case)),
            ("cause", finding.cause),
            ("tried", f"{tried_line(case)}; {self.ladder.status}"),
            ("limit", limit if stop is Stop.DURATION else ""),
        )
        self._fail(Mishap(stop, Category.STORY, finding.kind, *lines))

    def _fail(self, mishap: Mishap) -> NoReturn:
        __tracebackhide__ = True
        raise PlaythroughFailed(self._verdict.fail(mishap, self.memory).text)
