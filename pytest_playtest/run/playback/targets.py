"""Finds what a written step is aimed at, and says when a renamed one may stand in."""

from pytest_playtest.core.observation import Mode
from pytest_playtest.core.steps import Attempt
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.parts import Miss
from pytest_playtest.model.steps import ON_OPTIONS, WALKING, Step, Verb, Walkthrough
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.aiming import (
    Aim,
    aim_at_an_offer,
    aim_at_an_option,
    aim_in_the_world,
)
from pytest_playtest.run.playback.bound import is_a_later_ones_turn
from pytest_playtest.run.playback.progress import StepProgress
from pytest_playtest.walkthroughs.finding import option_by_place, option_by_words

SECONDS_BEFORE_HEALING = 1.5
_SECONDS_ON_ANOTHER_SCREEN = {Mode.WORLD: 0.8, Mode.MENU: 0.8, Mode.BUSY: 3, Mode.DIALOGUE: 7}


class TargetFinder:
    """For one walkthrough. It waits a little for a node or button before it takes another."""

    def __init__(self, loop: Loop, walkthrough: Walkthrough) -> None:
        self.renamed: dict[str, str] = {}
        self._went: set[tuple[str, str]] = set()
        """The area and id of each thing that was seen to go, and so has not been renamed."""
        self._loop, self._walkthrough = loop, walkthrough
        targets = [(it.verb, target) for it in walkthrough.steps for target in (it.target, it.onto)]
        self._labels = {it.name for verb, it in targets if it and verb in ON_OPTIONS}
        self._names = {it.name for verb, it in targets if it and verb not in ON_OPTIONS}

    def aim(self, progress: StepProgress, waited: float) -> Aim | None:
        """None while the game is not ready for the step. It has been so for `waited` seconds."""
        step, now = progress.step, self._loop.now
        if step.verb is Verb.DO:
            return aim_at_an_offer(step, now, self._loop.memory)
        if not step.is_for(now):
            return None
        if step.verb in ON_OPTIONS:
            return self._aim_at_an_option(progress, waited)
        if step.verb in WALKING or step.stand:
            if now.mode is not Mode.WORLD:
                return None
        elif step.verb is not Verb.WAIT and not step.clip and now.mode is not step.screen:
            is_asking = now.mode is Mode.DIALOGUE and len(now.usable) > 1
            if waited < _SECONDS_ON_ANOTHER_SCREEN[now.mode] + step.within or is_asking:
                return None
        return self._aim_at_a_thing(progress, waited)

    def why_not(self, step: Step) -> Miss:
        """What keeps a step's target from being used."""
        target, session = step.target, self._loop.session
        if target is None:
            return Miss.ABSENT
        if step.verb in ON_OPTIONS and option_by_words(target, self._loop.now.options):
            return Miss.DISABLED
        is_an_option = step.verb in ON_OPTIONS
        name = (target.kind or target.name) if is_an_option else target.name
        found = session.look_up(Lookup(id=name)).candidates if name else ()
        return Miss.HIDDEN if any(not it.is_shown for it in found) else Miss.ABSENT

    def note_gone(self, attempt: Attempt) -> None:
        """Take in the nodes that an action made go."""
        self._went.update((attempt.before.area, name) for name in attempt.effect.went)

    def has_gone(self, name: str) -> bool:
        """Whether a node of this area was seen to go."""
        return (self._loop.now.area, name) in self._went

    def is_next_on_screen(self, progress: StepProgress) -> bool:
        """Whether what the next step chooses is being asked already."""
        later = next(iter(progress.ahead), None)
        if later is None or later.verb not in ON_OPTIONS or later.target is None:
            return False
        if later.is_bound:
            return is_a_later_ones_turn([later], self._loop)
        usable = self._loop.now.usable
        by_place = len(usable) > 1 and option_by_place(later.target, usable, self._labels)
        return bool(option_by_words(later.target, usable) or by_place)

    def _aim_at_a_thing(self, progress: StepProgress, waited: float) -> Aim | None:
        step = progress.step
        aim = aim_in_the_world(step, self._loop.session, self._names)
        if aim is None or aim.thing is None or step.target is None:
            return aim
        if step.target.name not in ("", aim.thing.id):
            if self.has_gone(step.target.name) or progress.done:
                return None
            if step.target.name not in self.renamed and waited < SECONDS_BEFORE_HEALING * (
                aim.step != step
            ):
                return None
        # A trigger need not be seen, but what a player is to use must be.
        must_show = step.verb is not Verb.GO or waited < SECONDS_BEFORE_HEALING
        if must_show and not aim.thing.is_shown:
            return None
        own = self.renamed.get(step.target.name)
        if progress.done and not step.target.name and own != aim.thing.id:
            return None
        if aim.thing.id not in (step.target.name, own):
            self.renamed[step.target.name] = aim.thing.id
            progress.checks.begin(self.renamed)
        progress.healed = aim.step if aim.step != step else None
        return aim

    def _aim_at_an_option(self, progress: StepProgress, waited: float) -> Aim | None:
        step, now = progress.step, self._loop.now
        assert step.target is not None
        is_typed = step.verb is Verb.TYPE
        options = [it for it in now.options if (it.kind == "field") == is_typed]
        option = option_by_words(step.target, options)
        if option is None and options and not (step.is_bound or progress.done * (step.times == 1)):
            game = self._loop.session.look_up(Lookup())
            is_foreign = game.is_translated
            is_foreign &= not _is_the_same_language(self._walkthrough.language, game.language)
            if waited >= (0.3 if is_foreign else SECONDS_BEFORE_HEALING + step.within * 2):
                taken = () if is_foreign else self._labels
                option = option_by_place(step.target, now.options, taken)
                if option and not is_foreign:
                    progress.healed = aim_at_an_option(step, option, now.options).step
        if option is None or option.disabled or option not in options:
            return None
        return aim_at_an_option(step, option, now.options)


def _is_the_same_language(recorded: str, now: str) -> bool:
    return not recorded or recorded.partition("_")[0] == now.partition("_")[0]
