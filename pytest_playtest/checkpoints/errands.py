"""Saves and loads as a player would: by the adapter's routines, or else by the menus' words."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pytest_playtest import events
from pytest_playtest.godot.lockstep import Lockstep
from pytest_playtest.log import EventLog
from pytest_playtest.model import Action, Attempt, Decision, Mode, Observation, Option, Result
from pytest_playtest.policy import rules
from pytest_playtest.policy.actions import CANCEL, PROBE, step_of, typing, waiting
from pytest_playtest.policy.memory import Memory, Rule, choosing
from pytest_playtest.policy.menus import PLAYER_NAME
from pytest_playtest.policy.words import Sense, find, plain, sense_of
from pytest_playtest.settings import Settings

_MOST_ACTIONS = 60
_SCREENS_DEEP = 3
_PATIENCE = 6
_COVERED_SECONDS = (0.5, 1, 2, 4, 8, 15, 0.5)
_SKIP_AFTER_SECONDS = 8
_MOMENT = waiting(0.5)
_MENU_KEYS = ("pause", "menu", "escape|^esc$", "inventory")
_SYSTEM_PAGE = re.compile(r"\b(system|game|menu|file|sistema|systeme)\b|系统|システム")
_HOME = re.compile(r"\b(main|title|new|restart)\b")
_LOAD = re.compile(r"load|carreg|carga|charger|laden|carica|загруз|读取|ロード")


class Errands:
    """Works one game's menus. Its actions are logged like any others."""

    def __init__(
        self, game: Lockstep, settings: Settings, log: EventLog, own_rules: Sequence[Rule] = ()
    ) -> None:
        self._game = game
        self._log = log
        self._rules = (*own_rules, *rules.RULES)
        self._memory = Memory(settings)
        self._memory.see(game.observation)
        self._purpose = ""

    @property
    def _now(self) -> Observation:
        return self._game.observation

    def settle(self, seconds: float, opener: Action = CANCEL) -> bool:
        """Get out of menus and talk. Returns whether the player is free to walk."""
        self._purpose = self._purpose or "save"
        closed: set[tuple[str, str]] = set()
        for _ in self._turns(seconds):
            now = self._now
            if now.mode is Mode.WORLD or now.position is None:
                break
            ways = [_choice(o) for o in _meaning(now, Sense.CLOSE)] + [opener, CANCEL]
            ways += [_choice(o) for o in _meaning(now, Sense.RESUME) if not _is_load(o)]
            ways = [PROBE, *ways] if _may_be_the_world(now) else ways
            untried = [way for way in ways if (now.interface, way.id) not in closed]
            stuck_paused = now.mode is Mode.BUSY and now.paused and self._memory.waits > 1
            if untried and (now.mode is Mode.MENU or stuck_paused):
                closed.add((now.interface, untried[0].id))
                self._do(untried[0], "it leads back to the world")
            elif not self._go_by_rule():
                break
        return self._now.mode is Mode.WORLD

    def save(self, has_written: Callable[[], bool]) -> bool:
        """Have the game save. Returns whether it wrote anything."""
        self._purpose = "save"
        if steps := self._now.routines.get("save"):
            self._follow(steps)
            self._wait_for(has_written)
            self.settle(10)
        elif not self._choose_save(has_written):
            for key in self._keys("save") + self._keys(*_MENU_KEYS, "^ui_cancel$"):
                self._do(key, "it may save the game, or open a menu that does")
                saved = has_written() or self._choose_save(has_written)
                self.settle(10, key)
                if saved:
                    break
        return has_written()

    def load(self, stage: str, mode: Mode) -> bool:
        """Get from the launch to a save. Returns whether the game was asked to load, or did."""
        self._purpose = "continue"

        def is_there() -> bool:
            return (self._now.stage, self._now.mode) == (stage, mode)

        asked = False
        tried: set[str] = set()
        for _ in self._turns(180):
            now = self._now
            if is_there() or now.mode is Mode.WORLD:
                break
            steps = now.routines.get("continue")
            if asked and _may_be_the_world(now) and now.interface not in tried:
                tried.add(now.interface)
                self._do(PROBE, "these buttons may be there all the time")
            elif steps and not asked and step_of(now, steps) and (now.options or now.position):
                if not self._follow(steps):
                    return False
                asked = True
                self._wait_for(partial(self._has_left, now))
            elif option := _way_to_a_save(now, tried, in_slots=asked):
                tried.add(option.id)
                if not self._insist(_choice(option), "it leads to the saved game"):
                    return False
                asked = True
                self._wait_for(partial(self._has_left, now))
            elif not self._go_by_rule():
                break
        if not asked and not self._wait_for(is_there):
            asked = self._load_from_the_world()
        # A game may put its state back over several frames, or under a fade.
        self._do(_MOMENT, "the game may still be loading")
        return self._wait_for(is_there) or asked

    def _load_from_the_world(self) -> bool:
        """For a game with no title screen."""
        if steps := self._now.routines.get("continue"):
            return self._follow(steps)
        if keys := self._keys("(?<!re)load"):
            self._do(keys[0], "it is named for loading")
            return True
        for key in self._keys(*_MENU_KEYS, "^ui_cancel$"):
            self._do(key, "it may open a menu that loads")
            option = self._look_for(lambda now: [*filter(_is_load, _meaning(now, Sense.RESUME))])
            tried: set[str] = set()
            while option and len(tried) < _SCREENS_DEEP:
                tried.add(option.id)
                seen = {each.id for each in self._now.options}
                self._do(_choice(option), "it leads to the saved game")
                option = _way_to_a_save(self._now, tried | seen, in_slots=True)
            self.settle(10, key)
            if tried:
                return True
        return False

    def _choose_save(self, has_written: Callable[[], bool]) -> bool:
        option = self._look_for(lambda now: _meaning(now, Sense.SAVE))
        for _ in range(_SCREENS_DEEP):
            if option is None:
                break
            seen = {each.id for each in self._now.options}
            self._insist(_choice(option), "it saves the game")
            for field in self._now.options:
                if field.kind == "field" and field.id not in seen and not field.value:
                    self._do(typing(field.id, field.label, PLAYER_NAME), "the save needs a name")
            onward = _meaning(self._now, Sense.SAVE, Sense.CONFIRM, Sense.OTHER, Sense.START)
            option = next((each for each in onward if each.id not in seen), None)
            if option is None:
                return self._wait_for(has_written)
        return has_written()

    def _look_for(self, wanted: Callable[[Observation], list[Option]]) -> Option | None:
        """On this screen, or on a page of it such as "System"."""
        pages = [
            option
            for option in _meaning(self._now, Sense.OTHER)
            if _SYSTEM_PAGE.search(plain(option.label)) and not _HOME.search(plain(option.label))
        ]
        if pages and not wanted(self._now):
            self._do(_choice(pages[0]), "saving and loading may be on this page")
        return next(iter(wanted(self._now)), None)

    def _keys(self, *patterns: str) -> list[Action]:
        actions = [a for a in self._game.live.project.actions if not a.startswith("ui_")]
        names = (a for p in patterns for a in (*actions, "ui_cancel") if re.search(p, a.lower()))
        safe = (name for name in names if not re.search("quit|exit|delete|reset", name.lower()))
        return [Action(skill="press", target=name) for name in dict.fromkeys(safe)]

    def _follow(self, steps: Sequence[Sequence[str]]) -> bool:
        for step in steps:
            self._wait_for(partial(self._can_take, step))
            action = step_of(self._now, [step])
            why = f"it is a step of the adapter's {self._purpose} routine"
            if action is None or not self._insist(action, why):
                return False
        return True

    def _insist(self, action: Action, why: str) -> bool:
        """A splash screen or a fade may lie over a button. Returns whether it was pressed."""
        for seconds in _COVERED_SECONDS:
            if self._do(action, why) is not Result.COVERED:
                return True
            self._do(waiting(seconds), "something covers the button")
            if seconds >= _SKIP_AFTER_SECONDS:
                self._do(CANCEL, "what covers it may be waiting for a key")
        return False

    def _has_left(self, screen: Observation) -> bool:
        return [o.id for o in self._now.options] != [o.id for o in screen.options]

    def _can_take(self, step: Sequence[str]) -> bool:
        return step_of(self._now, [step]) is not None

    def _wait_for(self, holds: Callable[[], bool]) -> bool:
        for _ in range(_PATIENCE):
            if holds():
                return True
            self._do(_MOMENT, "the game may need a moment")
        return holds()

    def _turns(self, seconds: float) -> Iterator[None]:
        deadline = self._log.elapsed + seconds
        for _ in range(_MOST_ACTIONS):
            if self._game.mishap or self._log.elapsed >= deadline:
                return
            yield

    def _go_by_rule(self) -> bool:
        decision = rules.decide(self._now, self._memory, self._rules)
        if decision:
            self._take(decision)
        return decision is not None

    def _do(self, action: Action, why: str) -> Result:
        return self._take(Decision(action=action, rationale=why, rule=self._purpose))

    def _take(self, decision: Decision) -> Result:
        if self._game.mishap:
            return Result.GONE
        before, action = self._now, decision.action
        why = decision.model_dump(exclude={"action"})
        self._log.write(events.Decided(choice=action.id, details=action, **why))
        outcome = self._game.do(action)
        self._memory.see(
            self._now,
            Attempt(before=before, decision=decision, outcome=outcome, ended=self._now.elapsed),
        )
        return outcome.result


def _choice(option: Option) -> Action:
    return choosing(option.id, option.label)


def _meaning(now: Observation, *senses: Sense) -> list[Option]:
    usable = [o for o in now.options if not o.disabled and o.kind in ("button", "item")]
    return [option for sense in senses for option in usable if sense_of(option) is sense]


def _may_be_the_world(now: Observation) -> bool:
    """Buttons that are always there are no menu, which only walking shows."""
    return now.mode is Mode.MENU and now.position is not None and not now.paused


def _is_load(option: Option) -> bool:
    return bool(_LOAD.search(plain(option.label)))


def _way_to_a_save(now: Observation, tried: set[str], *, in_slots: bool) -> Option | None:
    """Continue before Load; after either, the first slot that is not empty."""
    if now.mode is not Mode.MENU:
        return None
    ways = sorted(_meaning(now, Sense.RESUME), key=_is_load)
    if in_slots and not any(option.id in tried for option in ways):
        slots = _meaning(now, Sense.OTHER, Sense.SAVE, Sense.CONFIRM)
        ways = [slot for slot in slots if not (slot.hud or find([slot], "empty"))] + ways
    return next((option for option in ways if option.id not in tried), None)
