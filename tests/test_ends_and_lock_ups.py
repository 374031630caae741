"""A run that cannot go on is told for what it is, and soon."""

import pytest

from pytest_playtest import Action, Decision, PlaythroughFailed

ADAPTER = "kit/adapter.gd"
PITFALL = ("mishaps/pitfall", "mishaps/pitfall_adapter.gd")


@pytest.mark.parametrize(
    ("how", "told", "cure"),
    [
        ("pauses", "fault   left paused", None),
        ("kills", 'game over\n.*"You died" came after goto:Well', "mark the danger"),
        ("arrests", 'game over\n.*"in_the_cells" came after goto:Well', "mark the danger"),
    ],
)
def test_what_stops_a_walk_is_named(play, how, told, cure):
    with (
        play(*PITFALL, env={"HOW": how}, fail_fast=cure is not None) as run,
        pytest.raises(PlaythroughFailed, match=f"(?s){told}.*{cure or ''}"),
    ):
        run.bot.reach("end")
    assert run.summary.frames < 300 * 60


@pytest.mark.smoke
def test_the_furthest_stage_is_told_when_an_earlier_one_has_come_again(diagnose):
    summary = diagnose(*PITFALL, env={"HOW": "expels"}, duration=5)
    assert 'stopped at "start", back from "village"' in summary.diagnosis


def test_a_lock_up_fails_though_another_reply_leads_on(diagnose):
    summary = diagnose("mishaps/ferryman", ADAPTER)
    assert summary.category == "story blocked"
    assert "lock-up\n  cause   nothing can be done since choose:Not today" in summary.diagnosis
    assert "passes  At once" in summary.diagnosis


def test_a_lock_up_that_only_a_trial_caused_is_a_finding(play):
    def try_a_key(seen, _memory):
        trial = Action(skill="press", target="inventory", is_trial=True)
        if seen.elapsed < 0.3:
            yield Decision(action=trial, rationale="it is untried")

    with play(*PITFALL, env={"HOW": "jams_on_a_key"}, rules=[try_a_key]) as run:
        run.bot.reach("end")
    assert run.summary.passed
    assert run.summary.findings == (
        "The game locks up after press:inventory, which the bot only tried out.",
    )


def test_a_captured_mouse_is_named_when_a_reply_cannot_be_clicked(diagnose):
    summary = diagnose("mishaps/ferryman", ADAPTER, env={"CAPTURES": "1"}, fail_fast=True)
    assert "cannot be pressed: the game has captured the mouse" in summary.diagnosis


def test_going_in_circles_ends_soon_and_names_the_button_that_stays_disabled(diagnose):
    summary = diagnose("mishaps/level_menu", ADAPTER, search=0)
    assert summary.category == "story blocked"
    assert '"Castle" (Screen/Levels/Castle) has stayed disabled' in summary.diagnosis
    assert summary.frames < 400 * 60
