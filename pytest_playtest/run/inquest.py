"""Looks at a game in which the bot has given up, and says whose fault that is."""

from dataclasses import replace

from pytest_playtest.agent import stall
from pytest_playtest.agent.beliefs.things import Role
from pytest_playtest.agent.planning.pursuit import Hindrance
from pytest_playtest.agent.rules.goals import hindrances
from pytest_playtest.core import events
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.skills import Evidence
from pytest_playtest.core.steps import Action, Decision
from pytest_playtest.core.text import clock
from pytest_playtest.diagnosis import doubts
from pytest_playtest.diagnosis.case import Case, goal_line, place, tried_line
from pytest_playtest.diagnosis.explanations import diagnose
from pytest_playtest.diagnosis.finding import Finding
from pytest_playtest.run.loop import Loop


class Inquest:
    """The bot wanders when it is stuck, so what it saw when it first was is kept too."""

    def __init__(self, loop: Loop, *, is_hasty: bool) -> None:
        self._loop = loop
        self._is_hasty = is_hasty
        self._first: tuple[Case, Finding, str] | None = None
        self._was_free_at_first = False
        loop.log.listen(self._follow)

    def failure(self, stop: Stop, wanted: str, help_status: str) -> Failure:
        """The game's fault if that has been shown, and else the bot's."""
        loop, case = self._loop, self._case(wanted)
        target = case.hindrance.thing.id if case.hindrance and case.hindrance.thing else ""
        limit = f"the limit of {loop.deadline:g} game seconds ran out; see --playtest-duration"
        if stop is Stop.DURATION and not stall.is_stalled(case.now, loop.memory):
            finding, limit = Finding("out of time", limit, doubts.OUT_OF_TIME), ""
        else:
            finding = self._inspect(case)
            if loop.session.failure:
                return loop.session.failure
        goal, first, later = goal_line(case), "", ""
        if self._first:
            then, earlier, first_goal = self._first
            first = f"stuck at {clock(then.now.elapsed)} in {then.now.area}"
            first += f", at {place(then.now.position)}" if then.now.position else ""
            has_strayed = (then.now.area, then.now.mode) != (case.now.area, case.now.mode)
            is_own_doing = self._was_free_at_first and loop.memory.is_held(case.now)
            if (finding.doubt and has_strayed) or is_own_doing:
                goal, later = first_goal, finding.cause
                finding = earlier._replace(doubt=earlier.doubt or finding.doubt or doubts.OWN_DOING)
        doubt = finding.doubt or self._reason_for_caution(finding, stop)
        lines = (
            ("goal", goal),
            ("first", first),
            ("cause", finding.cause),
            ("later", later),
            ("tried", f"{tried_line(case)}; {help_status}"),
            ("limit", limit if stop is Stop.DURATION else ""),
            *((("unsure", doubt.what), ("cure", doubt.cure)) if doubt else ()),
        )
        category = Category.STUCK if doubt else Category.STORY
        subject = f"{loop.session.stage}: {target}"
        return Failure.of(stop, category, finding.kind, *lines, subject=subject)

    def examine(self, hindrance: Hindrance | None) -> Finding:
        """What can be seen to be wrong, where a walkthrough says what should work."""
        return self._inspect(replace(self._case(""), hindrance=hindrance))

    def _inspect(self, case: Case) -> Finding:
        loop = self._loop
        target = case.hindrance.thing.id if case.hindrance and case.hindrance.thing else ""
        look = Action(skill="inspect", target=target, seconds=10)
        attempt = loop.session.step(Decision(action=look, rationale="to diagnose"), "test")
        loop.session.read_output()
        is_exit = target in loop.beliefs.things.with_role(Role.EXIT, case.now.area)
        found, answers = attempt.outcome.found, bool(attempt.effect.said)
        return diagnose(replace(case, evidence=found, is_exit=is_exit, answers_moves=answers))

    def _reason_for_caution(self, finding: Finding, stop: Stop) -> doubts.Doubt | None:
        if finding.is_plain:
            return None
        if stop is Stop.DURATION:
            return doubts.OUT_OF_TIME
        return doubts.NO_RECOVERY if self._is_hasty else None

    def _case(self, wanted: str) -> Case:
        loop, now = self._loop, self._loop.now
        hindrance = next(iter(hindrances(now, loop.memory)), None)
        grasp = loop.beliefs.controls.grasp()
        return Case(now, loop.memory, loop.history, hindrance, Evidence(), wanted, grasp=grasp)

    def _follow(self, event: events.Event) -> None:
        if isinstance(event, events.StageEntered | events.Wanted):
            self._first = None
        elif isinstance(event, events.Stuck) and self._first is None:
            case = self._case("")
            self._first = case, diagnose(case), goal_line(case)
            self._was_free_at_first = not case.memory.is_held(case.now)
