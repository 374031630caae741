"""A game is played from the pack that its preset makes, and behaves as a release build."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pytest_playtest import expect
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.engine.cache import game_cache
from pytest_playtest.engine.project.pack_file import PackFile
from pytest_playtest.report import read_run
from pytest_playtest.run.replay.recorded_settings import settings_of
from pytest_playtest.run.replay.rerun import rerun

GAME = Path(__file__).parent / "exported_game"
EXPORTED = {"game": GAME, "export": "Windows"}
PASSES = 'played as "Windows"; the unexported game passes this point'


def files_of_the_game():
    return {file: file.stat().st_mtime_ns for file in GAME.rglob("*")}


def test_the_export_and_its_replay_behave_as_a_release(play):
    before = files_of_the_game()
    with play("ferry", **EXPORTED) as run:
        run.game.choose("Sail")
        value = run.game.value
        assert value("Build.tags") == "release,template,demo,store,pc"
        assert (value("Build.is_debug"), value("$Words.is_debug")) == (False, False)
        assert (value("Build.prices"), value("Build.server")) == ("usual", "live")
        assert value("Build.scripts") == "build.gd.remap,build.gdc"
        assert (value("Build.packed"), value("Build.has_script_file")) == ("packed", False)
        assert value("Build.stamp") == "release"
        assert value("Build.is_contained")
    assert run.summary.passed
    # The game keeps a roll of its own dice, which only the stand-ins make the same again.
    record = read_run(run.folder)
    settings = settings_of(run.folder, record, {"display": "headless"})
    assert settings.export == "Windows"
    assert rerun(run.folder, record, settings, print).difference is None
    assert files_of_the_game() == before


def test_a_blocked_story_names_each_line_that_differs(diagnose):
    options = {"search": 0, "allow_errors": ("instantiate",), **EXPORTED}
    summary = diagnose("ferry", GAME / "adapter.gd", **options)
    assert summary.category == "story blocked"
    assert PASSES in summary.diagnosis
    for difference in (
        "ferry.gd:8 reads the file res://data/loose.txt, which the export leaves out",
        "ferry.gd:9 has _stow() inside assert()",
        "ferry.gd:13 opens the folder res://rooms, where the export lists hall.tscn as hall.tscn.r",
        "ferry.gd:14 asks for OS.is_debug_build()",
    ):
        assert difference in summary.diagnosis


@pytest.mark.smoke
def test_a_script_error_has_its_line_and_the_scene_that_is_left_out(play):
    with play("ferry", **EXPORTED) as run:
        with pytest.raises(PlaythroughFailed, match="the unexported game fails in the same way"):
            expect(run.game).to_show("The end", within=0.1)
        with pytest.raises(PlaythroughFailed, match=PASSES) as failure:
            run.game.choose("Climb")
    assert [(it.file, it.line) for it in run.summary.script_errors] == [("res://ferry.gd", 23)]
    assert "res://drafts/attic.tscn, which the export leaves out" in str(failure.value)
    assert "is_empty" not in str(failure.value)


def test_workers_share_one_export_of_text_scripts(play, capsys):
    for pack in game_cache(GAME.resolve()).glob("*/exports/*/game.pck"):
        if "build.gd" in PackFile(pack).entries:
            pack.unlink()

    def facts(_worker):
        with play("ferry", game=GAME, export="Plain text") as run:
            return run.game.value("Build.scripts"), run.game.value("Build.is_debug")

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(facts, range(2))) == [("build.gd", False)] * 2
    assert capsys.readouterr().out.count("Exporting") == 1
