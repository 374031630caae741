"""Reasons to think that a person could go on where the bot could not.

A game is blamed only when none of them applies. Each names what the bot did not understand, and
the one thing to tell it.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

from pytest_playtest.core.observation import Thing
from pytest_playtest.core.steps import Attempt, Result
from pytest_playtest.core.text import counted
from pytest_playtest.diagnosis.case import Case, Doubt, new_on_screen, quote

_MOST_NAMED = 4
_OTHERS_OUT_OF_REACH = 2
_SAME_PLACE = 1
# A round body slips over a corner, and a run-up adds a little, so a jump is not measured closer.
_JUMP_MARGIN = 1.12


LIST_THE_EXITS = "list the exits in things(), each with its `to`"
NO_GOAL = Doubt(
    "nothing says what the game asks for here", "return that from the adapter's goals()"
)
UNKNOWN_SCREEN = Doubt(
    "this screen may wait for something that the bot did not try",
    "give goals() a `choose`, `press` or `use` for it, or a `skill` if it is a minigame",
)
NO_PLAYER = Doubt(
    "no player was found, and nothing that was clicked led on",
    "return the player from the adapter's player(), or give goals() the thing to `use`",
)
WRONG_REPLIES = Doubt(
    "other replies, or another order of them, may lead on", "name them in `choices` or in `via`"
)
HARD_WALK = Doubt(
    "the way may take more skill than the bot has",
    "mark the danger `avoid` in things(), give the route in path(), or add a skill",
)
DID_NOT_STAY = Doubt(
    "the bot got there, and left again or did not get through every time",
    "give goals() an `at` that is clear of the door, or the route in path()",
)
SLOW = Doubt("it may take longer", "let quest() say how far it has got, or make it a `time` goal")
OUT_OF_TIME = Doubt("the bot had not finished", "raise --playtest-duration")
OWN_DOING = Doubt(
    "what held the player later came of the bot's own guesses, after it was first stuck",
    "see to the first stuck point",
)
NO_RECOVERY = Doubt(
    "the bot neither waited nor tried other things", "play without --playtest-fail-fast"
)


def about_the_way_on(case: Case) -> Doubt:
    """For when there is no evidence at all."""
    if not case.memory.atlas.visited:
        return NO_PLAYER
    if not case.now.goals:
        return NO_GOAL
    return Doubt(
        "the goal may need a step that the adapter does not state",
        "add that step to goals(), or what gives and needs what to things()",
    )


def about_a_walk(case: Case, walk: Attempt) -> Iterator[Doubt]:
    """Why a way that was not found may be there."""
    found = walk.outcome.found
    if case.hindrance is None:
        yield NO_GOAL
    short = found.ability
    if short and short.what != "slope" and short.takes <= short.best * _JUMP_MARGIN:
        yield Doubt(f"the {short.what} is only just beyond what it measured", HARD_WALK.cure)
    if found.may_yield:
        cure = "add the step that clears it to goals(), or list it in things() with its `needs`"
        yield Doubt(f"{found.blocker} may open or move", cure)
    if not found.searched_all:
        yield Doubt("the search did not cover all the ground", "give the route in path()")
    yield from _about_unused_keys(case)
    yield from _about_other_doors(case)
    walks = (it for it in case.attempts if it.outcome.result is Result.UNREACHABLE)
    others = {it.action.target for it in walks if it.action.skill != "roam"} - {walk.action.target}
    if found.leaps and len(others) >= _OTHERS_OUT_OF_REACH:
        what = f"{counted(len(others), 'other thing')} were out of reach too, so it may lack a move"
        yield Doubt(what, HARD_WALK.cure)


def about_a_hold(case: Case) -> Iterator[Doubt]:
    """Why a player who cannot move may be in a battle, a minigame or a close-up."""
    if not case.memory.progress.has_walked:
        cure = "name the direction keys in controls(), or add a skill if it does not walk"
        yield Doubt("the bot never saw the player walk", cure)
    if case.answers_moves:
        yield Doubt(
            "the game answers each try to move, as when one walks into somebody", HARD_WALK.cure
        )
    here = case.now.position
    probes = (
        it.outcome.result
        for it in case.memory.recent
        if it.action.skill == "probe" and it.before.scene == case.now.scene
        if here and it.before.position and math.dist(here, it.before.position) < _SAME_PLACE
    )
    if (Result.IMMOBILE, Result.DONE) in pairwise(probes):
        yield Doubt("the player moved here at some tries, and not at others", HARD_WALK.cure)
    cause = case.memory.encounters.interaction
    if cause is None:
        yield UNKNOWN_SCREEN
    elif new := new_on_screen(case, cause):
        yield Doubt(
            f"{quote(new[0])} is new on screen, and may wait for input", UNKNOWN_SCREEN.cure
        )


def about_a_use(case: Case, thing: Thing, attempt: Attempt) -> Iterator[Doubt]:
    """Why a thing that did not move the story may work all the same."""
    first = "add what comes first to goals(), or `needs`, `hand` or `via` to this goal"
    if attempt.outcome.said or (thing.area, thing.id) in case.memory.encounters.spoke:
        yield Doubt(f"{thing.name} answers, so it may want something first", first)
    if case.evidence.trigger and case.grasp.movement not in ("click", "first_person"):
        return
    if flags := ", ".join(case.evidence.flags[:_MOST_NAMED]):
        yield Doubt(f"{thing.name} may wait for something: its {flags}", first)
    if thing.do != "use" or attempt.outcome.changes:
        yield Doubt(f"{thing.name} may want something first", first)
    if not case.grasp.knows_interact:
        yield Doubt("the key that interacts was never learnt", "name it in controls()")
    if case.grasp.movement in ("", "click", "first_person") or attempt.action.arguments.action:
        yield Doubt("the bot may not have aimed at it", "return what is aimed at from focus()")
    if any(option.hud for option in case.now.options):
        yield Doubt("it may take a tool or an item from the screen", first)
    if not case.grasp.has_interacted:
        yield from _about_unused_keys(case)


def about_a_lack(case: Case) -> Iterator[Doubt]:
    """Why what nothing gives may be had all the same."""
    if not any(thing.gives for thing in case.memory.atlas.things()):
        yield Doubt("the adapter says of nothing what it gives", "add `gives` to things()")
    yield from _about_other_doors(case)


def _about_unused_keys(case: Case) -> Iterator[Doubt]:
    if unused := case.grasp.unused:
        what = f"the bot does not know what these actions do: {', '.join(unused[:_MOST_NAMED])}"
        yield Doubt(what, "name the one that is needed as the goal's `action`, or add a skill")


def _about_other_doors(case: Case) -> Iterator[Doubt]:
    for door in case.memory.atlas.doors_to_unseen_areas():
        if not (door.needs or door.costs or case.memory.tally.of(door).ever):
            yield Doubt(f"the bot never saw what lies beyond {door.name}", LIST_THE_EXITS)
