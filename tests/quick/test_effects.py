"""What a step changed, the key of a state and the signature of a failure."""

import pytest
from paper import attempt, screen, world

from pytest_playtest import SetupError
from pytest_playtest.core.decisions import Action, Outcome, Result
from pytest_playtest.core.effects import state_key
from pytest_playtest.core.failure import Category, Failure, Stop

USE = Action(skill="use")


def test_an_effect_has_what_changed_and_nothing_else():
    before, after = world(items={"coin": 3, "map": 1}), world(items={"map": 1}, stage="paid")
    assert attempt(before, USE, after).effect.changes == {"stage": ("", "paid"), "coin": (3, 0)}


def test_walking_and_a_counter_on_screen_are_no_effect():
    before, after = world(text="Time 10"), world(text="Time 11", position=(9, 9))
    assert not attempt(before, USE, after).effect.is_visible


def test_the_state_key_follows_the_story_and_not_the_walk():
    key = state_key(world(), "variables")
    assert state_key(world(position=(5, 5), frame=99, clock={"hour": 9}), "variables") == key
    others = [world(area="cave"), world(items={"key": 1}), world(stage="late"), screen("Back")]
    keys = {key, state_key(world(), "other"), *(state_key(it, "variables") for it in others)}
    assert len(keys) == 6


def test_a_signature_follows_the_cause_and_not_the_telling():
    def signature(kind, subject, cause):
        return Failure.of(
            Stop.BLOCKED, Category.STORY, kind, ("cause", cause), subject=subject
        ).signature

    first = signature("dead trigger", "Lever", "tried 3 times")
    assert first == signature("dead trigger", "Lever", "tried 9 times")
    assert first not in (signature("dead trigger", "Rope", ""), signature("trap", "Lever", ""))


def test_a_wrong_argument_is_named():
    with pytest.raises(SetupError, match='"within" of the skill "goto"'):
        _ = Action(skill="goto", options={"within": "near"}).arguments


def test_a_games_own_skill_may_use_our_names_for_other_things():
    assert Action(skill="fish", options={"within": "near", "attempt": 2}).arguments.attempt == 2
    found = Outcome(result=Result.DONE, evidence={"gap": "wide", "blocker": "Rock"}).found
    assert (found.gap, found.blocker) == (None, "Rock")
