"""The `bot` fixture, which plays the game toward a stage or a condition, or explores it."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NoReturn

from pytest_playtest.core.coverage import Coverage
from pytest_playtest.core.decisions import Decision
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Failure, Stop
from pytest_playtest.core.summary import Summary
from pytest_playtest.run.calls import repeatable
from pytest_playtest.run.device import doubt_for_mouse_look, why_stuck
from pytest_playtest.run.loop import IsDone, Loop
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.run.scripted_steps import ScriptedSteps
from pytest_playtest.run.story_checks import Predicate, StoryChecks

if TYPE_CHECKING:
    from pytest_playtest.run.decider import Decider
    from pytest_playtest.run.playthrough import Playthrough
    from pytest_playtest.run.search.backtracking import Backtracker


class Bot:
    """Plays the game by input events. Each method continues from where the last one stopped.

    The bot follows the run's walkthrough for as long as that has steps. The rules, diagnoses and
    search are imported only when they are needed, so that a recorded test starts quickly.
    """

    def __init__(self, run: "Playthrough", loop: Loop, checks: StoryChecks) -> None:
        self._run, self._verdict, self._checks = run, run.verdict, checks
        self._loop, self._session, self._settings = loop, loop.session, loop.settings
        self._decider: Decider | None = None
        self._player: WalkthroughPlayer | None = None
        if run.walkthrough and (file := self._settings.walkthrough):
            rescue = self._rescue if self._settings.assist else None
            self._player = WalkthroughPlayer(loop, file, run.walkthrough, rescue)
            if self._settings.start_at:
                self._player.begin_after(self._settings.start_at)
        else:
            self._load_decider()
        run.scripted = ScriptedSteps(loop, self._verdict, self._player, self._act, self._failure)
        run.write_learned_steps = self._write_learned_steps

    @repeatable
    def reach(self, stage: str) -> Summary:
        """Play until the stage has been seen, or fail the test with a diagnosis."""
        __tracebackhide__ = True
        if not isinstance(stage, str) or not stage:
            raise SetupError(
                f"bot.reach takes the name of a stage, not {stage!r}. For a condition, use "
                "bot.until."
            )
        self._verdict.check_stage(stage)
        return self._play_until(stage, partial(self._has_reached, stage), is_stage=True)

    @repeatable
    def until(self, predicate: Predicate, name: str = "") -> Summary:
        """Play until the predicate is true. It is called after each action."""
        __tracebackhide__ = True
        _require_function(predicate, "bot.until")
        self._loop.look_closely()
        own_name = getattr(predicate, "__name__", "<lambda>")
        name = name or own_name.replace("<lambda>", "the test's condition")
        return self._play_until(name, lambda loop: predicate(loop.now), is_stage=False)

    def always(self, name: str, predicate: Predicate) -> None:
        """From now on, fail the test if the predicate is false after any action."""
        _require_function(predicate, "bot.always")
        self._loop.look_closely()
        self._checks.invariants.append((name, predicate))

    @repeatable
    def explore(self, game_seconds: float = 300, *, must_enter: bool = True) -> Summary:
        """Play with no goal. A script error, a crash or controls that stay locked fail the test.

        Unless `must_enter` is off, the test also fails if the bot never passes the first screens.
        """
        __tracebackhide__ = True
        _require_seconds(game_seconds, "bot.explore needs game_seconds")
        from pytest_playtest.agent import stall

        loop, log, decider = self._loop, self._loop.log, self._load_decider()
        if self._player:
            self._player.give_up()
        decider.plans.interrupt()
        self._verdict.want(f"{game_seconds:g} s of exploring", is_stage=False)
        loop.begin(self._verdict.wanted, roaming=True)
        if loop.deadline < log.elapsed + game_seconds:
            log.note("finding", f"Exploring was cut short by the duration of {loop.deadline:g} s.")
        end, limit = min(log.elapsed + game_seconds, loop.deadline), loop.deadline
        while not self._has_quit_cleanly:
            self._raise_any_failure(roaming=True)
            # A cutscene or a long intro can be told from a stuck game only by playing for longer.
            held_for = stall.held_for(loop.now, loop.memory)
            is_outside = must_enter and not stall.has_entered(loop.memory)
            loop.deadline = limit if held_for or is_outside else end
            is_locked_up = held_for > stall.LONGEST_CIRCLING_SECONDS
            if is_locked_up and decider.recovery.undo_lock_up():
                continue
            if is_locked_up or log.elapsed >= loop.deadline:
                break
            decider.recovery.follow(loop.take(decider.roam()))
        else:
            log.note("finding", "The game quit by itself.")
        has_ended = self._checks.ending(loop.now) is not None
        if failure := decider.judge_exploring(must_enter=must_enter, has_ended=has_ended):
            self._fail(failure)
        return self._succeed(Stop.DURATION)

    @repeatable
    def cover(
        self,
        game_seconds: float = 36_000,
        *,
        wall_seconds: float | None = None,
        endings: Sequence[str] = (),
        dead_ends: Sequence[str] = (),
        game_overs: Sequence[str] = (),
    ) -> Coverage:
        """Try every branch from here, in separate runs. A failure on any branch fails the test.

        `endings`, `dead_ends` and `game_overs` name the stages that are of each kind.
        """
        __tracebackhide__ = True
        _require_seconds(game_seconds, "bot.cover needs game_seconds")
        if wall_seconds is not None:
            _require_seconds(wall_seconds, "bot.cover needs wall_seconds")
        from pytest_playtest.run.search.covering import cover
        from pytest_playtest.run.search.endings import DeclaredStages

        stages = (
            (it,) if isinstance(it, str) else tuple(it) for it in (endings, dead_ends, game_overs)
        )
        self._loop.look_closely()
        return cover(self._run, game_seconds, wall_seconds, DeclaredStages(*stages))

    def _play_until(self, wanted: str, is_done: IsDone, *, is_stage: bool) -> Summary:
        __tracebackhide__ = True
        loop, player = self._loop, self._player
        go_back = partial(self._go_back, is_done, len(self._session.trace))
        self._verdict.want(wanted, is_stage=is_stage)
        loop.begin(wanted)
        # A game may quit on the very frame on which its story ends, which still counts.
        while not (self._has_quit_cleanly and is_done(loop)):
            if self._has_quit_cleanly and go_back():
                continue
            self._raise_any_failure()
            if is_done(loop):
                break
            if loop.log.elapsed >= loop.deadline:
                self._fail(self._load_decider().give_up(Stop.DURATION))
            if player and (player.leads or player.missed):
                self._follow_walkthrough(player)
            elif not (is_stage and self._checks.ending(loop.now)):
                self._decide_and_act(is_done, go_back)
            elif not go_back():
                self._fail(self._load_decider().give_up(Stop.BLOCKED))
        if self._decider:
            self._decider.recovery.note_progress()
        ended = set(self._checks.endings) & set(self._session.stages)
        return self._succeed(Stop.STORY_COMPLETED if ended else Stop.STAGE_REACHED)

    def _follow_walkthrough(self, player: WalkthroughPlayer) -> None:
        """Take one action of the walkthrough, or pass one milestone."""
        __tracebackhide__ = True
        if not self._act(player) and player.missed:
            from pytest_playtest.run.playback.verdict import failure_of

            self._fail(failure_of(player, self._loop))

    def _act(self, player: WalkthroughPlayer) -> bool:
        """Take the walkthrough's next action, and return whether there was one."""
        __tracebackhide__ = True
        if decision := player.decide():
            player.see(self._loop.take(decision))
            while self._has_quit_cleanly and player.leads and not player.decide():
                pass
        return decision is not None

    def _decide_and_act(self, is_done: IsDone, go_back: Callable[[], bool]) -> None:
        __tracebackhide__ = True
        decider = self._load_decider()
        decision = decider.decide(go_back)
        if failure := why_stuck(self._loop):
            self._fail(failure)
        if decision is None:
            stop = Stop.BUDGET if decider.escalation.out_of_money else Stop.BLOCKED
            self._fail(doubt_for_mouse_look(decider.give_up(stop), self._loop))
        attempt = self._loop.take(decision)
        decider.plans.see(attempt)
        if not (self._loop.has_quit and is_done(self._loop)):
            decider.recovery.follow(attempt)

    def _load_decider(self) -> "Decider":
        from pytest_playtest.run.decider import Decider

        self._loop.look_closely()
        self._decider = self._decider or Decider(self._loop, self._verdict.wanted)
        return self._decider

    def _rescue(self, problem: str) -> Decision | None:
        return self._load_decider().rescue(problem)

    def _go_back(self, is_done: IsDone, kept_steps: int) -> bool:
        """Undo a lock-up or try other choices, and return whether that got the game further."""
        if self._decider and self._decider.recovery.undo_lock_up():
            return True
        may_search = self._settings.search > 0 and not (self._settings.fail_fast or self._player)
        return may_search and self._backtracker.try_other_choices(is_done, kept_steps)

    @cached_property
    def _backtracker(self) -> "Backtracker":
        from pytest_playtest.run.search.backtracking import Backtracker

        return Backtracker(self._run)

    @property
    def _has_quit_cleanly(self) -> bool:
        return self._session.failure is not None and self._session.failure.is_a_clean_quit

    def _has_reached(self, stage: str, loop: Loop) -> bool:
        """Return whether the stage was seen and, if it is a milestone, its steps were played."""
        player = self._player
        is_ahead = player and stage in player.milestones and stage not in player.passed
        return stage in loop.session.stages and not is_ahead

    def _raise_any_failure(self, *, roaming: bool = False) -> None:
        __tracebackhide__ = True
        if failure := self._failure(roaming=roaming):
            self._fail(failure)

    def _failure(self, *, roaming: bool = False) -> Failure | None:
        self._checks.watch_the_clock(self._loop.now)
        return self._session.failure or self._run.check_story(self._loop, roaming=roaming)

    def _succeed(self, stop: Stop) -> Summary:
        self._verdict.succeed(stop)
        return self._run.summary_so_far()

    def _fail(self, failure: Failure) -> NoReturn:
        __tracebackhide__ = True
        raise PlaythroughFailed(self._verdict.fail(failure, self._run.cross_check).text)

    def _write_learned_steps(self) -> None:
        players = [self._player] if self._player else []
        players += self._run.steps.players
        if self._decider:
            self._decider.close()
            players += self._decider.plans.players
        if self._settings.heal and self._verdict.diagnosis is None:
            for player in players:
                player.write_back()


def _require_seconds(seconds: object, need: str) -> None:
    if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise SetupError(f"{need} above 0, not {seconds!r}.")


def _require_function(predicate: object, method: str) -> None:
    if not callable(predicate):
        raise SetupError(
            f"{method} takes a function of the observation, such as "
            f'`lambda seen: seen.stage == "end"`, not {predicate!r}.'
        )
