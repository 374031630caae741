"""Has the bot do a step with its own skills: one that has no recorded input, or a repair."""

import math
from collections.abc import Sequence

from pytest_playtest.agent.actions import ADVANCE, IDENTIFY, may_press_blindly, waiting
from pytest_playtest.agent.rules.instructions import pick_language
from pytest_playtest.core.observation import Mode
from pytest_playtest.core.skills import Arguments
from pytest_playtest.core.steps import Action, Attempt, Decision, Result
from pytest_playtest.model.parts import Miss
from pytest_playtest.model.steps import (
    ON_OPTIONS,
    PATIENCE_SECONDS,
    RAW,
    WALKING,
    Sign,
    Step,
    Verb,
    Walkthrough,
)
from pytest_playtest.run.device import needs_of
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.run.playback.aiming import going_to, taking_a_stance
from pytest_playtest.run.playback.bound import between_bound_steps, is_a_later_ones_turn
from pytest_playtest.run.playback.checks import StepChecks
from pytest_playtest.run.playback.progress import StepProgress
from pytest_playtest.run.playback.recorded_steps import RULE
from pytest_playtest.run.playback.targets import SECONDS_BEFORE_HEALING, TargetFinder
from pytest_playtest.run.playback.waiting import Waiting
from pytest_playtest.walkthroughs.finding import option_by_words
from pytest_playtest.walkthroughs.writing import action_of

# Each is a side to come from. The third would hold every key down.
_ATTEMPTS = (0, 1, 3, 1)
# The seconds that the checks get after each try. Together they are about the patience.
_PAUSES = (1.5, 3, 10, 45)
_WHILE_IMMOBILE = (0.25, 0.5, 1, 2, 4, 8, 15, 30)
_MOST_INTERRUPTIONS = 60
_MOST_BOUTS = 12
_MOST_TIMES_FOLLOWED = 120
_MOST_PAGES = 200
_AFTER_THE_LAST_ROUND = Step(verb=Verb.WAIT, seconds=3)


class WrittenSteps:
    """For the steps of one walkthrough, in one loop."""

    def __init__(
        self, loop: Loop, walkthrough: Walkthrough, patience: float = PATIENCE_SECONDS
    ) -> None:
        self._loop, self._targets = loop, TargetFinder(loop, walkthrough)
        self._patience, self._is_format_1 = patience, walkthrough.old_dice
        self._is_scripted = walkthrough.is_scripted
        if walkthrough.page_key:
            loop.beliefs.controls.page_with(walkthrough.page_key)

    def do(self, progress: StepProgress) -> Objective[None]:
        """Until the step has passed, or `progress.miss` says why not."""
        step, checks, loop = progress.step, progress.checks, self._loop
        is_limited = step.within and not (self._is_format_1 or step.recorded or step.is_bound)
        progress.miss, progress.slack = None, 0 if is_limited else step.within
        checks.begin(self._targets.renamed)
        deadline = loop.log.elapsed + step.within if is_limited else math.inf
        objective = self._repeat(progress) if step.body else self._do(progress)
        progress.is_late = not (yield from loop.until(objective, lambda: False, deadline))
        if progress.is_late:
            is_done = progress.done >= step.times or step.verb in (Verb.WAIT, Verb.REPEAT)
            progress.miss = self.why_not(progress, is_done=is_done)
            if is_done and not checks.failed and (step.checks or step.verb is not Verb.WAIT):
                progress.miss = None

    def _repeat(self, progress: StepProgress) -> Objective[None]:
        """The checks are looked at after every action, so a round may be left halfway."""
        loop, until, body = self._loop, progress.checks, list(progress.step.body)
        rounds = [*range(len(body))] * progress.step.times
        for count, index in enumerate([*rounds, None]):
            step = _AFTER_THE_LAST_ROUND if index is None else body[index]
            # A press that is repeated is meant for this screen, though it may look like no world.
            if (
                step.screen is Mode.WORLD
                and count >= len(body)
                and loop.now.mode is not Mode.DIALOGUE
            ):
                step = step.but(screen=loop.now.mode)
            if until.have_passed:
                return
            inner = progress.inner = progress_of(loop, step, until=until)
            yield from loop.until(self.do(inner), lambda: until.have_passed, math.inf)
            if inner.healed and index is not None:
                body[index] = inner.healed.but(checks=inner.checks.all, screen=body[index].screen)
                progress.healed = progress.step.but(body=tuple(body))
            progress.done = min(count + 1, len(rounds)) // len(body)
            if inner.miss:
                break
        progress.miss = None if until.have_passed else inner.miss or Miss.CHECK

    def _do(self, progress: StepProgress) -> Objective[None]:
        step, checks = progress.step, progress.checks
        if step.verb is Verb.WAIT and [it.sign for it in step.checks] == [Sign.WORLD]:
            yield from self._page_to_the_end(progress)
            return
        if step.verb is Verb.WAIT and step.checks and not (step.seconds or step.frames):
            if checks.failed and (yield from self._get_ready(progress)):
                yield from self._await_checks(progress)
            progress.miss = Miss.CHECK if checks.failed else None
            return
        for _ in range(_MOST_INTERRUPTIONS + _most_tries(step)):
            if not (yield from self._get_ready(progress)):
                break
            if (yield from self._try(progress)) or self._loop.session.has_ended:
                break
        else:
            progress.miss = Miss.CHECK if progress.done else Miss.HELD
        if progress.done and not checks.failed:
            progress.miss = None
        elif self._loop.session.has_ended and checks.failed:
            progress.miss = progress.miss or Miss.CHECK

    def await_any_change(self, progress: StepProgress) -> Objective[None]:
        """For a step with no checks, which must at least do something."""
        for seconds in _PAUSES:
            if not (progress.has_changed or self._loop.session.has_ended):
                yield from self._take(waiting(seconds), progress, "something should come of")
        progress.miss = (
            None if progress.has_changed or self._loop.session.has_ended else Miss.NO_EFFECT
        )

    def _page_to_the_end(self, progress: StepProgress) -> Objective[None]:
        """The dialogue's last question may be another step's."""
        wait = self._waiting(progress.step, wants_the_world=True)
        while self._loop.now.mode is not Mode.WORLD and not self._targets.is_next_on_screen(
            progress
        ):
            if self._loop.session.has_ended or (move := wait.move(self._loop.now)) is None:
                progress.miss = Miss.HELD
                return
            yield from self._take(move, progress, "the dialogue goes on before")

    def _try(self, progress: StepProgress) -> Objective[bool]:
        """One go at it. Returns whether that settles the step, for good or ill."""
        step, checks = progress.step, progress.checks
        result = (yield from self._act(progress)).outcome.result
        is_cut_short = result is Result.INTERRUPTED
        if checks.have_passed and (not is_cut_short or progress.done or step.verb in WALKING):
            progress.done += 1
            return True
        # An action's id may be on offer no more once it has got the game moving.
        if is_cut_short and (step.verb is not Verb.DO or step.checks):
            return False
        if result is Result.IMMOBILE:
            return not (yield from self._wait_for_control(progress))
        if result is Result.GONE and step.verb in (*RAW, Verb.PRESS) and not step.target:
            progress.miss = Miss.ABSENT  # The game has no such key.
            return True
        follows_on = step.verb is Verb.FOLLOW and result is Result.TIMED_OUT
        if result.failed and result is not Result.NO_EFFECT and not follows_on:
            return not (yield from self._get_over_trouble(progress, result))
        if self._is_beyond_the_device(progress):
            progress.miss = Miss.NO_EFFECT
            return True
        progress.done += 1
        if progress.done < step.times or follows_on:
            return False
        yield from self._await_checks(progress)
        is_over = self._targets.is_next_on_screen(progress) and step.times == 1
        is_over |= bool(step.clip) or progress.done >= _most_tries(step)
        progress.miss = Miss.CHECK if checks.failed and is_over else None
        return is_over or not checks.failed

    def _is_beyond_the_device(self, progress: StepProgress) -> bool:
        """A field that is left as it was may do, and only a later step can tell."""
        assert progress.last is not None
        return any(it.kind != "field" for it in needs_of(progress.last, self._loop))

    def _act(self, progress: StepProgress) -> Objective[Attempt]:
        assert progress.aim is not None
        step, action = progress.step, progress.aim.action
        if step.stand and (progress.done == 0 or step.verb is not Verb.CLIP):
            walk = yield from self._take(going_to(step.stand), progress)
            if walk.outcome.result is not Result.DONE and not _is_near_enough(walk):
                progress.last = walk
                return walk
            if step.verb is Verb.USE:
                action = action.given(Arguments(within=10**6))
        for move in taking_a_stance(step):
            yield from self._take(move, progress)
        retries = progress.troubles + max(progress.done - step.times + 1, 0) * (step.times == 1)
        if retries and not step.stand and action.skill in ("use", "goto"):
            action = action.given(Arguments(attempt=_ATTEMPTS[retries % len(_ATTEMPTS)]))
        progress.has_changed = False
        progress.last = yield from self._take(action, progress)
        progress.said += progress.last.effect.said
        return progress.last

    def _get_ready(self, progress: StepProgress) -> Objective[bool]:
        """Returns whether there is an action to take. If not, the step needs none or has missed."""
        step, loop, checks = progress.step, self._loop, progress.checks
        wait = self._waiting(step, wants_the_world=_wants_the_world(step))
        while not loop.session.has_ended:
            if not (step.clip or step.verb in RAW) and (decision := loop.by_rule((pick_language,))):
                yield decision
                continue
            if (
                checks.have_passed
                if progress.last
                else _is_only_a_way(step) and checks.passed_before
            ):
                return False
            wait.look(loop.now)
            if aim := self._targets.aim(progress, wait.waited):
                progress.aim = aim
                return True
            if self._is_needless(progress, wait.waited):
                return False
            if step.is_bound:
                move = between_bound_steps(step, loop, wait)
            else:
                move = self._find_the_player(step, wait) or wait.move(loop.now)
            if move is None:
                break
            # A blind click on a menu could press a button that the test never named.
            if move is ADVANCE and self._is_scripted and len(loop.now.usable) > 1:
                continue
            yield from self._take(move, progress, "the game is not ready for")
        progress.miss = self.why_not(progress, is_done=progress.done > 0)
        return False

    def why_not(self, progress: StepProgress, *, is_done: bool) -> Miss:
        """What keeps a step from passing, once there is no more time for it."""
        step, now = progress.step, self._loop.now
        if is_done:
            return Miss.CHECK
        if progress.is_late and progress.last:
            return Miss.BLOCKED
        miss = self._targets.why_not(step)
        # With no player to be held, only the target can be at fault.
        is_held = step.verb in WALKING or step.stand or now.position or miss is Miss.ABSENT
        is_held = is_held and _wants_the_world(step) and now.mode is not Mode.WORLD
        return Miss.HELD if is_held and not self._targets.is_unknown(step) else miss

    def _is_needless(self, progress: StepProgress, waited: float) -> bool:
        """Whether the game has gone on without a step whose target is not there."""
        step, checks = progress.step, progress.checks
        if step.is_bound:
            progress.was_skipped = not step.checks and is_a_later_ones_turn(
                progress.ahead, self._loop
            )
            return progress.was_skipped
        if step.verb not in ON_OPTIONS:
            # It may have been picked up in passing.
            is_gone = step.target is not None and self._targets.has_gone(step.target.name)
            return checks.passed_before or (is_gone and not step.checks)
        if waited >= SECONDS_BEFORE_HEALING + progress.slack and not progress.done:
            is_next_due = not step.checks and self._targets.is_next_on_screen(progress)
            progress.was_skipped = is_next_due or checks.passed_before
        return progress.was_skipped

    def _await_checks(self, progress: StepProgress) -> Objective[None]:
        step, loop = progress.step, self._loop
        is_a_chore = step.times > 1 or step.verb is Verb.FIGHT
        pause = _PAUSES[
            min(max(progress.done - step.times, 0), len(_PAUSES) - 1) * (not is_a_chore)
        ]
        pause = self._patience if step.clip or step.verb in (*RAW, Verb.WAIT) else pause
        pause = min(pause, self._patience) + step.within * 2
        wait = self._waiting(step, wants_the_world=False)
        while progress.checks.failed and not loop.session.has_ended:
            wait.look(now := loop.now)
            goes_on = now.mode is Mode.DIALOGUE or now.mode is Mode.BUSY is not step.screen
            goes_on &= not self._targets.is_next_on_screen(progress)
            # Paging would make any words go, and so prove nothing.
            goes_on &= not any(it.sign is Sign.SAYS_NOT for it in step.checks)
            is_back = is_a_chore and step.target and option_by_words(step.target, now.usable)
            if (is_back and wait.waited > 0.3) or (wait.waited >= pause and not goes_on):
                return
            pages = goes_on or (now.mode is Mode.MENU and len(now.usable) == 1 and is_a_chore)
            move = wait.move(now) if pages else waiting(min(max(wait.waited / 2, 0.1), 4))
            if move is None:
                return
            yield from self._take(move, progress, "the checks have yet to pass of")

    def _wait_for_control(self, progress: StepProgress) -> Objective[bool]:
        progress.troubles += 1
        if progress.troubles > len(_WHILE_IMMOBILE) or 2**progress.troubles / 8 > self._patience:
            progress.miss = Miss.HELD
            return False
        if progress.troubles > 1 and may_press_blindly(self._loop.now):
            paged = yield from self._take(ADVANCE, progress, "a key may give control back for")
            progress.troubles -= 2 * (not paged.outcome.result.failed)
        pause = _WHILE_IMMOBILE[max(progress.troubles - 1, 0)]
        yield from self._take(waiting(pause), progress, "the game has the controls before")
        return True

    def _get_over_trouble(self, progress: StepProgress, result: Result) -> Objective[bool]:
        """What is in the way may move or open, and a dialogue may lie over a button."""
        progress.troubles += 1
        if (
            progress.troubles >= len(_ATTEMPTS)
            or _PAUSES[progress.troubles - 1] * 4 > self._patience
        ):
            progress.miss = Miss.COVERED if result is Result.COVERED else Miss.BLOCKED
            return False
        for _ in range(_MOST_PAGES):
            now = self._loop.now
            may_be_dialogue = now.mode is Mode.DIALOGUE or (result is Result.COVERED and now.text)
            if not may_be_dialogue or any(it.focused for it in now.options):
                break
            if (
                yield from self._take(ADVANCE, progress, "a dialogue covers")
            ).outcome.result.failed:
                break
        pause = _PAUSES[progress.troubles - 1] + progress.slack
        yield from self._take(waiting(pause), progress, "the way may clear for")
        return True

    def _find_the_player(self, step: Step, wait: Waiting) -> Action | None:
        recent = self._loop.memory.recent
        is_lost = step.verb in WALKING and self._loop.now.position is None and wait.waited > 7
        is_untried = not any(attempt.action == IDENTIFY for attempt in recent)
        return IDENTIFY if is_lost and is_untried and self._loop.now.mode is Mode.BUSY else None

    def _waiting(self, step: Step, *, wants_the_world: bool) -> Waiting:
        # The screen that a key or a bare click is meant for must not be paged away before it.
        is_blind = step.verb is Verb.PRESS or (step.target and step.target.on_screen)
        return Waiting(
            max(self._patience, step.within * 2),
            wants_the_world=wants_the_world,
            pages_blindly=self._is_format_1 or not is_blind,
        )

    def _take(
        self, move: Action | Decision, progress: StepProgress, why: str = ""
    ) -> Objective[Attempt]:
        line = f"line {progress.step.line}" if progress.step.line else ""
        own = f"{line or 'this worked before'}: {action_of(progress.step)}"
        rationale = f"{why} {line or 'the step'}" if why else own
        attempt = yield (
            move
            if isinstance(move, Decision)
            else Decision(action=move, rationale=rationale, rule=RULE)
        )
        self._targets.note_gone(attempt)
        effect = attempt.effect
        progress.has_changed |= bool(
            effect.changes or effect.is_visible or attempt.before.text != self._loop.now.text
        )
        return attempt


def progress_of(
    loop: Loop, step: Step, ahead: Sequence[Step] = (), until: StepChecks | None = None
) -> StepProgress:
    """For a step that is done apart from any walkthrough's file, or inside a repeat."""
    return StepProgress(step, StepChecks(loop.session, step, (), until), ahead)


def _wants_the_world(step: Step) -> bool:
    is_pointed = step.verb in (Verb.CLICK, Verb.DRAG, Verb.DO) and step.screen is Mode.WORLD
    return step.verb in WALKING or bool(step.stand) or is_pointed


def _is_only_a_way(step: Step) -> bool:
    """Whether there is no need to do it once its checks pass, as with a walk to a scene."""
    collects = (
        step.target and step.target.name and all(it.sign is Sign.AT_LEAST for it in step.checks)
    )
    is_a_walk = step.verb in (Verb.GO, Verb.PASS, Verb.FOLLOW) and not collects
    return is_a_walk or (
        step.verb not in ON_OPTIONS and any(it.sign is Sign.SCENE for it in step.checks)
    )


def _is_near_enough(walk: Attempt) -> bool:
    """A person may have stood closer to a wall than the bot cares to."""
    gap, place = walk.outcome.found.gap, walk.action.position or ()
    return gap is not None and gap < (0.5 if len(place) == 3 else 12)


def _most_tries(step: Step) -> int:
    if step.verb is Verb.FOLLOW:
        return _MOST_TIMES_FOLLOWED
    if step.verb is Verb.FIGHT:
        return _MOST_BOUTS + step.times
    if step.verb in (*RAW, Verb.WAIT):
        return step.times
    return len(_ATTEMPTS) if step.times == 1 else step.times * 3 + 2
