"""`prune` and the cache's limit delete all that we made, and nothing else."""

import os
import shutil
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_playtest.cli import main
from pytest_playtest.engine.cache import game_cache, write_record

TESTS = Path(__file__).parents[1]


def prune(*arguments):
    result = CliRunner().invoke(main, ["prune", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return result.output


def put(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    return set(names)


def left_in(folder):
    return {it.relative_to(folder).as_posix() for it in folder.rglob("*") if it.is_file()}


def test_runs_of_this_release_and_of_the_first_go_whole(copy_of_run):
    output = copy_of_run.parent
    for name in ("format_1", "format_1_test_window"):
        shutil.copytree(TESTS / "kept_runs" / name, output / name, copy_function=shutil.copy)
    assert "Deleted 3 runs" in prune(output, "--keep=0")
    assert list(output.iterdir()) == []


@pytest.mark.parametrize("has_a_record", [True, False])
def test_what_a_user_added_to_a_run_or_changed_in_it_stays(play, has_a_record):
    with play("plugin/tale") as run:
        put(run.folder, ["found/a.walkthrough", "found/test_a.py", "perfil/data/slot.save"])
    mine = put(run.folder, ["notes.md", "rota_1_mine.png", "art/quadro_0001.jpg", "perfil/b.save"])
    (run.folder / "found/test_a.py").write_text("edited")
    mine.add("found/test_a.py")
    if not has_a_record:
        (run.folder / "files.record").unlink()
        for name in mine:
            os.utime(run.folder / name, (time.time() + 300,) * 2)
    assert CliRunner().invoke(main, ["report", str(run.folder)]).exit_code == 0
    assert "are left there" in prune(run.folder.parent, "--keep=0")
    assert left_in(run.folder) == mine


def test_only_our_part_of_a_shared_cache_folder_goes(runs, tmp_path, monkeypatch):
    parts = [it.name + "/file" * it.is_dir() for it in game_cache(TESTS / "games").iterdir()]
    monkeypatch.setenv("PLAYTEST_CACHE", str(tmp_path))
    played, noted = (game_cache(tmp_path / name) for name in ("played", "noted"))
    put(played, parts)
    put(noted, parts)
    put(tmp_path, ["trash/0a1b2c3d/4.6.3/file"])
    write_record(tmp_path / "trash/0a1b2c3d/about", {"format": 1})
    mine = ["trash/letter.txt", "trash/20240101/sources/a.gd", "games/pong/sources/a.gd"]
    mine = put(tmp_path, [*mine, "games/save-2024010112/slot", f"games/{noted.name}/notes.md"])
    assert "Deleted 2 games" in prune("--cache")
    assert left_in(tmp_path) - {"games.lock"} == mine
    assert not played.exists()
