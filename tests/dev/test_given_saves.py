"""The option `saves`, and the command that makes its folder from a run."""

import shutil

import pytest
from click.testing import CliRunner
from desk import CAMP

from pytest_playtest.cli import main
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.project.project import Project
from pytest_playtest.run.playthrough import Playthrough


def begin(folder, twist="", **options):
    places = {"root": folder, "game": CAMP, "output": folder / "runs"}
    places["adapter"] = CAMP / "playthroughs" / "adapter.gd"
    options = {"display": "headless", "env": {"TWIST": twist}, "fail_fast": True} | options
    return Playthrough(Settings(**places, **options), "saves", say=print)


def go_home(folder, saves, twist="", **options):
    run = begin(folder, twist, saves=saves, **options)
    try:
        run.new_bot(run.launch(run.new_profile())).reach("home")
    except PlaythroughFailed:
        assert run.verdict.diagnosis
    return run.finish()


def contents(folder):
    return {it.name: it.read_bytes() for it in folder.iterdir()}


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """The folder that `playtest saves` made of a run which saved at the fire, and that command."""
    folder = tmp_path_factory.mktemp("kept")
    run = begin(folder)
    run.new_bot(run.launch(profile := run.new_profile())).reach("fire")
    run.save(profile, 10)
    run.finish()
    user_dir = profile.user_dir(Project.open(CAMP))
    (user_dir / "debug.log").write_text("noise")
    (user_dir / "account.cfg").write_text("word=open sesame")
    command = ["saves", str(run.folder), str(folder / "1.0")]
    made = CliRunner().invoke(main, command, env={"PLAYTEST_SECRET_WORD": "open sesame"})
    assert made.exit_code == 0, made.output
    assert "Left out account.cfg" in made.output
    assert 'leads to "fire"' in made.output
    return folder / "1.0", command


def test_a_runs_saves_are_kept_without_secrets_and_logs_and_replace_nothing(kept):
    saves, command = kept
    before = contents(saves)
    assert set(before) == {"diary.save", "settings.cfg", "playtest-saves.json", ".gdignore"}
    again = CliRunner().invoke(main, command)
    assert (again.exit_code, "--force" in again.output, contents(saves)) == (2, True, before)


def test_the_bot_goes_on_from_them_and_they_stay_as_they_are(kept, tmp_path):
    saves, _ = kept
    (saves / "settings.cfg").write_text("volume=loud")
    before = contents(saves)
    summary = go_home(tmp_path, saves)
    assert (summary.passed, summary.stages) == (True, ("title", "fire", "lake", "home"))
    assert contents(saves) == before


@pytest.mark.parametrize(
    ("twist", "cause"),
    [("overlooks_save", '"Continue" is disabled'), ("starts_over", 'now goes on from "tent"')],
)
def test_a_save_that_no_longer_loads_is_the_games_fault(kept, tmp_path, twist, cause):
    summary = go_home(tmp_path, kept[0], twist)
    assert (summary.category, summary.passed) == ("story blocked", False)
    assert "save does not load" in summary.diagnosis
    assert cause in summary.diagnosis


def test_a_folder_that_was_made_by_hand_must_load_too(kept, tmp_path):
    (saves := tmp_path / "by_hand").mkdir()
    shutil.copy(kept[0] / "diary.save", saves)
    summary = go_home(tmp_path, saves, "dead_continue", fail_fast=False, search=0)
    assert summary.category == "story blocked"
    assert '"Continue" was pressed' in summary.diagnosis


def test_a_folder_with_no_saves_is_a_set_up_error(tmp_path):
    (saves := tmp_path / "empty").mkdir()
    (saves / ".gitkeep").touch()
    run = begin(tmp_path, saves=saves)
    with pytest.raises(SetupError, match="no saves in"):
        run.new_profile()
    run.abandon()
