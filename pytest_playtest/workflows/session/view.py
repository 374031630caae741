"""What a frozen game shows, under the names that steps take, and how two such views differ."""

import re
from collections.abc import Iterable
from typing import Any

from pytest_playtest.core.effects import Changes, differences
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Mode, Observation, Thing
from pytest_playtest.core.text import one_line
from pytest_playtest.engine.session import Session
from pytest_playtest.model.steps import Check, Sign
from pytest_playtest.walkthroughs.finding import option_target, rounded
from pytest_playtest.walkthroughs.words import literal, numbers, quoted, word
from pytest_playtest.walkthroughs.writing import check_of

Rows = dict[str, list[str]]
"""Entries under their labels, in the order in which they are told."""

_STILL_TYPING = "\u2026\u2026"
_WORD = re.compile(r"[^\W\d_]{2}")
_LONGEST_CHECK = 60
_MOST_CHECKS_OF_A_KIND = 3
_MOST_CHANGES = 8
_PROVING_NOTHING = (Sign.TALK, Sign.MENU, Sign.WORLD, Sign.SAYS_NOT, Sign.AT, Sign.MOVED)
_TO_GO_ON = {
    Mode.DIALOGUE: ["do advance in a talk", "wait => play goes on"],
    Mode.BUSY: ["wait 1 s", "any step that waits"],
}


class View(Frozen):
    """The game at one frame. Taking it passes no frame, and teaches the bot nothing."""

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
        """With a `picture`, the game writes a JPEG to that path."""
        fields = session.view({"has_things": has_things, "picture": picture})
        return cls(seen=session.observation, has_quit=session.has_ended, **fields)

    def rows(self) -> Rows:
        """A row of targets is labelled with the verb that takes them."""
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
            "next": [] if seen.usable else _TO_GO_ON.get(seen.mode, []),
        }
        labels = [it.label for it in seen.options]
        for option in seen.options:
            place = labels.count(option.label) > 1 and option_target(option, seen.options).place
            verb = "type into" if option.kind == "field" else "choose"
            name = quoted(option.label) + (" ({} of {})".format(*place) if place else "")
            rows["disabled" if option.disabled else verb].append(name)
            rows["drag"] += [word(option.id)] * option.draggable
        listed = {it.id for it in self.things}
        adapters = [it for it in seen.things if it.present and not it.discovered]
        for thing in (
            *(it.but(name=it.id) for it in adapters if it.id not in listed),
            *self.things,
        ):
            verb = "click" if thing.clickable and seen.pointing else "use"
            verb = {"drop": "drag onto", "goto": "go to"}.get(thing.do, verb)
            rows[verb].append(_named(thing))
        return rows

    def changes_since(self, before: "View") -> Rows:
        """The rows that differ, the variables that do, and checks that would hold now."""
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
        more = [f"and {len(changed) - _MOST_CHANGES} more"] * (len(changed) > _MOST_CHANGES)
        return rows | {
            "changed": changed[:_MOST_CHANGES] + more,
            "checks": self.checks_since(before),
        }

    def checks_since(self, before: "View") -> list[str]:
        """Those that hold now and did not then, the ones that a player could make first."""
        if self.has_quit:
            return [Sign.QUITS.value] * (not before.has_quit)
        texts = (it.removesuffix(_STILL_TYPING).partition("\n")[0] for it in self.words)
        values = ((name, pair[1]) for name, pair in self._changed_since(before).items())
        kinds: tuple[Iterable[Check], ...] = (
            [Check(sign=Sign.SCENE, name=self.level)],
            (Check(sign=Sign.SAYS, value=_beginning(it)) for it in texts if _WORD.search(it)),
            (Check(sign=Sign.IS, name=k, value=v) for k, v in values if isinstance(v, int | str)),
        )
        new = ([check_of(it) for it in kind if before.would_fail(it)] for kind in kinds)
        return [it for kind in new for it in kind[:_MOST_CHECKS_OF_A_KIND]]

    def would_fail(self, check: Check) -> bool:
        """False for a check that holds in this view, or that says nothing about the story."""
        value = self.variables.get(check.name)
        are_numbers = isinstance(value, int | float) and isinstance(check.value, int | float)
        match check.sign:
            case Sign.SCENE:
                name = check.name.removeprefix("res://").removesuffix(".tscn")
                return not f"/{self.level}".endswith(f"/{name}")
            case Sign.SAYS:
                shown = (*self.words, *(it.text for it in self.seen.options if not it.disabled))
                return " ".join(check.value.split()) not in " ".join(" ".join(shown).split())
            case Sign.IS:
                return bool(value != check.value)
            case Sign.AT_LEAST if are_numbers:
                return bool(value < check.value)
            case Sign.AT_MOST if are_numbers:
                return bool(value > check.value)
        return check.sign not in _PROVING_NOTHING

    def _changed_since(self, before: "View") -> Changes:
        """The shortest names come first. Of what came or went, only a node's entries count."""
        was, now = ({name.partition(".")[0] for name in it.variables} for it in (before, self))
        changed, nodes = differences(before.variables, self.variables), was & now
        both = before.variables.keys() & self.variables.keys()
        names = (it for it in changed if it in both or ("[" in it and it.split(".")[0] in nodes))
        return {name: changed[name] for name in sorted(names, key=len) if "@" not in name}


def _brief(value: object) -> str:
    return one_line(literal(value), _LONGEST_CHECK)


def _named(thing: Thing) -> str:
    place = numbers(rounded(thing.position or ()))
    if thing.is_edge or thing.id.startswith("("):
        return f"({place})"
    is_spawned = "@" in thing.name
    return (
        f"any {word(thing.kind)} (at {place})" if is_spawned else f"{word(thing.name)} at {place}"
    )


def _beginning(text: str) -> str:
    """Whole words, so that a check outlasts an edit to the rest."""
    line = " ".join(text.split())
    cut = line[:_LONGEST_CHECK]
    return line if cut == line else cut.rpartition(" ")[0] or cut
