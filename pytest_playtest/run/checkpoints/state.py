"""What a game was like when it was saved, and what loading it failed to bring back."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from pydantic import Field

from pytest_playtest.core.effects import differences
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.lexicon import contains, plain, says
from pytest_playtest.core.observation import Mode
from pytest_playtest.core.trace import Trace
from pytest_playtest.engine.session import Session

_UNSTEADY = "\0unsteady"
# The hooks read only so much of a collection, so a value may be missing from a long one.
_MOST_ENTRIES = 200
_MOST_PER_NODE = 1000
_FLAG = re.compile(r"[^.]+\.[^\W_]\w*(\[(?!\d+\]).*\])?")
# Games keep a record for each quest or enemy, and rightly save none for those that are done with.
_IN_A_RECORD = re.compile(r"\[\d+\]|\].")
# A number with such a word in its name is a clock, belongs to one round, or points into a list.
_NO_PROGRESS = (
    *("clock", "hour", "hours", "round", "combo", "streak", "session", "current score"),
    *("index", "idx", "id", "cursor", "selected", "last", "previous", "page", "line", "slot"),
)


class State(Frozen):
    """`told` is the story's state as the adapter gives it; `variables` are the game's own."""

    stage: str = ""
    mode: Mode = Mode.WORLD
    told: dict[str, Any] = Field(default={})
    variables: dict[str, Any] = Field(default={})

    @classmethod
    def of(cls, game: Session) -> "State":
        """As the game is now."""
        now, autoloads = game.observation, game.live.project.autoloads
        told: dict[str, Any] = {"stage": now.stage}
        told |= {f"items[{name}]": count for name, count in now.items.items() if count}
        told |= {f"facts[{name}]": value for name, value in now.facts.items()}
        variables = {
            name: value
            for name, value in game.variables().items()
            if re.split(r"[./]", name)[0] in autoloads
        }
        variables |= {"area": now.area, "hand": now.hand}
        return cls(stage=now.stage, mode=now.mode, told=told, variables=variables)

    def shared_with(self, other: "State") -> "State":
        """Less what is not the same in the other: a value that runs on by itself proves nothing."""
        told, variables = _marked(self.told, other.told), _marked(self.variables, other.variables)
        return self.but(told=told, variables=variables)


class Losses(NamedTuple):
    """Each in words. The `certain` ones are the story's progress; the others may be harmless."""

    certain: list[str]
    possible: list[str]


def resets_in(trace: Trace, start: State) -> tuple[str, ...]:
    """The numbers that the game put back to their first value, as it does with a level's score."""
    # Spending the last coin is no reset, so one must come with a new place or by itself.
    steps = (
        s for s in trace if s.effect.stage or s.effect.area or s.decision.action.skill == "wait"
    )
    changes = (change for step in steps for change in step.effect.variables.items())
    fallen = (
        n for n, (was, now) in changes if now == start.variables.get(n) and is_below(now, was)
    )
    return tuple(dict.fromkeys(fallen))


def raised_numbers(start: State, saved: State) -> set[str]:
    """The numbers that play has raised, and whose names do not speak against progress."""
    return {
        name
        for name, value in saved.variables.items()
        if is_below(start.variables.get(name), value) and _may_be_progress(name)
    }


def is_below(value: Any, other: Any) -> bool:
    """Whether both are numbers, and the first is the smaller."""
    return is_a_number(value) and is_a_number(other) and value < other


def is_a_number(value: Any) -> bool:
    """Python takes a bool for one too."""
    return type(value) in (int, float)


def losses(
    start: State, saved: State, loaded: State, allowed: Sequence[str], numbers: Collection[str] = ()
) -> Losses:
    """What differs after loading.

    `start` is the game when its player could first walk, and `numbers` are known to be progress.
    """

    def differing(before: dict[str, Any], after: dict[str, Any]) -> dict[str, str]:
        return {
            name: f"{name}: {_shown(was)} when saved, {_shown(now)} loaded"
            for name, (was, now) in differences(before, after).items()
            if was != _UNSTEADY and not any(re.search(pattern, name) for pattern in allowed)
        }

    found = Losses(list(differing(saved.told, loaded.told).values()), [])
    for name, words in differing(saved.variables, loaded.variables).items():
        first, value, now = (state.variables.get(name) for state in (start, saved, loaded))
        if name in numbers:
            found.certain.append(words)
        # Else only what play had changed, and loading left as in a new game, can be lost progress.
        if name in numbers or value == first or now != first:
            continue
        is_flag = value is True or (name.endswith("]") and now is None)
        certain = is_flag and _FLAG.fullmatch(name) and not says("saving.session_flag", name)
        known = start.variables and _was_read_whole(name, loaded.variables)
        (found.certain if certain and known else found.possible).append(words)
    return found


def _marked(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return before | dict.fromkeys(differences(before, after), _UNSTEADY)


def _may_be_progress(name: str) -> bool:
    # An autoload called SaveData holds progress, though a variable called `saves` does not.
    variable = name.partition(".")[2]
    is_passing = says("saving.session_flag", variable) or says("replay.timing", name)
    is_passing |= any(contains(plain(name), word) for word in _NO_PROGRESS)
    return not (is_passing or variable.startswith("_") or _IN_A_RECORD.search(name))


def _was_read_whole(name: str, names: Collection[str]) -> bool:
    owner, collection = name.partition(".")[0] + ".", name.partition("[")[0] + "["
    return (
        sum(each.startswith(owner) for each in names) < _MOST_PER_NODE
        and sum(each.startswith(collection) for each in names) < _MOST_ENTRIES
    )


def _shown(value: Any) -> str:
    return "absent" if value is None else json.dumps(value, ensure_ascii=False)[:80]
