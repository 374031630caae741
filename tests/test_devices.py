"""A game is played with one device alone: by its adapter, by written steps and by a recording."""

from pathlib import Path

import pytest

from pytest_playtest import PlaythroughFailed

GAME = Path(__file__).parent / "device_game"
ADAPTER = GAME / "adapter.gd"
# Two buttons are clicked and one is accepted by key. In the walk, opposite keys overlap.
RECORDING = GAME / "story.walkthrough"
OPTIONS = {"game": GAME, "film": False}
EVENTS = {
    "pad": {"JoypadButton", "JoypadMotion"},
    "keyboard": {"Key"},
    "mouse": {"MouseButton", "MouseMotion"},
}
TO_THE_SHORE = 'choose "New game"\ntype "Robin" into "Your name"\nchoose "Start"\n'


def heard(run):
    return set(run.game.value("Ferry.heard").split())


def change_the_settings(game):
    """Tabs, a popup, and a button that takes no focus but has a shortcut."""
    for words in ("Options", "Weather", "Ebb", "Flood", "Done"):
        game.choose(words)
    assert game.value("Ferry.settings") == "2 Flood"


@pytest.mark.smoke
def test_written_steps_and_the_bot_get_through_with_a_pad(play):
    with play("ferry", ADAPTER, device="pad", **OPTIONS) as run:
        change_the_settings(run.game)
        run.bot.reach("end")
        assert heard(run) == EVENTS["pad"]


@pytest.mark.parametrize("device", ["pad", "keyboard"])
def test_a_recording_is_played_with_another_device(play, device):
    with play("ferry", device=device, walkthrough=RECORDING, **OPTIONS) as run:
        run.bot.reach("end")
        assert heard(run) == EVENTS[device]
    assert run.summary.healed == ()


def test_a_mouse_clicks_what_keys_accepted_and_cannot_walk(play):
    with play("ferry", device="mouse", walkthrough=RECORDING, **OPTIONS) as run:
        change_the_settings(run.game)
        run.bot.reach("shore")
        assert heard(run) == EVENTS["mouse"]
        with pytest.raises(PlaythroughFailed, match=r'"move_\w+" has no mouse binding'):
            run.bot.reach("end")


@pytest.mark.parametrize(
    ("fault", "step", "cause"),
    [
        ("ui_accept", "choose:New game", 'the action "ui_accept" has no pad binding'),
        ("move_*", "use:Shore/Ferryman", 'the action "move_right" has no pad binding'),
        ("unreachable reply", "choose:Row me over", 'cannot bring the focus to "Row me over"'),
    ],
)
def test_the_bot_names_what_the_pad_lacks_within_a_game_minute(diagnose, fault, step, cause):
    told = diagnose("ferry", ADAPTER, device="pad", env={"FAULT": fault}, **OPTIONS).diagnosis
    assert told.startswith("story blocked"), told
    assert f"step    {step}" in told
    assert cause in told
    assert "after 00:" in told


def test_a_recorded_step_names_the_action_with_no_binding(diagnose):
    options = OPTIONS | {"walkthrough": RECORDING, "env": {"FAULT": "interact"}}
    told = diagnose("ferry", device="pad", **options).diagnosis
    assert told.startswith("story blocked"), told
    assert "use Shore/Ferryman with interact" in told
    assert 'the action "interact" has no pad binding' in told


@pytest.mark.parametrize(
    ("fault", "category", "words"),
    [
        ("no name", "story blocked", 'cannot fill the text field "Your name"'),
        ("own cursor", "bot stuck", 'cannot bring the focus to "New game"'),
        ("dead reply", "story blocked", "fault   effect lost"),
    ],
)
def test_the_device_is_blamed_only_where_it_would_stop_a_person(play, fault, category, words):
    lines = 'use Ferryman\nchoose "Row me over" => Ferry.stage = "end"'
    with (
        play("ferry", device="pad", env={"FAULT": fault}, **OPTIONS) as run,
        pytest.raises(PlaythroughFailed) as failure,
    ):
        run.game.step(f'{TO_THE_SHORE}wait => Ferry.stage = "shore"\n{lines}')
    assert str(failure.value).startswith(category), failure.value
    assert words in str(failure.value)
