"""The imported copy that is played. An import takes seconds, so each test goes through several."""

import shutil
from types import SimpleNamespace

import pytest
from engine_kit import (
    SETTINGS,
    alive,
    answering,
    children,
    contents,
    eventually,
    played,
    png,
    python,
    tiny_game,
    write,
)

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.install import usual_locations
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import fingerprint, import_key, read_sources


def test_a_fresh_checkout_is_imported_only_when_it_must_be(godot, tmp_path, own_cache):
    main = answering(
        '[Hero.LIVES, load("res://arte é/a b.png").get_width(), saved]',
        'var saved = FileAccess.file_exists("res://save.txt")',
        'FileAccess.open("res://save.txt", FileAccess.WRITE).store_string("x")',
        'FileAccess.open("res://hero.gd", FileAccess.WRITE).store_string("broken")',
    )
    game = tiny_game(tmp_path / "meu jogo 你好", main, "\ufeff" + SETTINGS.replace("\n", "\r\n"))
    hero = "class_name Hero\nconst LIVES = 3\n"
    write(game, {"hero.gd": hero, "arte é/a b.png": png(4), ".env": "A_KEY=not-for-the-game"})
    assert played(godot, game) == ([3, 4, False], True)
    assert played(godot, game) == ([3, 4, False], False)
    assert not any(b"not-for-the-game" in text for text, _ in contents(own_cache).values())

    write(game, {"hero.gd": hero.replace("3", "5"), "test_it.py": ""})
    assert played(godot, game) == ([5, 4, False], False)

    def lease():
        return playable_copy(Project.open(game), godot, overrides={}, say=print)

    with lease() as first, lease() as second:
        assert first.folder != second.folder
        assert first.mentions("LIVES")
        assert not first.mentions("LIVE")
        shutil.rmtree(first.folder / ".godot")
    assert played(godot, game) == ([5, 4, False], False)

    main = answering('[Foe.LIVES, ResourceLoader.exists("res://arte é/a b.png")]')
    write(game, {"main.gd": main, "foe.gd": "class_name Foe\nconst LIVES = 1\n"})
    (game / "arte é" / "a b.png").unlink()
    assert played(godot, game) == ([1, False], True)

    write(game, {"main.gd": answering('ProjectSettings.get_setting("a/b", Foe.LIVES)')})
    assert played(godot, game, {"a/b": "7"}) == (7, False)
    assert played(godot, game) == (1, False)

    next(own_cache.glob("games/*/*/master/.godot/global_script_class_cache.cfg")).write_text("?")
    assert played(godot, game) == (1, True)


def test_an_import_that_never_ends_or_is_killed_leaves_nothing_behind(godot, tmp_path, monkeypatch):
    looping = tmp_path / "looping"
    endless = (
        f'@tool\nextends Node\nfunc _ready():\n\tFileAccess.open("{looping}", FileAccess.WRITE)'
        ".close()\n\twhile true:\n\t\tOS.delay_msec(10)\n"
    )
    settings = SETTINGS + '[autoload]\nTool="*res://tool.gd"\n'
    game = write(tiny_game(tmp_path / "game", answering("1"), settings), {"tool.gd": endless})
    importing = (
        "import sys, pathlib; from pytest_playtest.engine.install import finder as engine\n"
        "from pytest_playtest.engine.project import private_copy as mirror, project\n"
        "godot, game = map(pathlib.Path, sys.argv[1:])\n"
        "godot = engine.find_engine(godot, install=False, say=print)\n"
        "with mirror.playable_copy(project.Project.open(game), godot, overrides={}, say=print): ..."
    )
    with python(importing, godot.path, game) as parent:
        eventually(looping.exists)
        started = children(parent.pid)
    assert started
    eventually(lambda: not any(map(alive, started)))

    with monkeypatch.context() as patch:
        patch.setenv("PLAYTEST_IMPORT_TIMEOUT", "0.5")
        with pytest.raises(SetupError, match=r"did not end within 0\.5 s.*@tool"):
            played(godot, game)

    write(game, {"tool.gd": "extends Node\n"})
    assert played(godot, game) == (1, True)


def test_an_asset_that_cannot_be_imported_is_named(godot, tmp_path):
    game = tiny_game(tmp_path / "game", answering('load("res://hero.png")'))
    write(game, {"hero.png": "version of a large file that was not fetched"})
    with pytest.raises(SetupError, match=r"cannot read res://hero\.png, which res://main\.gd"):
        played(godot, game)


def test_without_blender_a_blend_file_matters_only_if_it_is_used(godot, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(usual_locations, "_files_in", lambda _: iter(()))
    game = tiny_game(tmp_path / "game", answering('load("res://hero.png").get_width()'))
    write(game, {"hero.png": png(4), "art/hero.blend": "BLENDER"})
    assert played(godot, game) == (4, True)
    write(game, {"level.gd": 'const HERO = "res://art/hero.blend"'})
    with pytest.raises(SetupError, match=r"res://level\.gd uses res://art/hero\.blend.*Install"):
        played(godot, game)


def test_the_newest_blender_is_found_where_it_was_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ProgramFiles", str(tmp_path))
    for version in ("4.10", "4.2"):
        name = f"Blender Foundation/Blender {version}/blender.exe"
        (write(tmp_path, {name: ""}) / name).chmod(0o755)
    monkeypatch.setattr(usual_locations, "sys", SimpleNamespace(platform="win32"))
    assert "Blender 4.10" in usual_locations.find_blender()


def test_a_file_that_only_the_games_own_loader_reads_is_found_by_its_uid(godot, tmp_path):
    loader = (
        "@tool\nclass_name TaleLoader\nextends ResourceFormatLoader\n"
        'func _get_recognized_extensions(): return PackedStringArray(["tale"])\n'
        'func _get_resource_type(path): return "Resource" if path.ends_with(".tale") else ""\n'
    )
    uid = "uid://c4ta1e0nce7pq"
    game = tiny_game(tmp_path / "game", answering(f'ResourceUID.ensure_path("{uid}")'))
    write(game, {"loader.gd": loader, "first.tale": "Once", "first.tale.uid": uid})
    assert played(godot, game) == ("res://first.tale", True)


def test_secrets_tools_and_results_are_not_part_of_the_game(tmp_path):
    game = tiny_game(tmp_path / "game")
    names = [
        *(".env", ".env.local", "config/prod.env", ".git/config", ".godot/uid_cache.bin"),
        *("env/pyvenv.cfg", "env/a.png", "out/1/eventos.jsonl", "out/1/quadro_1.jpg"),
        *("results/0a1b2c3d-0000-4000-8000-000000000000-result.json", "results/a.jpg"),
        *("godot/.gdignore", "godot/global_script_class_cache.cfg"),
    ]
    write(game, dict.fromkeys(names, ""))
    (game / "settings.txt").symlink_to(".env")
    (game / "loop").symlink_to(game)
    (game / "dangling").symlink_to("nothing")
    (game / "shared").symlink_to(write(tmp_path / "shared", {"a.gd": ""}))
    assert set(read_sources(game, {})) == {"project.godot", "main.tscn", "main.gd", "shared/a.gd"}


@pytest.mark.parametrize(
    ("change", "same_game", "same_import"),
    [
        ({"playthroughs/test_a.py": "", "README.md": ""}, True, True),
        ({"main.gd": "extends Node\nvar a\n", "lines.json": "[]"}, False, True),
        ({"main.gd": "class_name Main extends Node\n"}, False, False),
        ({"a.png": png(2)}, False, False),
    ],
)
def test_which_changes_count(tmp_path, change, same_game, same_import):
    before = read_sources(tiny_game(tmp_path / "game"), {})
    after = read_sources(write(tmp_path / "game", change), before)
    assert (fingerprint(before) == fingerprint(after)) is same_game
    assert (import_key(before) == import_key(after)) is same_import
