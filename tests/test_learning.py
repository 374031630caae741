"""Noise is measured, and what happens overturns what a name suggested."""

import json

import pytest

from pytest_playtest import Action

ADAPTER = "kit/adapter.gd"


def inferred(run):
    lines = (run.folder / "eventos.jsonl").read_text(encoding="utf-8").splitlines()
    return [event["text"] for event in map(json.loads, lines) if event.get("topic") == "inferred"]


def test_a_float_counts_and_what_changes_by_itself_does_not(play):
    with play("learning/noise", ADAPTER) as run:
        run.game.do(Action(skill="wait", seconds=4))
        before = run.game.observation.state_key
        walk = run.game.do(Action(skill="goto", position=(300, 300)))
        assert (walk.changes, run.game.observation.state_key) == ({}, before)
        pull = run.game.do(Action(skill="use", target="Lever"))
        assert pull.changes == {"noise.timer": (0.25, 0.75)}
        assert run.game.observation.state_key != before


@pytest.mark.smoke
def test_roles_follow_from_what_things_do(play):
    with play("learning/misnamed", ADAPTER) as run:

        def believed():
            return {it.id: (it.to is not None, it.avoid) for it in run.game.observation.things}

        assert believed() == {"Flowers": (False, False), "Doorman": (True, False)}
        for _ in range(2):
            run.game.do(Action(skill="use", target="Doorman"))
        run.bot.until(lambda seen: seen.mode == "world")
        assert believed() == {"Flowers": (False, True), "Doorman": (False, False)}
    assert "Flowers is a hazard: it sent the player back" in inferred(run)


def test_a_guess_that_closes_the_game_is_undone(play):
    with play("learning/closing_time", ADAPTER) as run:
        run.bot.reach("end")
    assert run.summary.passed
    assert '"Lopeta" quits the game' in inferred(run)
