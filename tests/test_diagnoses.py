"""Each kind of broken story is planted in a tiny game, which passes once the fault is taken out."""

import re

import pytest
from click.testing import CliRunner

from pytest_playtest import PlaythroughFailed
from pytest_playtest.cli import main
from pytest_playtest.report import read_run
from pytest_playtest.report.route_map import lay_out

ADAPTER = "kit/adapter.gd"
BROKEN = {"BROKEN": "1"}

# The game, the kind of fault, and what the diagnosis must name.
FAULTS = {
    "looping_animation": ("endless wait", '"dance" of Cinema', '"The dance begins" since 00:0'),
    "repeating_lines": ("endless wait", "repeating since 00:0", '"It ate the map."'),
    "lost_signal": ("endless wait", '"Loading the harbour" since 00:00'),
    "control_not_returned": ("control not returned", "no direction moves", "use:Guard", '"Foe"'),
    "left_paused": ("left paused", "tree is paused", "paused by use:Board", "choose:Close"),
    "covered_button": ("interface cannot be used", '"Play"', "Fade took the click", "on nothing"),
    "disabled_button": ("interface cannot be used", '"Play" .* is disabled', "focus is on Screen"),
    "broken_exit": ("broken exit", "exit Door", 'expected "cellar", reached "yard"', "is empty"),
    "unlisted_exit": ("broken exit", "exit Door", 'reached "yard"', "target_scene is empty"),
    "wrong_exit": ("broken exit", "exit Door", 'expected "cellar", reached "attic"'),
    "disconnected_signal": ("dead trigger", r"range of Lever and acted \d+ times, and nothing ch"),
    "wrong_mask": ("dead trigger", "range of Plate", "mask 4, and the player is on layer 1"),
    "deaf_door": ("dead trigger", "Door has collision mask 4"),
    "wrong_layer": ("dead trigger", "Sack is on collision layer 8, .* Reach has mask 4"),
    "null_call": ("script error", r"null_call.gd:\d+: .*'finish'", "in _pull", "input +use:Rope"),
    "last_frame_error": ("script error", r"last_frame_error.gd:\d+: .*null value"),
    "narrow_gap": (
        "route blocked",
        "the bot found no way",
        "Barrel is in the way",
        r"closest approach was \(28\d",
    ),
    "trap": ("trap", r"dropped in at \(\d.* at 00:0", "still reachable: "),
    "rotten_bridge": ("trap", r"fell out of the world near \((8|9|1\d).* during goto:Hut"),
    "hatch_over_void": ("bad placement", r"put at \(6\d.* when goto:Hatch led there"),
    "spawn_in_wall": ("bad placement", r"inside \S*Rock", r"put at \([34]", "from yard to cellar"),
    "spawn_over_void": ("bad placement", "falling", r"put at \(25\b", "from yard to island"),
    "start_over_void": ("bad placement", "falling", r"put at \(0, 1.* when yard began"),
    "key_behind_its_door": ("prerequisite unobtainable", "key 0/1", "Hook lies behind Gate"),
    "nothing_gives_it": ("prerequisite unobtainable", 'wood 0/2 <- axe 0/1 <- nothing .* "axe"'),
    "high_ledge": ("beyond movement ability", r"Ledge takes 1.1 units, .* measured is 0\.[78]"),
    "steep_slope": ("beyond movement ability", "Slope takes 50.* degrees, .* measured is 45"),
    "open_gate": ("gate does not hold", '"end" came early: "toll_paid"'),
}


# A caption that stays looks just like a screen that waits for something unusual.
NOT_SHOWN = {"lost_signal"}


def assert_names(summary, kind, *patterns, is_shown=True):
    assert (summary.category != "bot stuck") is is_shown, summary.diagnosis
    label = "fault" if is_shown else "maybe"
    assert f"\n  {label}   {kind}\n" in summary.diagnosis, summary.diagnosis
    for pattern in patterns:
        assert re.search(pattern, summary.diagnosis), summary.diagnosis


@pytest.mark.parametrize("game", FAULTS)
def test_a_fault_is_named_with_its_evidence(diagnose, game):
    summary = diagnose(f"faults/{game}", ADAPTER, env=BROKEN)
    where = r'^[a-z ]+: wanted "end", stopped at "\w+" \(\d of \d\) after \d\d:\d\d .* seed 1\n'
    assert_names(
        summary,
        *FAULTS[game],
        where,
        f"scene +{game}",
        "again +pytest",
        "--watch",
        is_shown=game not in NOT_SHOWN,
    )
    in_script = FAULTS[game][0] == "script error"
    assert summary.stop == ("godot_script_error" if in_script else "blocked_step")


@pytest.mark.parametrize("game", [*FAULTS, "order", "mashing"])
def test_the_same_game_passes_without_its_fault(play, game):
    with play(f"faults/{game}", ADAPTER) as run:
        assert run.bot.reach("end").stop == "implemented_story_completed"
    assert run.summary.passed


@pytest.mark.parametrize(("game", "style"), [("order", "wanderer"), ("mashing", "masher")])
def test_a_fault_of_order_or_timing_needs_its_style_and_its_fault(play, game, style):
    for options in ({"env": BROKEN}, {"style": style}):
        with play(f"faults/{game}", ADAPTER, **options) as run:
            run.bot.reach("end")
        assert run.summary.passed


def test_a_failing_order_is_shown_beside_one_that_passes(diagnose):
    summary = diagnose("faults/order", ADAPTER, env=BROKEN, style="wanderer")
    assert_names(summary, "order dependence", r"fails .*Elder, .*Jade", r"passes .*Jade, Elder")


def test_mashing_is_named_with_its_frames_and_seeds(diagnose):
    summary = diagnose("faults/mashing", ADAPTER, env=BROKEN, style="masher")
    assert_names(summary, "timing", r'"interact" at Guard on frames \d+, \d+', r"seeds +1\b.* fail")


@pytest.mark.smoke
def test_a_path_in_the_wrong_case_is_named_with_the_real_one(diagnose):
    summary = diagnose("mishaps/wrong_case", ADAPTER)
    told = "The game asks for res://RPG/Porch.tscn, but the file is res://rpg/porch.tscn."
    assert f"\n  file    {told}" in summary.diagnosis
    assert [finding for finding in summary.findings if "res://" in finding] == [
        f"{told} Case matters on Linux and in exported games: correct the path."
    ]


def test_a_player_who_dies_on_the_way_is_no_sign_of_a_dead_trigger(diagnose):
    summary = diagnose("mishaps/deadly_way", ADAPTER)
    assert_names(
        summary,
        "no way found",
        r"to Well was cut short; .* vanished near \([23]\d\d",
        is_shown=False,
    )


def test_a_time_limit_and_haste_blame_only_what_is_plain_to_see(diagnose):
    hasty = diagnose("faults/narrow_gap", ADAPTER, env=BROKEN, fail_fast=True)
    assert_names(hasty, "route blocked", "cure +play without --playtest-fail-fast", is_shown=False)
    assert hasty.frames < 60 * 60
    assert_names(diagnose("faults/wrong_mask", ADAPTER, env=BROKEN, fail_fast=True), "dead trigger")
    assert_names(diagnose("faults/narrow_gap", ADAPTER, duration=1), "out of time", is_shown=False)


@pytest.mark.smoke
def test_the_log_tells_the_run_and_the_map_shows_the_level(play):
    with (
        play("faults/narrow_gap", ADAPTER, env=BROKEN, fail_fast=True) as run,
        pytest.raises(PlaythroughFailed),
    ):
        run.bot.reach("end")
    log = CliRunner().invoke(main, ["log", str(run.folder)]).output
    order = r"(?s)== stage start.*use:Well: unreachable.*why: use Well.*!! stuck.*bot stuck: wanted"
    assert re.search(order, log), log
    (level,) = lay_out(read_run(run.folder))
    assert len({shade for shade, *_ in level.patches}) == 2
    assert level.markers
