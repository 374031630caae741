"""A warm cache plays the same game as an empty one, and a big game is kept once."""

import os
import random
import shutil
import time

import pytest
from changing_game import WITH_PLUGIN, ChangingGame
from click.testing import CliRunner
from engine_kit import SCENE, SETTINGS, answering, contents, played, png, tiny_game, write

from pytest_playtest.cli import main
from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine import cache_limit
from pytest_playtest.engine.cache import game_cache, remove
from pytest_playtest.engine.project import sources
from pytest_playtest.engine.project.folder_sync import survey
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.stale_imports import StaleImports

# For a longer search: WARM_CACHE_SEEDS="0 1 2 3". An odd seed's game has an importer of its own.
SEEDS = [int(seed) for seed in os.environ.get("WARM_CACHE_SEEDS", "0").split()]


@pytest.mark.parametrize("seed", SEEDS)
def test_after_random_changes_a_warm_run_agrees_with_a_fresh_one(
    godot, tmp_path, monkeypatch, seed
):
    monkeypatch.setenv("PLAYTEST_COPY_MB", "0.2")
    game = ChangingGame(tmp_path / "game", random.Random(seed), with_plugin=seed % 2)
    first, _ = played(godot, game.folder)
    assert all(first[f"res://0-{k}"] for k in ("0/art.png", "4/rock.obj", "5/ship.gltf"))
    assert bool(first["res://0-6/old.tale"]) == seed % 2
    done = game.change()
    warm, _ = played(godot, game.folder)
    if seed > 1:
        done += game.change()
        warm, _ = played(godot, game.folder)
    monkeypatch.setenv("PLAYTEST_CACHE", str(tmp_path / "empty"))
    assert warm == played(godot, game.folder)[0], done


def test_copies_and_checkouts_share_assets_but_no_writes(godot, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTEST_COPY_MB", "0")
    main = answering(
        '[load("res://art.png").get_width(), before]',
        'var before = FileAccess.get_file_as_string("res://slot.dat")',
        'FileAccess.open("res://slot.dat", FileAccess.WRITE).store_string("played")',
        'DirAccess.remove_absolute("res:/" + "/music.bin")',
    )
    visible_data = SETTINGS + "config/use_hidden_project_data_directory=false"
    game = tiny_game(tmp_path / "game", main, visible_data)
    write(game, {"art.png": png(4), "slot.dat": "new", "music.bin": "la", "junk.png": "junk"})
    assert played(godot, game) == ([4, "new"], True)

    def lease(folder=game):
        return playable_copy(Project.open(folder), godot, overrides={"a/b": "1"}, say=print)

    second = shutil.copytree(game, tmp_path / "second checkout")
    with lease() as one, lease() as two, lease(second) as three:
        assert played(godot, game) == played(godot, second) == ([4, "new"], False)
        assert (one.folder / "slot.dat").read_text() == "new"
        for copy in (two, three):
            assert (one.folder / "music.bin").samefile(copy.folder / "music.bin")
        assert not (one.folder / "music.bin").stat().st_mode & 0o222
    assert {file.stat().st_nlink for file in game.iterdir()} == {1}

    monkeypatch.setenv("PLAYTEST_COPY_MB", "inf")
    with lease() as one:
        assert (one.folder / "music.bin").stat().st_nlink == 1
    monkeypatch.setenv("PLAYTEST_COPY_MB", "0")

    # No import follows such an edit, but a fresh cache would refuse the game.
    write(second, {"main.gd": answering('load("res://junk.png")')})
    with pytest.raises(SetupError, match=r"cannot read res://junk\.png"):
        played(godot, second)

    unnamed = 'var file = FileAccess.open("res:/" + "/music.bin", FileAccess.WRITE)'
    write(game, {"main.gd": answering("file != null", unnamed)})
    before = contents(game)
    if os.geteuid() == 0:
        with pytest.raises(SetupError, match=r"wrote to res://music\.bin.*PLAYTEST_COPY_MB"):
            played(godot, game)
    else:
        assert played(godot, game) == (False, False)
    assert contents(game) == before


@pytest.mark.parametrize(
    ("importer", "options", "is_stale"),
    [
        ("texture", "", False),
        ("scene", "", False),
        ("scene", 'import_script/path="uid://b"', True),
        ("an.addons.own", "", True),
    ],
)
def test_the_games_own_import_code_may_have_read_any_file(tmp_path, importer, options, is_stale):
    files = {"a.x": "x", "a.x.import": f'importer="{importer}"\n[params]\n{options}', "b.json": ""}
    stamps = survey(write(tmp_path, files))
    imports = StaleImports(tmp_path, stamps, files, {"b.json"}, has_plugins=False)
    assert bool(imports.stale) is is_stale


@pytest.mark.parametrize(
    ("made", "changed", "is_stale"),
    [
        ("AudioStreamWAV", "level.tscn", False),
        ("AudioStreamWAV", "addons/sound/mixer.tscn", True),
        ("PackedScene", "level.tscn", True),
    ],
)
def test_an_addon_reads_the_games_scenes_only_to_make_a_scene(tmp_path, made, changed, is_stale):
    files = {"a.x": "x", "a.x.import": f'importer="an.addons.own"\ntype="{made}"', changed: ""}
    stamps = survey(write(tmp_path, files))
    imports = StaleImports(tmp_path, stamps, files, {changed}, has_plugins=True)
    assert bool(imports.stale) is is_stale


def test_new_tests_and_edited_scenes_need_no_import_despite_an_addons_importer(godot, tmp_path):
    game = tiny_game(tmp_path / "game", answering('load("res://old.tale").resource_name'))
    write(game, WITH_PLUGIN | {"old.tale": "", "olds/end.txt": "happy"})
    assert played(godot, game) == ("happy", True)
    tests = (".gdignore", "test_story.py", "story.walkthrough", "story.clips.jsonl", "adapter.gd")
    write(game / "playthroughs", dict.fromkeys(tests, ""))
    write(game, {"pytest.ini": "", "loose.walkthrough": "", "main.tscn": SCENE + "\n"})
    assert played(godot, game) == ("happy", False)


def test_an_unchanged_file_is_not_read_again(tmp_path, monkeypatch):
    game = tiny_game(tmp_path / "game")
    for file in game.iterdir():
        os.utime(file, (1, 1))
    first = sources.current_sources(game, ".godot", print)
    read, digests = [], sources._digests
    monkeypatch.setattr(sources, "_digests", lambda file: read.append(file.name) or digests(file))
    assert sources.current_sources(game, ".godot", print) == first
    write(game, {"main.gd": "extends Mode\n"})
    assert sources.current_sources(game, ".godot", print) != first
    assert read == ["main.gd"]


def test_the_games_played_longest_ago_make_room(tmp_path, monkeypatch, own_cache):
    def kept():
        return {folder.name.partition("-")[0] for folder in own_cache.glob("games/*")}

    def prune(*arguments):
        return CliRunner().invoke(main, ["prune", "--cache", *arguments])

    for name, days in {"busy": 9, "oldest": 8, "old": 7, "recent": 1, "new": 0}.items():
        folder = write(game_cache(tmp_path / name), {"4.6.3/master/a": bytes(1_000_000)})
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    write(own_cache, {"engine/godot": ""})
    monkeypatch.setenv("PLAYTEST_CACHE_GB", "0.0045")
    with cache_limit.in_use(tmp_path / "busy") as folder:
        os.utime(folder, (1, 1))
        cache_limit.note_growth(tmp_path / "new", "New")
        assert kept() == {"busy", "old", "recent", "new"}
        assert "Would delete 3 games, leaving 1" in prune("--dry-run").output
        assert "Deleted 1 game, leaving 3" in prune("--older-than=2").output
        assert kept() == {"busy", "recent", "new"}
    assert prune("--keep=1").exit_code == 2
    assert prune().exit_code == 0
    assert kept() == set() == set(own_cache.glob("trash/*"))
    assert (own_cache / "engine/godot").exists()

    remove(own_cache)
    assert "Deleted 0 games" in prune().output
    monkeypatch.setenv("PLAYTEST_CACHE_GB", "lots")
    assert "PLAYTEST_CACHE_GB is 'lots'. Set it to a number" in prune().output
