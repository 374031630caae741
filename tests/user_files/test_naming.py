"""`record`, `shrink` and `--playtest-keep` take no file of the user's, and lose no play."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from click.testing import CliRunner
from interrupting import full_disk

from pytest_playtest.cli import main
from pytest_playtest.core import user_files
from pytest_playtest.workflows.recording import recorder

GAMES = Path(__file__).parents[1] / "games"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "playthroughs").mkdir()
    return tmp_path / "playthroughs"


@pytest.fixture
def playtest(runs, plays, folder):
    def running(command, *arguments):
        source = ["--from", runs.green] if command == "record" else [runs.red]
        return CliRunner().invoke(
            main, [command, *map(str, source), "--adapter=none", *arguments], catch_exceptions=False
        )

    return running


def texts(folder):
    return {it.name: it.read_text() for it in folder.iterdir() if it.name != ".gdignore"}


def during_the_playback(monkeypatch, result):
    monkeypatch.setattr(recorder, "play_as_its_test", lambda *_: result())


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("record", it) for it in ("a.walkthrough", "a.clips.jsonl", "test_a.py")),
        *(("shrink", it) for it in ("a.walkthrough", "test_a.py", "a.md")),
    ],
)
def test_a_name_in_use_is_refused_before_any_play_unless_forced(
    playtest, plays, folder, command, name
):
    (folder / name).write_text("mine")
    refused = playtest(command, "--name=a")
    assert (refused.exit_code, plays, texts(folder)) == (2, [], {name: "mine"})
    assert f"{name}. Choose another --name, or add --force." in refused.output
    assert playtest(command, "--name=a", "--force").exit_code == 0
    assert "mine" not in texts(folder).values()
    assert {"a.walkthrough", "test_a.py"} <= texts(folder).keys()


def test_a_person_is_refused_before_the_game_opens(folder):
    (folder / "a.walkthrough").write_text("mine")
    assert "add --force" in CliRunner().invoke(main, ["record", str(GAMES), "--name=a"]).output


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_a_name_does_not_take_the_test_of_a_similar_one(playtest, folder, force):
    assert playtest("record", "--name=act-1").exit_code == 0
    before = texts(folder)
    assert 'is the test of "act-1"' in playtest("record", "--name=act 1", *force).output
    assert texts(folder) == before


def test_a_name_that_is_taken_during_the_play_costs_neither_file(playtest, folder, monkeypatch):
    during_the_playback(monkeypatch, lambda: "" * (folder / "test_a.py").write_text("mine"))
    assert 'this one is "a_2"' in playtest("record", "--name=a").output
    assert texts(folder).keys() == {
        "test_a.py",
        "a_2.walkthrough",
        "a_2.clips.jsonl",
        "test_a_2.py",
    }
    assert texts(folder)["test_a.py"] == "mine"
    assert 'walkthrough="a_2"' in texts(folder)["test_a_2.py"]


def test_force_replaces_nothing_with_a_walkthrough_that_fails(playtest, folder, monkeypatch):
    during_the_playback(monkeypatch, lambda: "story.walkthrough:4 fails")
    (folder / "story.walkthrough").write_text("mine")
    result = playtest("record", "--force")
    assert (result.exit_code, texts(folder)["story.walkthrough"]) == (1, "mine")
    assert "story_2.walkthrough:4 fails" in result.output
    assert "milestone end" in texts(folder)["story_2.walkthrough"]


def test_ctrl_c_during_the_playback_keeps_the_test(playtest, folder, monkeypatch):
    during_the_playback(monkeypatch, lambda: signal.default_int_handler(signal.SIGINT, None))
    result = playtest("record")
    assert (result.exit_code, "it has not been tried" in result.output) == (1, True)
    assert texts(folder).keys() == {"story.walkthrough", "story.clips.jsonl", "test_story.py"}


def test_a_play_that_cannot_be_written_can_be_taken_from_its_run(
    playtest, folder, runs, monkeypatch
):
    def fill_the_disk():
        monkeypatch.setattr(user_files, "_encoded", Mock(side_effect=full_disk()))
        return ""

    (folder / ".gdignore").touch()
    during_the_playback(monkeypatch, fill_the_disk)
    result = playtest("record")
    assert (result.exit_code, texts(folder)) == (2, {})
    assert "No space left on device" in result.output
    assert f"playtest record --from {runs.green}" in result.output


def test_a_test_names_its_game_only_if_pytest_would_not_find_it(playtest, folder):
    (folder.parent / "pytest.ini").write_text(f"[pytest]\nplaytest_game = {GAMES}\n")
    assert playtest("record", "--into=.").exit_code == 0
    assert '"game"' not in (folder.parent / "test_story.py").read_text()
    assert not (folder.parent / ".gdignore").exists(), "it may be a folder of the game's"


def test_a_test_of_a_game_elsewhere_passes_and_keep_says_what_it_did(playtest, folder):
    shutil.copy(GAMES / "plugin/adapter.gd", folder / "tale.gd")
    assert playtest("record", "--adapter=playthroughs/tale.gd").exit_code == 0
    assert (folder / ".gdignore").exists()
    assert '"adapter": Path(__file__).parent / "tale.gd"' in texts(folder)["test_story.py"]
    tale = 'env={"PLAYTEST_SCENE": "plugin/tale"}'
    marker = f"@pytest.mark.playtest({tale})"
    with (folder / "test_story.py").open("a") as file:
        file.write(f"{marker}\ndef test_red(game):\n    assert False\n")
        file.write(f"{marker}\ndef test_green(bot):\n    bot.reach('middle')\n")
    (folder / "green.walkthrough").write_text("mine")
    options = ["--playtest-keep", "--playtest-display=headless", "--playtest-no-film"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *options]
    told = subprocess.run(command, capture_output=True, text=True, check=False, timeout=240).stdout
    assert "1 failed, 2 passed" in told, told
    assert "No walkthrough was kept of story: it follows story.walkthrough already." in told
    assert "No walkthrough was kept of red: its run did not pass." in told
    assert 'green_2.walkthrough, for walkthrough="green_2".' in told
    assert (folder / "green.walkthrough").read_text() == "mine"
