"""What one press was: a choice, a click, a drag, typing, a key, or only paging and walking."""

import math
from dataclasses import dataclass

from pytest_playtest.core.beats import Beat
from pytest_playtest.core.lexicon import rank, says
from pytest_playtest.core.observation import Mode, Option

_CLICKS = ("mouse:1", "touch")
_DRAG_PIXELS = 16
_LAST = 1000


@dataclass
class Gesture:
    """A press, until its release."""

    press: Beat
    option: Option | None = None
    """The button that it pressed, or the field that it typed into."""
    release: Beat | None = None
    typed: str = ""
    submits: bool = False

    @property
    def is_by_pointer(self) -> bool:
        """Whether it was a click or a touch."""
        return self.press.pointer is not None

    @property
    def is_typing(self) -> bool:
        """Whether it went into a text field."""
        return self.option is not None and self.option.kind == "field"

    @property
    def is_a_drag(self) -> bool:
        """Whether it took something somewhere else."""
        press, release = self.press, self.release
        if not (release and press.pointed and press.pointer and release.pointer):
            return False
        if self.option and self.option.id in (it.id for it in release.pointed[:1]):
            return len(release.pointed) > 1 and self._has_travelled
        return self._has_travelled

    @property
    def frames(self) -> int:
        """For how long the key was down."""
        return self.release.frame - self.press.frame if self.release else 0

    @property
    def key(self) -> str:
        """The game's own name for it where it has one, which outlives a change of bindings."""
        return key_of(self.press)

    def takes(self, later: "Gesture") -> bool:
        """Take in a later key of the same typing. Returns whether it was one."""
        if not (self.is_typing and later.option and self.option) or self.submits:
            return False
        if later.option.id != self.option.id:
            return False
        self.submits = "ui_text_submit" in later.press.actions
        return True

    @property
    def _has_travelled(self) -> bool:
        ends = self.press.pointer or (), (self.release and self.release.pointer) or ()
        return math.dist(*ends) > _DRAG_PIXELS


def key_of(press: Beat) -> str:
    """A key as the hooks can press it again."""
    if press.pointer is not None:
        return press.key.replace("mouse", "double") if press.is_double else press.key
    own = [name for name in press.actions if not name.startswith("ui_")]
    own.sort(key=lambda name: _or_last(rank("actions.interact", name)))
    is_raw = press.key.startswith("key:")
    return next(iter(own or ([] if is_raw else press.actions)), press.key)


def is_for_using(press: Beat) -> bool:
    """Whether its name says that it works on things, and not on a screen."""
    return any(
        says(f"actions.{it}", name) for it in ("interact", "attack") for name in press.actions
    )


def gesture_of(press: Beat) -> Gesture | None:
    """None for a press that only steers, pages a conversation, or falls while the game is busy."""
    option = next((it for it in press.options if it.id == press.option), None)
    option = option if option and _operates(press, option) else None
    gesture = Gesture(press, option, submits="ui_text_submit" in press.actions)
    if gesture.is_typing:
        return gesture
    if press.mode is Mode.DIALOGUE:
        replies = [it for it in press.options if not (it.hud or it.disabled)]
        tool = option.text if option and option.hud else ""
        is_a_reply = len(replies) > 1 and (option or not press.steers)
        return gesture if is_a_reply or 0 < len(tool) < len(press.page) // 2 else None
    if option or press.pointed:
        return gesture
    return None if press.steers or press.mode is Mode.BUSY else gesture


def _operates(press: Beat, option: Option) -> bool:
    if option.disabled:
        return False
    if option.kind == "field":
        return not {"ui_cancel", "ui_focus_next"} & set(press.actions)
    if press.pointer is not None:
        return press.key in _CLICKS
    if press.mode is Mode.WORLD:
        return False
    is_drawn = option.id.startswith("menu#")
    accepts = any(
        says(f"actions.{it}", name) for it in ("interact", "advance") for name in press.actions
    )
    is_a_guess = is_drawn and not (press.steers or "ui_cancel" in press.actions)
    is_confirming = accepts and any(not name.startswith("ui_") for name in press.actions)
    return "ui_accept" in press.actions or is_confirming or is_a_guess


def _or_last(place: int | None) -> int:
    return _LAST if place is None else place
