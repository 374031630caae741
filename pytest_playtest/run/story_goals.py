"""The objectives that a test sets: a stage, a condition, or a spell of exploring."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from pytest_playtest.agent import stall
from pytest_playtest.agent.actions import CANCEL, waiting
from pytest_playtest.agent.beliefs.buttons import chosen_in
from pytest_playtest.core import events
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.observation import Mode, Observation, Sense
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.steps import Attempt, Decision, Purpose
from pytest_playtest.diagnosis.choices import unmet_choice
from pytest_playtest.diagnosis.story_checks import StoryChecks
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.run.decider import Decider
from pytest_playtest.run.exploration import NEVER_GOT_IN, Exploration
from pytest_playtest.run.inquest import Inquest
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.run.playback.verdict import failure_of
from pytest_playtest.run.recoveries import Recoveries
from pytest_playtest.run.verdict import Verdict

Predicate = Callable[[Observation], object]

_REST = Decision(action=waiting(5), rationale="all has been tried", rule="rest")
_MOST_UNDONE = 5
_WAYS_ON = (Sense.START, Sense.RESUME, Sense.CONFIRM)


class StoryGoals:
    """Each method is an objective for the loop. It raises the diagnosis if it cannot be met."""

    def __init__(
        self,
        loop: Loop,
        settings: Settings,
        verdict: Verdict,
        walkthrough: Walkthrough | None,
        *,
        is_new_game: bool,
    ) -> None:
        self.invariants: list[tuple[str, Predicate]] = []
        self.decider = Decider(loop, settings)
        self.go_back: Callable[[Callable[[Loop], object], int], bool] = lambda _done, _since: False
        """Searches for a play that is done, and keeps so many steps of this one."""
        self._searches = settings.search > 0 and not settings.fail_fast
        self._loop, self._session, self._log = loop, loop.session, loop.log
        self._duration = settings.duration
        self._verdict = verdict
        self._checks = StoryChecks(loop.session.story, loop.now)
        self._is_new_game = is_new_game
        self._inquest = Inquest(loop, is_hasty=settings.fail_fast)
        self._exploration = Exploration(loop, self._inquest)
        self._recoveries = Recoveries(loop)
        self._undone = 0
        self._heals, self._seed = settings.heal, settings.seed
        self._guide: WalkthroughPlayer | None = None
        if walkthrough and settings.walkthrough:
            rescue = self.decider.rescue if settings.assist else None
            self._guide = WalkthroughPlayer(loop, settings.walkthrough, walkthrough, rescue)
            if settings.start_at:
                self._guide.begin_after(settings.start_at)

    def reach(self, stage: str) -> Objective[None]:
        """Play until a stage has been seen."""
        __tracebackhide__ = True
        self._verdict.check_stage(stage)
        self._search_for(lambda other: stage in other.session.stages)
        return self._pursue(stage, partial(self._has_reached, stage), is_stage=True)

    def until(self, predicate: Predicate, name: str) -> Objective[None]:
        """Play until a condition holds."""
        self._search_for(lambda other: predicate(other.now))
        return self._pursue(name, lambda: predicate(self._loop.now), is_stage=False)

    def explore(self, seconds: float, *, must_enter: bool) -> Objective[None]:
        """Roam for so long. When all has been tried, it is all tried again."""
        __tracebackhide__ = True
        loop = self._loop
        if self._guide:
            self._guide.give_up()
        self.decider.stretches.interrupt()
        self._begin(f"{seconds:g} s of exploring", is_stage=False, roaming=True)
        loop.deadline = min(self._log.elapsed + seconds, self._duration)
        if loop.deadline < self._log.elapsed + seconds:
            self._note(f"Exploring was cut short by the duration of {self._duration:g} s.")
        while not self._has_quit_cleanly:
            self._check()
            if self._log.elapsed >= loop.deadline:
                break
            if (decision := self.decider.by_rule()) is None:
                loop.memory.start_over(loop.now)
            self._follow((yield decision or _REST))
        else:
            self._note("The game quit by itself.")
        if not self._session.failure and unmet_choice(loop.now, loop.memory):
            self._give_up(Stop.BLOCKED)
        has_ended = self._checks.ending(loop.now) is not None
        if failure := self._exploration.failure(must_enter=must_enter, has_ended=has_ended):
            self._fail(failure)
        if doubt := stall.doubt_about_exploring(loop.now, loop.memory):
            self._note(doubt)
        if not self._exploration.has_entered:
            self._note(NEVER_GOT_IN)
        self._verdict.succeed(Stop.DURATION)

    def conclude(self) -> None:
        """The test is over, and has raised nothing. It must not pass for having shown nothing."""
        diagnosis = self._verdict.diagnosis
        if not (self._verdict.wanted or self._session.trace):
            self._note("The test never let the bot play: call bot.reach, bot.until or bot.explore.")
        elif diagnosis and diagnosis.category is Category.STUCK:
            self._note(
                "The test caught a failure that shows nothing about the game: the bot was stuck."
            )
        if diagnosis is None and not self._session.failure:
            with suppress(PlaythroughFailed):
                self._check_invariants()

    def close(self) -> None:
        """Write down what the run has learnt, if that was asked for."""
        self.decider.close()
        guides = [*filter(None, [self._guide]), *self.decider.stretches.guides]
        for guide in guides if self._heals and self._verdict.diagnosis is None else ():
            guide.write_back()

    def _search_for(self, is_done: Callable[[Loop], object]) -> None:
        """What an earlier call has reached stays, and so does a walkthrough's way."""
        if self._searches and self._guide is None:
            self.decider.go_back = partial(self.go_back, is_done, len(self._session.trace))

    def _has_reached(self, stage: str) -> bool:
        """A milestone takes all the steps before it, and the adapter's word too if it has one."""
        session, guide = self._session, self._guide
        if guide is None or stage not in guide.milestones:
            return stage in session.stages
        return stage in guide.passed and stage in session.stages

    def _by_walkthrough(self, guide: WalkthroughPlayer) -> Objective[None]:
        """Take one action of it, or pass one milestone."""
        __tracebackhide__ = True
        if decision := guide.decide():
            guide.see((yield decision))
            for finding in self._checks.findings(self._loop.now):
                self._note(finding)
            while self._has_quit_cleanly and guide.leads and not guide.decide():
                pass
        elif guide.missed:
            self._fail(failure_of(guide, self._loop, self._inquest, self._seed))

    @property
    def _was_a_reply(self) -> bool:
        """Whether the last choice was one among several in a talk, unlike Play on a title."""
        choices = (it for it in reversed(self._loop.memory.recent) if it.action.skill == "choose")
        last = next(choices, None)
        return last is not None and last.before.mode is Mode.DIALOGUE

    @property
    def _has_quit(self) -> bool:
        failure = self._session.failure
        return failure is not None and failure.stop is Stop.GAME_QUIT

    @property
    def _has_quit_cleanly(self) -> bool:
        failure = self._session.failure
        return failure is not None and failure.is_a_clean_quit

    def _begin(self, wanted: str, *, is_stage: bool, roaming: bool = False) -> None:
        loop = self._loop
        self._verdict.want(wanted, is_stage=is_stage)
        self.decider.begin(wanted)
        self._log.write(events.Wanted(wanted=wanted))
        loop.deadline, loop.memory.roaming = self._duration, roaming
        loop.memory.see(loop.now)
        loop.memory.begin_again(loop.now, firm=True)

    def _pursue(
        self, wanted: str, is_done: Callable[[], object], *, is_stage: bool
    ) -> Objective[None]:
        __tracebackhide__ = True
        self._begin(wanted, is_stage=is_stage)
        # A game may well quit on the frame on which it ends.
        while not (self._has_quit_cleanly and is_done()):
            if self._has_quit_cleanly and self._was_a_reply and self.decider.go_back():
                continue
            self._check()
            if is_done():
                break
            if self._log.elapsed >= self._loop.deadline:
                self._give_up(Stop.DURATION)
            if self._guide and (self._guide.leads or self._guide.missed):
                yield from self._by_walkthrough(self._guide)
                continue
            if is_stage and (ending := self._checks.ending(self._loop.now)):
                if self.decider.go_back():
                    continue
                cause = f'the story ended at "{ending}" without passing "{wanted}"'
                lines = (
                    ("cause", cause),
                    ("cure", "name the replies that lead there in `choices`"),
                )
                self._fail(
                    Failure.of(Stop.BLOCKED, Category.STUCK, "story ended", *lines, subject=ending)
                )
            if (decision := self.decider.decide()) is None:
                self._give_up(Stop.BUDGET if self.decider.ladder.out_of_money else Stop.BLOCKED)
            attempt = yield decision
            self.decider.stretches.see(attempt)
            if not (self._has_quit and is_done()):
                self._follow(attempt)
        self._recoveries.get_on()
        ended = set(self._checks.endings) & set(self._session.stages)
        self._verdict.succeed(Stop.STORY_COMPLETED if ended else Stop.STAGE_REACHED)

    def _follow(self, attempt: Attempt) -> None:
        if self._undone < _MOST_UNDONE:
            if self._has_quit and _was_a_guess_at_a_way_out(attempt):
                self._undo(attempt, self._loop.beliefs.learn_that_it_quits(attempt))
            elif self._lost_ground(attempt):
                self._undo(
                    attempt, self._loop.beliefs.buttons.learn_harm(attempt, "undoes progress")
                )
        self._exploration.follow(attempt)
        self._recoveries.look()
        for finding in self._checks.findings(self._loop.now):
            self._note(finding)

    def _lost_ground(self, attempt: Attempt) -> bool:
        """Whether a guess at a HUD button took the story back, as dropping a key does."""
        option, stages = chosen_in(attempt), self._session.story.stages
        was, now = attempt.effect.stage or ("", "")
        if not (option and option.hud and was in stages and now in stages) or self._session.failure:
            return False
        return attempt.decision.purpose is Purpose.GUESS and stages.index(now) < stages.index(was)

    def _undo(self, attempt: Attempt, lessons: list[str]) -> None:
        """The bot's own guess did harm, which is no fault of the game's."""
        loop = self._loop
        self._undone += 1
        for lesson in lessons:
            self._log.write(events.Noted(topic="inferred", text=lesson))
        loop.chooser.rule_out(attempt.before, attempt.action)
        with suppress(DoesNotRepeat):
            loop.restore(self._session.trace[:-1])

    def _check(self) -> None:
        __tracebackhide__ = True
        session = self._session
        if session.failure:
            self._fail(session.failure)
        # A loaded save or a person may leap over stages.
        plays_in_order = self._is_new_game and not (session.handovers or self._loop.memory.roaming)
        if plays_in_order and (cause := self._checks.skipped_gate(session.stages)):
            self._blame("gate does not hold", cause, subject=cause)
        self._check_invariants()

    def _check_invariants(self) -> None:
        __tracebackhide__ = True
        for name, holds in self.invariants:
            if not holds(self._loop.now):
                cause = f'"{name}" no longer holds'
                self._blame("invariant broken", cause, subject=name, stop=Stop.CHECK_FAILED)

    def _give_up(self, stop: Stop) -> NoReturn:
        __tracebackhide__ = True
        self._fail(self._inquest.failure(stop, self._verdict.wanted, self.decider.status))

    def _blame(self, kind: str, cause: str, *, subject: str, stop: Stop = Stop.BLOCKED) -> NoReturn:
        __tracebackhide__ = True
        self._fail(Failure.of(stop, Category.STORY, kind, ("cause", cause), subject=subject))

    def _fail(self, failure: Failure) -> NoReturn:
        __tracebackhide__ = True
        raise PlaythroughFailed(self._verdict.fail(failure, may_cross_check=True).text)

    def _note(self, finding: str) -> None:
        self._log.write(events.Noted(topic="finding", text=finding))


def _was_a_guess_at_a_way_out(attempt: Attempt) -> bool:
    """Unlike Play, a reply or a lever, after which a game has no business to quit."""
    if attempt.decision.purpose is not Purpose.GUESS:
        return False
    option = chosen_in(attempt)
    on_a_menu = option and attempt.before.mode is Mode.MENU and option.sense not in _WAYS_ON
    return bool(on_a_menu) or attempt.action == CANCEL
