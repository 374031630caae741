"""Describes a paused game by the names that walkthrough lines take, and compares two views."""

import re
from collections.abc import Iterable
from typing import Any

from pytest_playtest.core.effects import Changes, differences
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Mode, Observation, Thing
from pytest_playtest.core.text import one_line
from pytest_playtest.engine.session import Session
from pytest_playtest.model.steps import Check, CheckKind
from pytest_playtest.walkthroughs.formatter import check_of
from pytest_playtest.walkthroughs.locators import option_target, rounded
from pytest_playtest.walkthroughs.words import literal, numbers, quoted, word

Rows = dict[str, list[str]]
"""The rows of an answer: lists of entries by their label, in the order of printing."""

_STILL_TYPING = "\u2026\u2026"
_WORD = re.compile(r"[^\W\d_]{2}")
_MAX_CHECK_LENGTH = 60
_MAX_CHECKS_PER_KIND = 3
_MAX_CHANGES = 8
_PROVING_NOTHING = (
    CheckKind.TALK,
    CheckKind.MENU,
    CheckKind.WORLD,
    CheckKind.SAYS_NOT,
    CheckKind.AT,
    CheckKind.MOVED,
)
_LINES_TO_CONTINUE = {
    Mode.DIALOGUE: ["do advance in a talk", "wait => play goes on"],
    Mode.BUSY: ["wait 1 s", "any step that waits"],
}


class View(Frozen):
    """What the game shows at one frame. Taking a view changes neither the game nor the bot."""

    seen: Observation
    has_quit: bool = False
    level: str = ""
    words: tuple[str, ...] = ()
    variables: dict[str, Any] = {}
    things: tuple[Thing, ...] = ()
    keys: dict[str, str] = {}
    sizes: tuple[int, ...] = ()
    """The width and height of the picture, and then those of the screen."""

    @classmethod
    def of(cls, session: Session, *, has_things: bool = True, picture: str = "") -> "View":
        """Take a view of the game. If `picture` is a path, the game writes a JPEG there."""
        fields = session.view({"has_things": has_things, "picture": picture})
        return cls(seen=session.observation, has_quit=session.has_ended, **fields)

    def rows(self) -> Rows:
        """Return the rows that `look` prints. Targets are listed under the verb that takes them."""
        seen = self.seen
        if self.has_quit:
            return {"scene": ["none: the game has quit"]}
        stage = [f"stage {seen.stage}"] * (seen.stage not in ("", seen.scene))
        rows: Rows = {
            "scene": [word(self.level), seen.mode.value, *["paused"] * seen.paused, *stage],
            "player": [f"({numbers(rounded(seen.position))})"] if seen.position else [],
            "words": [quoted(one_line(it)) for it in self.words],
            **{verb: [] for verb in ("choose", "type into", "disabled", "use", "click", "go to")},
            **{verb: [] for verb in ("drag", "drag onto")},
            "keys": [f"{word(name)} ({key})" if key else name for name, key in self.keys.items()],
            "next": [] if seen.usable else _LINES_TO_CONTINUE.get(seen.mode, []),
        }
        labels = [it.label for it in seen.options]
        for option in seen.options:
            place = labels.count(option.label) > 1 and option_target(option, seen.options).place
            verb = "type into" if option.kind == "field" else "choose"
            name = quoted(option.label) + (" ({} of {})".format(*place) if place else "")
            rows["disabled" if option.disabled else verb].append(name)
            rows["drag"] += [word(option.id)] * option.draggable
        listed = {it.id for it in self.things}
        declared = (it for it in seen.things if it.present and not it.discovered)
        unlisted = [it.but(name=it.id) for it in declared if it.id not in listed]
        for thing in (*unlisted, *self.things):
            verb = "click" if thing.clickable and seen.pointing else "use"
            verb = {"drop": "drag onto", "goto": "go to"}.get(thing.do, verb)
            rows[verb].append(_named(thing))
        return rows

    def changes_since(self, before: "View") -> Rows:
        """Return the rows and variables that have changed, and checks that now pass."""
        old = before.rows()
        rows = {
            label: new or ["(none)"]
            for label, new in self.rows().items()
            if {*new} != {*old.get(label, ())} and (new or label != "next")
        }
        changed = [
            f"{word(name)} {_brief(was)} -> {_brief(now)}"
            for name, (was, now) in self._changed_since(before).items()
        ]
        more = [f"and {len(changed) - _MAX_CHANGES} more"] * (len(changed) > _MAX_CHANGES)
        return rows | {
            "changed": changed[:_MAX_CHANGES] + more,
            "checks": self.checks_since(before),
        }

    def checks_since(self, before: "View") -> list[str]:
        """Suggest checks that pass now and failed `before`, with the visible ones first."""
        if self.has_quit:
            return [CheckKind.QUITS.value] * (not before.has_quit)
        texts = (it.removesuffix(_STILL_TYPING).partition("\n")[0] for it in self.words)
        values = ((name, pair[1]) for name, pair in self._changed_since(before).items())
        kinds: tuple[Iterable[Check], ...] = (
            [Check(sign=CheckKind.SCENE, name=self.level)],
            (Check(sign=CheckKind.SAYS, value=_beginning(it)) for it in texts if _WORD.search(it)),
            (
                Check(sign=CheckKind.IS, name=k, value=v)
                for k, v in values
                if isinstance(v, int | str)
            ),
        )
        new = ([check_of(it) for it in kind if before.would_fail(it)] for kind in kinds)
        return [it for kind in new for it in kind[:_MAX_CHECKS_PER_KIND]]

    def would_fail(self, check: Check) -> bool:
        """Return whether a check fails in this view. One that proves no progress never does."""
        value = self.variables.get(check.name)
        are_numbers = isinstance(value, int | float) and isinstance(check.value, int | float)
        match check.sign:
            case CheckKind.SCENE:
                name = check.name.removeprefix("res://").removesuffix(".tscn")
                return not f"/{self.level}".endswith(f"/{name}")
            case CheckKind.SAYS:
                shown = (*self.words, *(it.text for it in self.seen.options if not it.disabled))
                return " ".join(check.value.split()) not in " ".join(" ".join(shown).split())
            case CheckKind.IS:
                return bool(value != check.value)
            case CheckKind.AT_LEAST if are_numbers:
                return bool(value < check.value)
            case CheckKind.AT_MOST if are_numbers:
                return bool(value > check.value)
        return check.sign not in _PROVING_NOTHING

    def _changed_since(self, before: "View") -> Changes:
        """Return the changed variables and the added or removed entries, shortest name first."""
        was, now = ({name.partition(".")[0] for name in it.variables} for it in (before, self))
        changed, nodes = differences(before.variables, self.variables), was & now
        both = before.variables.keys() & self.variables.keys()
        names = (it for it in changed if it in both or ("[" in it and it.split(".")[0] in nodes))
        return {name: changed[name] for name in sorted(names, key=len) if "@" not in name}


def _brief(value: object) -> str:
    return one_line(literal(value), _MAX_CHECK_LENGTH)


def _named(thing: Thing) -> str:
    place = numbers(rounded(thing.position or ()))
    if thing.is_edge or thing.id.startswith("("):
        return f"({place})"
    if "@" in thing.name:  # Godot gives such names to the nodes that a game spawns.
        return f"any {word(thing.kind)} (at {place})"
    return f"{word(thing.name)} at {place}"


def _beginning(text: str) -> str:
    """Return the first whole words of a text, so that a check survives an edit to the rest."""
    line = " ".join(text.split())
    cut = line[:_MAX_CHECK_LENGTH]
    return line if cut == line else cut.rpartition(" ")[0] or cut
