"""Looks at a game in which the bot has given up, and says whose fault that is."""

from dataclasses import replace

from pytest_playtest.agent import stall
from pytest_playtest.agent.beliefs.things import Role
from pytest_playtest.agent.planning.pursuit import Hindrance
from pytest_playtest.agent.rules.goals import hindrances
from pytest_playtest.agent.rules.patience import PATIENCE_SECONDS
from pytest_playtest.core import events
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.skills import Evidence
from pytest_playtest.core.steps import Action, Decision
from pytest_playtest.core.text import clock, counted, place
from pytest_playtest.diagnosis import doubts, ends, screens
from pytest_playtest.diagnosis.case import Case, Finding, goal_line, tried_line
from pytest_playtest.diagnosis.explanations import diagnose
from pytest_playtest.run.loop import Loop

_NEVER_GOT_IN = "The bot never got into the game: it met no player, hotspot or line of dialogue."
_NO_PLAYER = "No player was found. If the game has one, return it from the adapter's player()."
_LONG_HOLD_SECONDS = 60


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
        is_stuck = loop.memory.progress.stuck_since or stall.held_for(case.now, loop.memory)
        if stop is Stop.DURATION and not (is_stuck or screens.going_round(case)):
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
        haste = doubts.NO_RECOVERY if loop.settings.fail_fast else None
        haste = doubts.OUT_OF_TIME if stop is Stop.DURATION else haste
        doubt = finding.doubt or (None if finding.is_plain else haste)
        losses = [*ends.losses(case).values()]
        lost = f"{counted(len(losses), 'time')}; last, {losses[-1]}" if losses else ""
        lines = (
            ("goal", goal),
            ("first", first),
            ("cause", finding.cause),
            ("later", later),
            ("lost", "" if losses == [finding.cause] else lost),
            ("tried", f"{tried_line(case)}; {help_status}"),
            ("limit", limit if stop is Stop.DURATION else ""),
            *((("unsure", doubt.what), ("cure", doubt.cure)) if doubt else ()),
        )
        category = Category.STUCK if doubt else Category.STORY
        subject = f"{loop.session.stage}: {case.target}"
        return Failure.of(stop, category, finding.kind, *lines, subject=subject)

    def after_exploring(self, *, must_enter: bool, has_ended: bool) -> Failure | None:
        """Why exploring fails: it never got in, or was held other than at an end of the story."""
        loop, session = self._loop, self._loop.session
        is_in, held_for = stall.has_entered(loop.memory), stall.held_for(loop.now, loop.memory)
        if not is_in and any("scn" in told for told in session.missing_files):
            cause = ("cause", "the first screens lead to a scene that is not there")
            return Failure.of(Stop.BLOCKED, Category.STORY, "missing file", cause)
        is_held = held_for > _LONG_HOLD_SECONDS and not (has_ended or session.failure)
        if is_held if is_in else must_enter:
            stop = Stop.BLOCKED if held_for > PATIENCE_SECONDS or session.failure else Stop.DURATION
            failure = self.failure(stop, "", "exploring asks no model")
            # A last page that nothing names holds the bot just as a broken one would.
            is_a_page = loop.now.position is None and failure.kind != screens.LOCK_UP
            is_an_end = is_a_page or failure.kind in (ends.STORY_ENDED, ends.GAME_OVER)
            if session.failure or not (is_in and is_an_end):
                held = f"The bot was held for the last {held_for:.0f} s."
                return failure.adding(("explore", held if is_in else _NEVER_GOT_IN))
            loop.log.note("finding", f"Exploring ended early: {dict(failure.lines)['cause']}")
        if not loop.memory.atlas.visited:
            loop.log.note("finding", _NO_PLAYER if is_in else _NEVER_GOT_IN)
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

    def _case(self, wanted: str) -> Case:
        loop, now = self._loop, self._loop.now
        hindrance = next(iter(hindrances(now, loop.memory)), None)
        case = Case(now, loop.memory, hindrance, Evidence(), wanted, story=loop.session.story)
        return replace(case, grasp=loop.beliefs.controls.grasp(), trace=loop.session.trace)

    def _follow(self, event: events.Event) -> None:
        if isinstance(event, events.StageEntered | events.Wanted):
            self._first = None
        elif isinstance(event, events.Stuck) and self._first is None:
            case = self._case("")
            self._first = case, diagnose(case), goal_line(case)
            self._was_free_at_first = not case.memory.is_held(case.now)
