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
from pytest_playtest.core.text import clock, place
from pytest_playtest.diagnosis import doubts
from pytest_playtest.diagnosis.case import Case, Doubt, Finding, goal_line, tried_line
from pytest_playtest.diagnosis.explanations import diagnose
from pytest_playtest.run.loop import Loop

_NEVER_GOT_IN = "The bot never got into the game: it met no player, hotspot or line of dialogue."


class StuckDiagnoser:
    """Gathers the evidence for a diagnosis.

    The bot wanders when it is stuck, so what it saw when it first was is kept too.
    """

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._first: tuple[Case, Finding, str] | None = None
        self._was_free_at_first = False
        loop.log.listen(self._follow)

    def failure(self, stop: Stop, wanted: str = "", help_status: str = "") -> Failure:
        """The game's fault if that has been shown, and else the bot's."""
        loop, case = self._loop, self._case(wanted)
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
        subject = f"{loop.session.stage}: {case.target}"
        return Failure.of(stop, category, finding.kind, *lines, subject=subject)

    def after_exploring(self, *, must_enter: bool, has_ended: bool) -> Failure | None:
        """Evidence against the game, or else the bot's failure to get into it."""
        now, memory, session = self._loop.now, self._loop.memory, self._loop.session
        has_entered = memory.history.has_talked_or_started or bool(memory.atlas.visited)
        if not has_entered and any("scn" in told for told in session.missing_files):
            cause = ("cause", "the first screens lead to a scene that is not there")
            return Failure.of(Stop.BLOCKED, Category.STORY, "missing file", cause)
        # A last screen that nothing names holds the bot just as a broken one would.
        has_ended |= has_entered and now.position is None
        doubt = stall.doubt_about_exploring(now, memory)
        is_held = doubt and memory.progress.stuck_since is not None and not has_ended
        is_shut_out = must_enter and not has_entered
        if (is_held or is_shut_out) and not session.failure:
            failure = self.failure(Stop.BLOCKED, "", "exploring asks no model")
            if is_shut_out or failure.category is not Category.STUCK:
                return failure
        if doubt := stall.doubt_about_exploring(self._loop.now, memory):
            self._loop.log.note("finding", doubt)
        if not has_entered:
            self._loop.log.note("finding", _NEVER_GOT_IN)
        return None

    def examine(self, hindrance: Hindrance | None) -> Finding:
        """What can be seen to be wrong, where a walkthrough says what should work."""
        return self._inspect(replace(self._case(""), hindrance=hindrance))

    def _inspect(self, case: Case) -> Finding:
        loop, target = self._loop, case.target
        look = Action(skill="inspect", target=target, seconds=10)
        attempt = loop.session.step(Decision(action=look, rationale="to diagnose"), "test")
        loop.session.read_output()
        is_exit = target in loop.beliefs.things.with_role(Role.EXIT, case.now.area)
        found, answers = attempt.outcome.found, bool(attempt.effect.said)
        return diagnose(replace(case, evidence=found, is_exit=is_exit, answers_moves=answers))

    def _reason_for_caution(self, finding: Finding, stop: Stop) -> Doubt | None:
        if finding.is_plain:
            return None
        if stop is Stop.DURATION:
            return doubts.OUT_OF_TIME
        return doubts.NO_RECOVERY if self._loop.settings.fail_fast else None

    def _case(self, wanted: str) -> Case:
        loop, now = self._loop, self._loop.now
        hindrance = next(iter(hindrances(now, loop.memory)), None)
        grasp = loop.beliefs.controls.grasp()
        return Case(now, loop.memory, hindrance, Evidence(), wanted, grasp=grasp)

    def _follow(self, event: events.Event) -> None:
        if isinstance(event, events.StageEntered | events.Wanted):
            self._first = None
        elif isinstance(event, events.Stuck) and self._first is None:
            case = self._case("")
            self._first = case, diagnose(case), goal_line(case)
            self._was_free_at_first = not case.memory.is_held(case.now)
