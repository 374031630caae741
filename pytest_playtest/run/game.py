"""The `game` fixture and `expect`: the steps and assertions that a test writes in Python.

Each call is turned into a line of a walkthrough, and is played as such.
"""

import inspect
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_playtest.core.decisions import Action, Decision, Outcome
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import GIVING_UP
from pytest_playtest.core.observation import Observation, Story
from pytest_playtest.engine.session import Session
from pytest_playtest.run.calls import repeatable
from pytest_playtest.walkthroughs.files import read_script
from pytest_playtest.walkthroughs.words import literal, numbers, quoted, word

if TYPE_CHECKING:
    from pytest_playtest.run.playthrough import Playthrough

Place = str | tuple[float, float] | tuple[float, float, float]
"""A node's name or path, or a position."""


class Game:
    """A running game. It is paused except while a step or the bot acts in it.

    A step waits until it can be done, advancing dialogue if needed, and fails the test if it
    cannot. It gives up after `within` game seconds, or by default after 60 with nothing new.
    """

    def __init__(self, run: "Playthrough", session: Session) -> None:
        self._run, self._session = run, session

    @property
    def observation(self) -> Observation:
        """What the bot sees now."""
        self._session.look_closely()
        return self._session.observation

    @property
    def story(self) -> Story:
        """The adapter's stages and endings."""
        return self._session.story

    def choose(self, words: str, *, within: float | None = None) -> None:
        """Press the button or reply with these words, or with that name if it has none.

        Example: `game.choose("New game")`. Three dots stand for the rest: `"Yes, I will..."`.
        """
        __tracebackhide__ = True
        self.step(f"choose {_text(words, 'game.choose')}", within=within)

    def click(self, target: Place, *, within: float | None = None) -> None:
        """Click on a node, a button or a point of the screen, without walking to it.

        Example: `game.click("Drawer")`, or `game.click((320, 180))`.
        """
        __tracebackhide__ = True
        self.step(f"click {_place(target, 'game.click', on_screen=True)}", within=within)

    def use(self, thing: str, *, within: float | None = None) -> None:
        """Walk up to a node, and press the key that talks to it or uses it.

        Example: `game.use("Hermit")`, or `game.use("Cave/Chest")` if several have that name.
        """
        __tracebackhide__ = True
        self.step(f"use {_text(thing, 'game.use')}", within=within)

    def go_to(self, target: Place, *, within: float | None = None) -> None:
        """Walk to a node, or to a position in the world.

        Example: `game.go_to("Door")`, or `game.go_to((120, 80))`.
        """
        __tracebackhide__ = True
        self.step(f"go to {_place(target, 'game.go_to')}", within=within)

    def press(self, key: str, *, within: float | None = None) -> None:
        """Tap an input action, a key, or a button of the mouse or the pad.

        Example: `game.press("inventory")`, `game.press("Escape")`, or `game.press("pad:0")`.
        """
        __tracebackhide__ = True
        self.step(f"press {_text(key, 'game.press')}", within=within)

    def type(
        self,
        text: str,
        into: str | None = None,
        *,
        submit: bool = False,
        within: float | None = None,
    ) -> None:
        """Fill in a field, which is known by its placeholder or name. `submit` then presses Enter.

        Example: `game.type("Robin", into="Your name")`. With no `into`, it is the only field, or
        the one that has the focus.
        """
        __tracebackhide__ = True
        field = "" if into is None else f" into {_text(into, 'The `into` of game.type')}"
        self.step(f"type {_text(text, 'game.type')}{field}{' and submit' * submit}", within=within)

    def drag(self, thing: Place, onto: Place, *, within: float | None = None) -> None:
        """Drag from one node, or point of the screen, to another.

        Example: `game.drag("Key", onto="Lock")`.
        """
        __tracebackhide__ = True
        start, end = (_place(it, "game.drag", on_screen=True) for it in (thing, onto))
        self.step(f"drag {start} onto {end}", within=within)

    def wait(self, seconds: float) -> None:
        """Let this many game seconds pass, and press nothing.

        Example: `game.wait(2.5)`. To wait for something, use `expect`.
        """
        __tracebackhide__ = True
        self.step(f"wait {_seconds(seconds, 'game.wait'):f} s")

    @repeatable
    def step(self, line: str, *, within: float | None = None) -> None:
        """Play one or more lines of a walkthrough. `within` applies to each of them.

        Example: `game.step('repeat choose "Attack" until Battle.won = true')`.
        """
        __tracebackhide__ = True
        _text(line, "game.step")
        # The test's own line is the innermost call from outside this package.
        caller = inspect.currentframe()
        while caller and caller.f_globals.get("__package__") == __package__:
            caller = caller.f_back
        assert caller is not None
        script = read_script(line, file := Path(caller.f_code.co_filename), caller.f_lineno)
        if not script.steps:
            raise SetupError(f'game.step takes a step, such as "use Door", and {line!r} has none.')
        if within is not None:
            limit = _seconds(within, "`within`")
            script = script.but(steps=tuple(it.but(within=limit) for it in script.steps))
        if failure := self._run.steps.play(script, file):
            verdict = self._run.verdict
            # If the test caught an earlier failed step, that one must not be reported instead.
            verdict.diagnosis = None if verdict.stop in GIVING_UP else verdict.diagnosis
            raise PlaythroughFailed(verdict.fail(failure).text)

    def value(self, name: str) -> Any:
        """Return a script variable's value: a number, a string or a bool. No game time passes.

        Example: `game.value("Story.stage")`, `game.value("Bag.items[key]")`, or for a node of the
        level `game.value("$Cave/Chest.is_open")`.
        """
        __tracebackhide__ = True
        variable = _text(name, "game.value")
        try:
            return self._run.steps.value_of(name)
        except KeyError:
            pass
        # Checking the missing variable fails with the nearest names, unless it appears by then.
        self.step(f"wait => {variable} = null", within=0.1)
        return None

    @repeatable
    def do(self, action: Action) -> Outcome:
        """Carry out one action, by input events. It waits for nothing, and fails no test."""
        decision = Decision(action=action, rationale="the test does it")
        return self._session.step(decision, "test").outcome


class Expectation:
    """The assertions that `expect(game)` offers. Each waits as a step does before it fails."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def to_show(self, words: str, *, within: float | None = None) -> None:
        """Assert that these words appear on a label or button, advancing dialogue until they do.

        Example: `expect(game).to_show("The end")`.
        """
        __tracebackhide__ = True
        self._game.step(f"wait => the screen says {_text(words, 'to_show')}", within=within)

    def not_to_show(self, words: str, *, within: float | None = None) -> None:
        """Assert that these words are not shown, or disappear by themselves. Nothing is pressed.

        Example: `expect(game).not_to_show("Loading")`.
        """
        __tracebackhide__ = True
        check = f"the screen does not say {_text(words, 'not_to_show')}"
        self._game.step(f"wait => {check}", within=within)

    def to_be_in(self, scene: str, *, within: float | None = None) -> None:
        """Assert that the game reaches this scene, which is named by its file.

        Example: `expect(game).to_be_in("cave")`, or `"levels/cave"` if several have that name.
        """
        __tracebackhide__ = True
        self._game.step(f"wait => scene {_text(scene, 'to_be_in')}", within=within)

    def to_have(
        self, variable: str, value: bool | float | str | None, *, within: float | None = None
    ) -> None:
        """Assert that a script variable, named as for `game.value`, reaches this value.

        Example: `expect(game).to_have("Story.stage", "farm")`.
        """
        __tracebackhide__ = True
        is_a_number = isinstance(value, int | float) and math.isfinite(value)
        if not (is_a_number or isinstance(value, str | None)):
            raise SetupError(
                f"to_have takes a number, a text, True or False, not {value!r}. Of a list or a "
                'dictionary, name one entry: to_have("Bag.items[key]", 1).'
            )
        self._game.step(f"wait => {_text(variable, 'to_have')} = {literal(value)}", within=within)

    def to_look_like(
        self,
        name: str,
        *,
        without: str | Sequence[str] = (),
        tolerance: float = 0,
        within: float | None = None,
    ) -> None:
        """Assert that the screen settles and matches `kept_pictures/NAME.png` beside the test.

        Example: `expect(game).to_look_like("title", without=["Version"], tolerance=0.5)`, which
        leaves that node out, and lets 0.5% of the pixels differ. Nothing is pressed.
        """
        __tracebackhide__ = True
        if not (_is_a_number(tolerance) and 0 <= tolerance < 100):
            raise SetupError(f"`tolerance` takes a percentage below 100, not {tolerance!r}.")
        names = without if isinstance(without, list | tuple) else [without]
        nodes = " and ".join(_text(it, "`without`") for it in names)
        check = f"looks like {_text(name, 'to_look_like')}" + f" without {nodes}" * bool(nodes)
        self._game.step(f"wait => {check} tolerance {tolerance:f}%", within=within)


def expect(game: Game) -> Expectation:
    """Begin an assertion that waits, in game time, until it passes.

    Example: `expect(game).to_show("The end")`.
    """
    __tracebackhide__ = True
    if not isinstance(game, Game):
        raise SetupError(f"expect takes the `game` fixture, not {game!r}. Use `assert` instead.")
    return Expectation(game)


def _text(text: object, caller: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise SetupError(f'{caller} takes a text that is not empty, such as "Door", not {text!r}.')
    return quoted(text)


def _place(place: object, caller: str, *, on_screen: bool = False) -> str:
    if isinstance(place, str) and place.strip():
        return word(place)
    point = place if isinstance(place, tuple | list) else ()
    if len(point) not in (2, 2 if on_screen else 3) or not all(map(_is_a_number, point)):
        raise SetupError(f"{caller} takes a name, or a position such as (120, 80), not {place!r}.")
    return f"({numbers(point)})" + " on the screen" * on_screen


def _seconds(seconds: Any, caller: str) -> float:
    if not _is_a_number(seconds) or seconds <= 0:
        raise SetupError(f"{caller} takes game seconds above 0, such as 2.5, not {seconds!r}.")
    return float(seconds)


def _is_a_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
