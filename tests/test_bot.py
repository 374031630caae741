"""What a test can ask of the bot, and the failures that are no fault of the story."""

import pytest

from pytest_playtest import Action, Decision
from pytest_playtest.core.errors import PlaythroughFailed, SetupError

ADAPTER = "kit/adapter.gd"


@pytest.mark.smoke
def test_a_games_own_skill_plays_frame_by_frame_until_a_condition_holds(play):
    with play("bot/pond", "bot/angler.gd") as run:
        summary = run.bot.until(lambda seen: seen.items.get("fish", 0) >= 3)
        assert run.game.observation.items == {"fish": 3}
    assert summary.stop == "stage_reached"


@pytest.mark.smoke
def test_a_games_own_rule_comes_before_the_usual_ones(play):
    def pack_up(observation, _memory):
        if observation.items:
            return Decision(action=Action(skill="press", target="inventory"), rationale="enough")
        return None

    with play("bot/pond", "bot/angler.gd", rules=[pack_up]) as run:
        assert run.bot.reach("end").decisions == 2


@pytest.mark.smoke
def test_a_broken_invariant_fails_under_its_name(play):
    with play("bot/pond", "bot/angler.gd") as run:
        run.bot.always("the limit is one fish", lambda seen: seen.items.get("fish", 0) <= 1)
        with pytest.raises(PlaythroughFailed, match='"the limit is one fish" no longer holds'):
            run.bot.reach("end")
    assert run.summary.stop == "check_failed"


def test_exploring_passes_when_time_is_up_and_notes_what_looks_wrong(play):
    with play("bot/pond", "bot/timekeeper.gd") as run:
        summary = run.bot.explore(game_seconds=140)
    assert (summary.stop, summary.passed) == ("duration", True)
    assert summary.distance > 1000
    assert any("hidden from the camera" in finding for finding in summary.findings)
    assert any("clock stood at day 1, hour 6" in finding for finding in summary.findings)


@pytest.mark.smoke
def test_exploring_with_no_adapter_finds_a_script_error(play):
    with (
        play("faults/null_call", env={"BROKEN": "1"}) as run,
        pytest.raises(PlaythroughFailed, match=r"null_call\.gd"),
    ):
        run.bot.explore(game_seconds=60)
    assert run.summary.stop == "godot_script_error"


@pytest.mark.parametrize(
    ("game", "told"),
    [
        ("lost_signal", "bot stuck.*never got into the game"),
        ("control_not_returned", "story blocked.*no direction moves.*was held for the last"),
    ],
)
def test_exploring_fails_if_it_never_gets_in_or_is_held(play, game, told):
    with (
        play(f"faults/{game}", env={"BROKEN": "1"}, choices=("Foe",)) as run,
        pytest.raises(PlaythroughFailed, match=f"(?s){told}"),
    ):
        run.bot.explore(game_seconds=60)


def test_exploring_sits_out_a_cutscene_that_outlasts_it(play):
    with play("healthy/late_target", ADAPTER) as run:
        summary = run.bot.explore(game_seconds=20)
    assert summary.passed
    assert 45 * 60 < summary.frames < 90 * 60


@pytest.mark.smoke
def test_an_allowed_error_does_not_fail_the_run(play):
    options = {"env": {"BROKEN": "1"}, "allow_errors": ("last_frame_error.gd.*null",)}
    with play("faults/last_frame_error", ADAPTER, **options) as run:
        run.bot.reach("end")
    assert run.summary.passed


@pytest.mark.smoke
def test_running_out_of_time_names_the_option(diagnose):
    summary = diagnose("healthy/late_target", ADAPTER, duration=3)
    assert summary.stop == "duration"
    assert "--playtest-duration" in summary.diagnosis
    assert summary.frames < 5 * 60


def test_a_fault_is_still_named_when_time_runs_out_first(diagnose):
    summary = diagnose("faults/left_paused", ADAPTER, env={"BROKEN": "1"}, duration=30)
    assert summary.stop == "duration"
    assert "left paused" in summary.diagnosis


def test_a_misspelt_stage_is_refused_at_once(play):
    with play("faults/open_gate", ADAPTER) as run, pytest.raises(SetupError, match='"toll_paid"'):
        run.bot.reach("tol_paid")


@pytest.mark.parametrize(
    ("game", "stop", "named"),
    [
        ("endless_loop", "hang", "stuck at res://mishaps/endless_loop.gd:"),
        ("crash", "crash", "res://mishaps/crash.gd:9 in _pull"),
        ("early_quit", "game_quit", "quit by itself, with status 0"),
    ],
)
def test_the_engines_failures_have_names_of_their_own(diagnose, game, stop, named):
    summary = diagnose(f"mishaps/{game}", ADAPTER, hang_seconds=3)
    assert (summary.stop, summary.category) == (stop, "engine")
    assert named in summary.diagnosis
    assert "use:Lever" in summary.diagnosis


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("func stage() -> int:\n\treturn 3", "stage() returned an int, and must return a String"),
        ('func goals():\n\treturn [{"go": 1}]', 'goals()[0] has the keys ["go"]'),
        ('func goals():\n\treturn [{"use": "Lever"}]', 'goals()[0]["use"] is a String'),
        ('func mode():\n\treturn "talk"', 'mode() returned "talk"'),
        ("func goals():\n\treturn get_tree().current_scene.nothing", "my adapter.gd:3: "),
        ("func stage(:", "my adapter.gd:2: Parse Error"),
    ],
)
def test_a_mistake_in_the_adapter_is_named(diagnose, tmp_path, source, named):
    adapter = tmp_path / "my adapter.gd"
    adapter.write_text(f"extends Node\n{source}\n", encoding="utf-8")
    summary = diagnose("healthy/on_release", adapter)
    assert (summary.stop, summary.category) == ("adapter_error", "set-up")
    assert named in summary.diagnosis


def test_a_parse_error_in_the_game_is_a_script_error(diagnose, tmp_path):
    game = tmp_path / "game"
    game.mkdir()
    (game / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
    )
    (game / "main.gd").write_text("extends Node\n\nfunc _ready(:\n")
    (game / "main.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://main.gd" id="1"]\n'
        '[node name="Main" type="Node"]\nscript = ExtResource("1")\n'
    )
    summary = diagnose("main", game=game)
    assert summary.stop == "godot_script_error"
    assert "fault   parse error\n  cause   res://main.gd:3: " in summary.diagnosis
