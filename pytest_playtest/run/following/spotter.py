"""Says whether what a step is aimed at is there now, and when a look-alike may stand in."""

from pytest_playtest.core.beats import Lookup
from pytest_playtest.core.observation import Mode
from pytest_playtest.run.following.aiming import (
    Aim,
    aim_at_an_offer,
    aim_at_an_option,
    aim_in_the_world,
)
from pytest_playtest.run.following.bound import is_a_later_ones_turn
from pytest_playtest.run.following.doing import Doing
from pytest_playtest.run.loop import Loop
from pytest_playtest.walkthroughs.finding import option_by_place, option_by_words
from pytest_playtest.walkthroughs.steps import ON_OPTIONS, WALKING, Verb, Walkthrough

SECONDS_BEFORE_HEALING = 1.5
_SECONDS_ON_ANOTHER_SCREEN = {Mode.WORLD: 0.8, Mode.MENU: 0.8, Mode.BUSY: 3, Mode.DIALOGUE: 7}


class Spotter:
    """It waits a little for the thing or button itself before it takes another for it."""

    def __init__(self, loop: Loop, walkthrough: Walkthrough) -> None:
        self.renamed: dict[str, str] = {}
        self.went: set[tuple[str, str]] = set()
        """The area and id of each thing that was seen to go, and so has not been renamed."""
        self._loop, self._walkthrough = loop, walkthrough
        targets = [(it.verb, target) for it in walkthrough.steps for target in (it.target, it.onto)]
        self._labels = {it.name for verb, it in targets if it and verb in ON_OPTIONS}
        self._names = {it.name for verb, it in targets if it and verb not in ON_OPTIONS}

    def aim(self, doing: Doing, waited: float) -> Aim | None:
        """None while the game is not ready for the step. It has been so for `waited` seconds."""
        step, now = doing.step, self._loop.now
        if step.verb is Verb.DO:
            return aim_at_an_offer(step, now, self._loop.memory)
        if not step.is_for(now):
            return None
        if step.verb in ON_OPTIONS:
            return self._aim_at_an_option(doing, waited)
        if step.verb in WALKING or step.stand:
            if now.mode is not Mode.WORLD:
                return None
        elif step.verb is not Verb.WAIT and not step.clip and now.mode is not step.screen:
            is_asking = now.mode is Mode.DIALOGUE and len(now.usable) > 1
            if waited < _SECONDS_ON_ANOTHER_SCREEN[now.mode] + step.within or is_asking:
                return None
        return self._aim_at_a_thing(doing, waited)

    def is_next_on_screen(self, doing: Doing) -> bool:
        """Whether what the next step chooses is being asked already."""
        later = next(iter(doing.ahead), None)
        if later is None or later.verb not in ON_OPTIONS or later.target is None:
            return False
        if later.is_bound:
            return is_a_later_ones_turn([later], self._loop)
        usable = self._loop.now.usable
        by_place = len(usable) > 1 and option_by_place(later.target, usable, self._labels)
        return bool(option_by_words(later.target, usable) or by_place)

    def _aim_at_a_thing(self, doing: Doing, waited: float) -> Aim | None:
        step, now = doing.step, self._loop.now
        aim = aim_in_the_world(step, self._loop.session, self._names)
        if aim is None or aim.thing is None or step.target is None:
            return aim
        if step.target.name not in ("", aim.thing.id):
            if (now.area, step.target.name) in self.went or doing.done:
                return None
            if step.target.name not in self.renamed and waited < SECONDS_BEFORE_HEALING * (
                aim.step != step
            ):
                return None
            self.renamed[step.target.name] = aim.thing.id
        if not aim.thing.is_shown and waited < SECONDS_BEFORE_HEALING:
            return None
        if doing.done and not step.target.name and doing.outlook.own != aim.thing.id:
            return None
        doing.outlook.own, doing.is_renamed = aim.thing.id, aim.step != step
        return aim

    def _aim_at_an_option(self, doing: Doing, waited: float) -> Aim | None:
        step, now = doing.step, self._loop.now
        assert step.target is not None
        is_typed = step.verb is Verb.TYPE
        options = [it for it in now.options if (it.kind == "field") == is_typed]
        option = option_by_words(step.target, options)
        if option is None and options and not (step.is_bound or doing.done * (step.times == 1)):
            language = self._loop.session.look_up(Lookup()).language
            is_foreign = not _is_the_same_language(self._walkthrough.language, language)
            if waited >= (0.3 if is_foreign else SECONDS_BEFORE_HEALING + step.within * 2):
                taken = () if is_foreign else self._labels
                option = option_by_place(step.target, now.options, taken)
                doing.is_renamed = option is not None and not is_foreign
        if option is None or option.disabled or option not in options:
            return None
        return aim_at_an_option(step, option, now.options)


def _is_the_same_language(recorded: str, now: str) -> bool:
    return not recorded or recorded.partition("_")[0] == now.partition("_")[0]
