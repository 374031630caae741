"""What role-playing games do, and the bot must cope with untold."""

import json

import pytest

ADAPTER = "kit/adapter.gd"


def choices(run):
    lines = (run.folder / "eventos.jsonl").read_text(encoding="utf-8").splitlines()
    return [event["choice"] for event in map(json.loads, lines) if event["kind"] == "decision"]


def test_waits_out_a_fade_and_keeps_attacking_through_the_opponents_turns(play):
    with play("rpg/battle", ADAPTER, duration=60) as run:
        run.bot.reach("end")
        seen = run.game.observation
    assert seen.items == {"talks": 1}
    assert seen.position is None
    assert [option.text for option in seen.options] == ["Flee", "Defend", "Attack"]


@pytest.mark.smoke
def test_finds_an_enemy_and_beats_it_without_touching_it(play):
    with play("rpg/ambush", ADAPTER, duration=30) as run:
        run.bot.reach("end")
        assert run.game.observation.items == {"wounds": 0}
    assert "fight:Slime" in choices(run)


def test_does_not_toggle_a_pause_menu_over_a_screen_that_stays(play):
    with play("rpg/game_over", ADAPTER, duration=30) as run:
        run.bot.reach("end")
        assert [option.text for option in run.game.observation.options] == ["Title"]
    assert choices(run).count("press:cancel") == 1


@pytest.mark.smoke
def test_remembers_a_gate_while_it_fetches_the_key_from_another_area(play):
    with play("rpg/far_key", ADAPTER, duration=60) as run:
        run.bot.reach("end")
        assert run.game.observation.items == {"visits": 1, "key": 1}


def test_reads_where_doors_lead_and_does_not_go_back_to_find_out(play):
    with play("rpg/porch", duration=30) as run:
        run.bot.reach("attic")
    assert [choice for choice in choices(run) if "Door" in choice] == ["use:Door0", "use:Door1"]
