"""The bot takes what the test's `choices` name, and nothing in their place."""

import json
from contextlib import suppress

import pytest

from pytest_playtest import PlaythroughFailed
from pytest_playtest.core import events
from pytest_playtest.report.reader import read_events


@pytest.fixture
def cross(play):
    """Plays from a question to the end. Gives the summary, and what was chosen in order."""

    def playing(first, *choices, dead="", **options):
        options = {"fail_fast": True, "choices": choices} | options
        game = play("choices/ferry", env={"FIRST": first, "DEAD": dead}, **options)
        with game as run, suppress(PlaythroughFailed):
            run.bot.reach("end")
        made = (it.details for it in read_events(run.folder) if isinstance(it, events.Decided))
        return run.summary, list(dict.fromkeys(it.label for it in made if it.skill == "choose"))

    return playing


@pytest.mark.parametrize(("first", "choice"), [("Will you cross?", "Swim"), ("doors", "Red door")])
def test_a_dead_choice_is_named_and_no_other_is_taken(cross, first, choice):
    summary, chosen = cross(first, choice, "Sail", dead=choice)
    assert f'the test chooses "{choice}"' in summary.diagnosis
    assert '"Sail", which was never offered' in summary.diagnosis
    assert chosen == [choice]


@pytest.mark.parametrize("dead", ["Swim", ""])
def test_going_back_keeps_to_the_choices(cross, dead):
    summary, _ = cross("Which bank?", "Swim", dead=dead, fail_fast=False)
    assert summary.passed == (not dead)
    assert len(summary.recoveries) == (not dead)


@pytest.mark.parametrize(
    ("first", "choice", "remark"),
    [
        ("Will you cross?", "Sail", "was never offered"),
        ("Anything else?", "Any news?", "only brought the same question back, so the bot went on"),
        ("form", "Easy", 'did nothing, so the bot went on with "Play"'),
        ("title", "Continue", 'did nothing, so the bot went on with "New game"'),
    ],
)
def test_a_healthy_game_passes_even_strictly_and_the_choice_is_reported(
    cross, first, choice, remark
):
    summary, _ = cross(first, choice, dead=choice * ("nothing" in remark), strict=True)
    assert summary.passed
    (finding,) = summary.findings
    assert finding.startswith(f'The test chooses "{choice}", which {remark}')


def test_a_promoted_plan_gives_way_to_the_choices(cross, tmp_path):
    step = {"mode": "dialogue", "at": "Will you cross?", "do": "choose:Row"}
    plan = {"stage": "ferry", "area": "ferry", "wanted": "end", "steps": [step]}
    learned = tmp_path / "learned.json"
    learned.write_text(json.dumps({"format": 1, "plans": [plan]}))
    assert cross("Will you cross?", learned=learned)[1] == ["Row"]
    summary, chosen = cross("Will you cross?", "Swim", learned=learned)
    assert (summary.passed, chosen) == (True, ["Swim"])
