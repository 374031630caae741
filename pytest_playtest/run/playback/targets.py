"""Finds the node or button that a written step acts on, even if it has been renamed."""

from collections.abc import Sequence
from itertools import takewhile

from pytest_playtest.core.decisions import Attempt
from pytest_playtest.core.observation import Mode, Option
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.parts import FailReason
from pytest_playtest.model.steps import ON_OPTIONS, RAW, WALKING, Step, Verb, Walkthrough
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.progress import StepProgress
from pytest_playtest.run.playback.step_actions import (
    Aim,
    aim_at_an_offer,
    aim_at_an_option,
    aim_in_the_world,
    is_on_screen,
)
from pytest_playtest.walkthroughs.locators import option_by_place, option_by_words

SECONDS_BEFORE_HEALING = 1.5
_SECONDS_ON_ANOTHER_SCREEN = {Mode.WORLD: 0.8, Mode.MENU: 0.8, Mode.BUSY: 3, Mode.DIALOGUE: 7}


class TargetFinder:
    """Finds the targets of one walkthrough. It waits a little before it accepts a renamed one."""

    def __init__(self, loop: Loop, walkthrough: Walkthrough) -> None:
        self.renamed: dict[str, str] = {}
        self._went: set[tuple[str, str]] = set()
        """The area and id of each node that was seen to disappear, and so was not renamed."""
        self._loop, self._walkthrough = loop, walkthrough
        steps = walkthrough.all_steps
        targets = [(it.verb, target) for it in steps for target in (it.target, it.onto)]
        self._labels = {it.name for verb, it in targets if it and verb in ON_OPTIONS}
        self._names = {it.name for verb, it in targets if it and verb not in ON_OPTIONS}

    def aim(self, progress: StepProgress, waited: float) -> Aim | None:
        """Returns the step's action, or None if the game is not ready after `waited` seconds."""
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
        elif button := self._button_to_click(step):
            return None if button.disabled else aim_at_an_option(step, button, now.options)
        elif step.verb not in (*RAW, Verb.WAIT) and not step.clip and now.mode is not step.screen:
            is_asking = now.mode is Mode.DIALOGUE and len(now.usable) > 1
            if waited < _SECONDS_ON_ANOTHER_SCREEN[now.mode] + progress.slack or is_asking:
                return None
        return self._aim_at_a_node(progress, waited)

    def why_not(self, step: Step) -> FailReason:
        """Returns why a step's target cannot be used."""
        target, session = step.target, self._loop.session
        if target is None:
            return FailReason.ABSENT
        is_an_option = step.verb in ON_OPTIONS
        button = option_by_words(target, self._loop.now.options) if is_an_option else None
        if (button := button or self._button_to_click(step)) and button.disabled:
            return FailReason.DISABLED
        name = (target.kind or target.name) if is_an_option else target.name
        found = session.look_up(Lookup(id=name)).candidates if name else ()
        is_hidden = found and not any(it.is_shown for it in found)
        return FailReason.HIDDEN if is_hidden else FailReason.ABSENT

    def is_unknown(self, step: Step) -> bool:
        """Returns whether a step's node is neither in the scene tree nor in the game's files."""
        name, session = step.target.name if step.target else "", self._loop.session
        is_there = not name or session.look_up(Lookup(id=name)).candidates
        return not (is_there or session.launched.copy.contains_text(name.rpartition("/")[2]))

    def note_gone(self, attempt: Attempt) -> None:
        """Remembers the nodes that disappeared during an action."""
        self._went.update((attempt.before.area, name) for name in attempt.effect.went)

    def has_gone(self, name: str) -> bool:
        """Returns whether a node of the present area was seen to disappear."""
        return (self._loop.now.area, name) in self._went

    def is_next_on_screen(self, progress: StepProgress) -> bool:
        """Returns whether the screen already offers what the next step chooses."""
        later = next(iter(progress.ahead), None)
        if later is None or later.verb not in ON_OPTIONS or later.target is None:
            return False
        if later.is_bound:
            return is_later_step_due([later], self._loop)
        usable = self._loop.now.usable
        by_place = len(usable) > 1 and option_by_place(later.target, usable, self._labels)
        return bool(option_by_words(later.target, usable) or by_place)

    def _button_to_click(self, step: Step) -> Option | None:
        """Returns the button that a plain click names, by its node or by its text."""
        target, options = step.target, self._loop.now.options
        is_plain = step.verb is Verb.CLICK and not (step.key or step.seconds or step.frames)
        if not (is_plain and options and target and target.name and not target.at):
            return None
        nodes = self._loop.session.look_up(Lookup(id=target.name)).candidates
        named = [it for it in options if any(it.id == node.id for node in nodes)]
        if any(it.is_shown for it in nodes):
            return named[0] if len(named) == 1 else None
        return option_by_words(target, options)

    def _aim_at_a_node(self, progress: StepProgress, waited: float) -> Aim | None:
        step = progress.step
        aim = aim_in_the_world(step, self._loop.session, self._names)
        if aim is None or aim.thing is None or step.target is None:
            return aim
        if step.target.name and not f"/{aim.thing.id}".endswith(f"/{step.target.name}"):
            if self.has_gone(step.target.name) or progress.done:
                return None
            is_new_name = step.target.name not in self.renamed and aim.step != step
            if is_new_name and waited < SECONDS_BEFORE_HEALING:
                return None
        # A trigger to walk into may be invisible, but an object to use must show.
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
        if is_typed and not step.target.name:
            fields = [it for it in options if it.focused] or options
            option = fields[0] if len(fields) == 1 else None
        is_exact = step.is_bound or (self._walkthrough.is_scripted and not step.file)
        if option is None and options and not (is_exact or (progress.done and step.times == 1)):
            game = self._loop.session.look_up(Lookup())
            is_foreign = game.is_translated
            is_foreign &= not _is_the_same_language(self._walkthrough.language, game.language)
            if waited >= (0.3 if is_foreign else SECONDS_BEFORE_HEALING + progress.slack * 2):
                taken = () if is_foreign else self._labels
                option = option_by_place(step.target, now.options, taken)
                if option and not is_foreign:
                    progress.healed = aim_at_an_option(step, option, now.options).step
        if option is None or option.disabled or option not in options:
            return None
        return aim_at_an_option(step, option, now.options)


def is_later_step_due(ahead: Sequence[Step], loop: Loop) -> bool:
    """Returns whether the dialogue is at one of these steps, with no checks before that one."""
    for step in takewhile(lambda it: it.prompt is not None, ahead):
        if is_on_screen(step, loop.now, loop.memory):
            return True
        if step.checks:
            break
    return False


def _is_the_same_language(recorded: str, now: str) -> bool:
    return not recorded or recorded.partition("_")[0] == now.partition("_")[0]
