"""Does one step of a walkthrough, until it has had its effects or plainly will not."""

import math
from collections.abc import Callable, Sequence

from pytest_playtest.agent.actions import ADVANCE, IDENTIFY, may_press_blindly, waiting
from pytest_playtest.agent.beliefs.buttons import chosen_in
from pytest_playtest.agent.rules.wishes import pick_language
from pytest_playtest.core.observation import Mode, has_a_choice
from pytest_playtest.core.skills import Arguments
from pytest_playtest.core.steps import Action, Attempt, Decision, Result
from pytest_playtest.run.following.aiming import going_to, taking_a_stance
from pytest_playtest.run.following.bound import between_bound_steps, is_a_later_ones_turn
from pytest_playtest.run.following.doing import Doing
from pytest_playtest.run.following.making_up import others_like
from pytest_playtest.run.following.meanwhile import Meanwhile
from pytest_playtest.run.following.outlook import Outlook
from pytest_playtest.run.following.spotter import SECONDS_BEFORE_HEALING, Spotter
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.walkthroughs.finding import option_by_words
from pytest_playtest.walkthroughs.steps import (
    ON_OPTIONS,
    WALKING,
    Sign,
    Step,
    Target,
    Verb,
    Walkthrough,
)
from pytest_playtest.walkthroughs.writing import action_of

RULE = "walkthrough"

# Each is a side to come from. The third would hold every key down.
_ATTEMPTS = (0, 1, 3, 1)
_PAUSES = (0.5, 2, 6, 15)
_WHILE_IMMOBILE = (0.25, 0.5, 1, 2, 4, 8, 15, 30, 60)
_MOST_INTERRUPTIONS = 60
_MOST_BOUTS = 12
_MOST_STRETCHES_FOLLOWED = 120
_LOOKING_AHEAD = 6


class Follower:
    """Follows the steps of one walkthrough, in one loop."""

    def __init__(self, loop: Loop, walkthrough: Walkthrough) -> None:
        self.most_troubles = len(_ATTEMPTS)
        self.patience = math.inf
        """The most game seconds to wait on one screen that a step does not expect."""
        self._loop, self._spotter = loop, Spotter(loop, walkthrough)
        self._habits: list[Target] = []
        self._visited: set[tuple[str, str]] = set()
        if walkthrough.page_key:
            loop.beliefs.controls.page_with(walkthrough.page_key)

    def begin(
        self, step: Step, ahead: Sequence[Step], outlook: Callable[..., Outlook] = Outlook
    ) -> Doing:
        """`ahead` are the steps that come after it."""
        effects = outlook(self._loop.session, step.effects, self._spotter.renamed)
        return Doing(
            step, effects, [it for it in ahead[:_LOOKING_AHEAD] if it.verb is not Verb.MILESTONE]
        )

    def do(self, doing: Doing) -> Objective[bool]:
        """Returns whether the step held. If not, `doing.miss` says in what way."""
        step, outlook = doing.step, doing.outlook
        doing.miss = ""
        if step.verb is Verb.WAIT and [it.sign for it in step.effects] == [Sign.WORLD]:
            return (yield from self._play_on(doing))
        for _ in range(_MOST_INTERRUPTIONS + self._most_tries(step)):
            if not (yield from self._get_ready(doing)):
                break
            if (yield from self._try(doing)) or self._loop.session.has_ended:
                break
        else:
            doing.miss = "no effect" if doing.done else "held"
        if doing.miss and doing.done:
            outlook.heal()
            outlook.heal_scenes()
        if doing.miss and step.verb is Verb.GO:
            yield from self._make_up(doing)
        if outlook.own:
            self._visited.add((self._loop.now.area, outlook.own))
        if outlook.is_met or (doing.done and outlook.will_do):
            doing.miss = ""
        elif self._loop.session.has_ended:
            doing.miss = doing.miss or "no effect"
        if not doing.miss and step.verb is Verb.CHOOSE and step.target and not step.is_bound:
            self._habits.insert(0, step.target)
        return not doing.miss

    def _make_up(self, doing: Doing) -> Objective[None]:
        """Only if the step's own thing has done its part, now or before."""
        target, outlook, area = doing.step.target, doing.outlook, self._loop.now.area
        if not (target and target.kind and outlook.lacks_only_counts):
            return
        done = {name for place, name in self._visited | self._spotter.went if place == area}
        doing.fell_short = outlook.has_got_part_way or (outlook.own or target.name) in done
        others = others_like(target.kind, self._loop.session, {*done, outlook.own})
        while doing.fell_short and self._loop.now.mode is Mode.WORLD and not outlook.is_met:
            if self._loop.session.has_ended or (walk := next(others, None)) is None:
                return
            yield from self._take(walk, doing, why="more of its kind are needed for")
            self._visited.add((area, walk.target))

    def _play_on(self, doing: Doing) -> Objective[bool]:
        """Page to the end of a talk, if there is one. Its last question may be another step's."""
        meanwhile = Meanwhile(habits=(), wants_the_world=True, within=doing.step.within)
        while self._loop.now.mode is not Mode.WORLD and not self._spotter.is_next_on_screen(doing):
            meanwhile.look(self._loop.now)
            is_over = self._loop.session.has_ended or meanwhile.waited > self.patience
            if is_over or (move := meanwhile.move()) is None:
                doing.miss = "held"
                return False
            yield from self._take(move, doing, why="the talk goes on before")
        return True

    def _try(self, doing: Doing) -> Objective[bool]:
        """One go at it. Returns whether that settles the step, for good or ill."""
        step, outlook = doing.step, doing.outlook
        attempt = yield from self._act(doing)
        result = attempt.outcome.result
        if outlook.is_met and (
            result is not Result.INTERRUPTED or doing.done or step.verb in WALKING
        ):
            doing.done += 1
            return True
        # An action's id may be on offer no more once it has got the game moving.
        if result is Result.INTERRUPTED and (step.verb is not Verb.DO or step.effects):
            return False
        if result is Result.IMMOBILE:
            return not (yield from self._wait_for_control(doing))
        if result.failed and result is not Result.NO_EFFECT and not self._goes_on(step, result):
            return not (yield from self._get_over_trouble(doing))
        doing.done += 1
        if doing.done < step.times or (step.verb is Verb.FOLLOW and result is Result.TIMED_OUT):
            return False
        if step.effects and not doing.is_exact:
            yield from self._await_effects(doing)
        # Before another go, which might buy the thing twice or undo what was done.
        outlook.heal()
        if outlook.will_do:
            return True
        doing.miss = "no effect"
        is_over = self._spotter.is_next_on_screen(doing) and step.times == 1
        if is_over or step.clip or doing.done >= self._most_tries(step):
            return True
        doing.miss = ""
        return False

    def _act(self, doing: Doing) -> Objective[Attempt]:
        assert doing.aim is not None
        step, action = doing.step, doing.aim.action
        if step.stand and (doing.done == 0 or step.verb is not Verb.CLIP):
            walk = yield from self._take(going_to(step.stand), doing)
            if walk.outcome.result is not Result.DONE and not self._is_near_enough(walk):
                doing.last = walk
                return walk
            if step.verb is Verb.USE:
                action = action.given(Arguments(within=10**6))
        for move in taking_a_stance(step):
            yield from self._take(move, doing)
        retries = doing.troubles + max(doing.done - step.times + 1, 0) * (step.times == 1)
        if retries and not step.stand and action.skill in ("use", "goto"):
            action = action.given(Arguments(attempt=_ATTEMPTS[retries % len(_ATTEMPTS)]))
        doing.last = yield from self._take(action, doing)
        doing.said += doing.last.effect.said
        return doing.last

    def _get_ready(self, doing: Doing) -> Objective[bool]:
        """Returns whether there is an action to take. If not, the step needs none or has missed."""
        step, loop = doing.step, self._loop
        wants_the_world = step.verb in WALKING or bool(step.stand)
        wants_the_world |= (
            step.verb in (Verb.CLICK, Verb.DRAG, Verb.DO) and step.screen is Mode.WORLD
        )
        meanwhile = Meanwhile(
            habits=self._habits, wants_the_world=wants_the_world, within=step.within
        )
        while not loop.session.has_ended:
            if not step.clip and (decision := loop.by_rule((pick_language,))):
                yield decision
                continue
            is_a_walk = step.verb in (Verb.GO, Verb.PASS, Verb.FOLLOW) and not _collects(step)
            is_a_walk |= step.verb not in ON_OPTIONS and any(
                it.sign is Sign.SCENE for it in step.effects
            )
            if doing.outlook.is_met if doing.last else is_a_walk and doing.outlook.is_met_already:
                return False
            meanwhile.look(loop.now)
            if aim := self._spotter.aim(doing, meanwhile.waited):
                doing.aim, doing.guessed = aim, doing.guessed or meanwhile.guessed
                return True
            if self._needs_no_doing(doing, meanwhile.waited):
                return False
            if meanwhile.waited > self.patience + step.within * 2:
                break
            if not (yield from self._pass_the_time(doing, meanwhile)):
                break
        doing.guessed = doing.guessed or meanwhile.guessed
        is_held = wants_the_world and loop.now.mode is not Mode.WORLD
        doing.miss = "no effect" if doing.done else "held" if is_held else "absent"
        return False

    def _pass_the_time(self, doing: Doing, meanwhile: Meanwhile) -> Objective[bool]:
        """Returns whether there was anything left to do about a game that is not ready."""
        move: Action | Decision | None
        if doing.step.is_bound:
            move = between_bound_steps(doing.step, self._loop, meanwhile)
        else:
            move = self._find_the_player(doing.step, meanwhile) or meanwhile.move()
        if isinstance(move, Decision):
            attempt = yield from self._see_through(move, doing)
            if has_a_choice(attempt.before):
                doing.guessed = doing.guessed or chosen_in(attempt)
        elif move:
            yield from self._take(move, doing, why="the game is not ready for")
        return move is not None

    def _needs_no_doing(self, doing: Doing, waited: float) -> bool:
        """Whether the bot's own way has done it already, or the game has gone on without it."""
        step, outlook, now = doing.step, doing.outlook, self._loop.now
        if step.is_bound:
            is_past = not step.effects and is_a_later_ones_turn(doing.ahead, self._loop)
            doing.was_passed_over = is_past
            return is_past
        if step.verb in ON_OPTIONS:
            if waited < SECONDS_BEFORE_HEALING + step.within:
                return False
            doing.was_passed_over = not step.effects and self._has_gone_on(doing)
            return doing.was_passed_over or outlook.is_met_already
        if step.target is None or step.target.is_a_point or now.mode is not Mode.WORLD:
            return False
        has_gone = (now.area, step.target.name) in self._spotter.went
        if has_gone and all(it.sign is Sign.GONE for it in step.effects):
            return True
        if not step.target.name and (waited >= SECONDS_BEFORE_HEALING or outlook.is_met_already):
            outlook.excuse_its_absence()
            return outlook.is_met
        return has_gone and outlook.is_met_already

    def _has_gone_on(self, doing: Doing) -> bool:
        """Whether a later choice is on screen, or its effects are there, with none in between."""
        if not self._habits:
            return False
        for step in doing.ahead:
            if step.verb is not Verb.CHOOSE or step.target is None:
                return False
            if option_by_words(step.target, self._loop.now.usable):
                return True
            if step.effects:
                return self.begin(step, ()).outlook.is_met_already
        return False

    def _await_effects(self, doing: Doing) -> Objective[None]:
        step, loop = doing.step, self._loop
        tries = max(doing.done - step.times, 0)
        is_a_chore = step.times > 1 or step.verb is Verb.FIGHT
        pause = _PAUSES[min(tries, len(_PAUSES) - 1) * (not is_a_chore)]
        patience = 1 + pause + step.within * 2 * (tries == 0 or not is_a_chore)
        meanwhile = Meanwhile(
            habits=self._habits, wants_the_world=False, within=step.within + pause
        )
        while not (doing.outlook.is_met or loop.session.has_ended):
            meanwhile.look(now := loop.now)
            is_next = self._spotter.is_next_on_screen(doing)
            goes_on = now.mode is Mode.DIALOGUE or (
                now.mode is Mode.BUSY and step.screen is not Mode.BUSY
            )
            if meanwhile.waited >= patience + (self.patience if goes_on and not is_next else 0):
                return
            is_again = step.times > 1 and step.verb is Verb.CHOOSE and step.target
            if (
                is_again
                and step.target
                and option_by_words(step.target, now.usable)
                and meanwhile.waited > 0.3
            ):
                return
            keeps_still = (
                is_next
                or now.mode is Mode.WORLD
                or (not goes_on and step.times == 1 and not self._is_a_habit())
            )
            move = (
                waiting(min(max(meanwhile.waited / 2, 0.1), 2)) if keeps_still else meanwhile.move()
            )
            if move is None:
                return
            yield from self._take(move, doing, why="the effects are awaited of")
            doing.guessed = doing.guessed or meanwhile.guessed

    def _is_a_habit(self) -> bool:
        """Whether a menu that was answered before, and not just now, is back."""
        usable = self._loop.now.usable
        last = next(
            (it for it in reversed(self._loop.memory.recent) if it.action.skill == "choose"), None
        )
        is_the_same = last and [it.label for it in last.before.usable] == [
            it.label for it in usable
        ]
        return not is_the_same and any(option_by_words(it, usable) for it in self._habits)

    def _wait_for_control(self, doing: Doing) -> Objective[bool]:
        doing.troubles += 1
        doing.miss = "held"
        if doing.troubles > len(_WHILE_IMMOBILE) or 2**doing.troubles / 4 > self.patience:
            return False
        if doing.troubles > 1 and may_press_blindly(self._loop.now):
            paged = yield from self._take(ADVANCE, doing, why="a key may give control back for")
            doing.troubles -= 2 * (not paged.outcome.result.failed)
        pause = _WHILE_IMMOBILE[max(doing.troubles - 1, 0)]
        yield from self._take(waiting(pause), doing, why="the game has the controls before")
        doing.miss = ""
        return True

    def _get_over_trouble(self, doing: Doing) -> Objective[bool]:
        """What is in the way may move, or open."""
        doing.troubles += 1
        if doing.troubles >= self.most_troubles:
            doing.miss = "out of reach"
            return False
        now = self._loop.now
        if now.mode is Mode.DIALOGUE and len(now.usable) <= 1 and doing.troubles == 1:
            # A talk that has not ended lies over the buttons beside it.
            yield from self._play_on(doing)
            doing.miss = ""
        pause = _PAUSES[min(doing.troubles, len(_PAUSES)) - 1] + doing.step.within
        yield from self._take(waiting(pause), doing, why="the way may clear for")
        return True

    def _find_the_player(self, step: Step, meanwhile: Meanwhile) -> Action | None:
        recent = self._loop.memory.recent
        is_lost = step.verb in WALKING and self._loop.now.position is None and meanwhile.waited > 7
        is_untried = not any(attempt.action == IDENTIFY for attempt in recent)
        return IDENTIFY if is_lost and is_untried and self._loop.now.mode is Mode.BUSY else None

    def _take(self, action: Action, doing: Doing, why: str = "") -> Objective[Attempt]:
        line = f"line {doing.step.line}" if doing.step.line else ""
        own = f"{line or 'this worked before'}: {action_of(doing.step)}"
        rationale = f"{why} {line or 'the step'}" if why else own
        decision = Decision(action=action, rationale=rationale, rule=RULE)
        return (yield from self._see_through(decision, doing))

    def _see_through(self, decision: Decision, doing: Doing) -> Objective[Attempt]:
        attempt = yield decision
        self._spotter.went.update((attempt.before.area, name) for name in attempt.effect.went)
        doing.outlook.see(attempt)
        return attempt

    @staticmethod
    def _is_near_enough(walk: Attempt) -> bool:
        """A person may have stood closer to a wall than the bot cares to."""
        gap, place = walk.outcome.found.gap, walk.action.position or ()
        return gap is not None and gap < (0.5 if len(place) == 3 else 12)

    @staticmethod
    def _goes_on(step: Step, result: Result) -> bool:
        return step.verb is Verb.FOLLOW and result is Result.TIMED_OUT

    @staticmethod
    def _most_tries(step: Step) -> int:
        if step.verb is Verb.FOLLOW:
            return _MOST_STRETCHES_FOLLOWED
        if step.verb is Verb.FIGHT:
            return _MOST_BOUTS + step.times
        return len(_ATTEMPTS) if step.times == 1 else step.times * 3 + 2


def _collects(step: Step) -> bool:
    """Whether a count is all that it raises. Another thing may have, and this one is still due."""
    is_named = step.target is not None and bool(step.target.name)
    return is_named and all(it.sign is Sign.AT_LEAST for it in step.effects)
