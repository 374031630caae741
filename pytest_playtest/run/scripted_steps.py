"""Plays walkthrough lines that a test or a command gives one at a time."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.model.steps import Check, CheckKind, Step, Verb, Walkthrough
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.checks import StepChecks
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.run.verdict import Verdict
from pytest_playtest.walkthroughs.formatter import check_of


class ScriptedSteps:
    """Plays short scripts, each with its own player, so the run's walkthrough keeps its place.

    A failed step is returned as a value. It neither ends the game nor becomes the run's verdict.
    """

    def __init__(
        self,
        loop: Loop,
        verdict: Verdict,
        walkthrough: WalkthroughPlayer | None,
        act: Callable[[WalkthroughPlayer], bool],
        find_failure: Callable[[], Failure | None],
    ) -> None:
        self.players: list[WalkthroughPlayer] = []
        """The players that have healed a step."""
        self._loop, self._verdict, self._act, self._failure = loop, verdict, act, find_failure
        self._set_aside = walkthrough.set_aside if walkthrough else nullcontext

    def play(self, script: Walkthrough, file: Path) -> Failure | None:
        """Play a script that was written in `file`, and return its first failure, if any."""
        __tracebackhide__ = True
        loop, player = self._loop, WalkthroughPlayer(self._loop, file, script)
        title = _title_of(player)
        self._verdict.want(title.removeprefix("expect "), is_stage=False)
        loop.begin(title)
        knew_the_way = loop.beliefs.knows_the_way
        try:
            with self._set_aside():
                return self.follow(player)
        finally:
            loop.beliefs.knows_the_way = knew_the_way
            self.players += [player] * bool(player.healed)

    def value_of(self, variable: str) -> Any:
        """Return a variable's value, with no frame passing.

        Raises:
            KeyError: If the game has no such variable, or has ended.
        """
        step = Step(verb=Verb.WAIT, checks=(Check(sign=CheckKind.RISES, name=variable),))
        with self._set_aside():
            (checks := StepChecks(self._loop.session, step, ())).begin({})
            result = checks.failed[0][1]
        if self._loop.session.has_ended or not result.exists:
            raise KeyError(variable)
        return result.now

    def follow(self, player: WalkthroughPlayer) -> Failure | None:
        """Play a player's remaining steps, and return the first failure, if any."""
        from pytest_playtest.run.playback.verdict import failure_of

        __tracebackhide__ = True
        loop = self._loop
        while player.leads:
            failure: Failure | None
            if loop.log.elapsed >= loop.deadline:
                cause = "cause", f"the limit of {loop.deadline:g} game seconds ran out"
                cure = "cure", "raise --playtest-duration"
                failure = Failure.of(Stop.DURATION, Category.STUCK, "out of time", cause, cure)
            else:
                self._act(player)
                failure = self._failure()
            if failure and not failure.is_a_clean_quit:
                return failure.adding(("step", player.place_of(player.step)))
        return failure_of(player, loop) if player.missed else None


def _title_of(player: WalkthroughPlayer) -> str:
    first, *others = player.walkthrough.steps
    checks = "; ".join(check_of(it, first) for it in first.checks if not first.body)
    title = player.title_of(first) + f" => {checks}" * bool(checks)
    return title.replace("wait => ", "expect ", 1) + f", and {len(others)} more" * bool(others)
