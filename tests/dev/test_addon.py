import os
import shutil
import signal
import subprocess
import zipfile

import pytest
from desk import CAMP, PLAYTEST, click, click_test, eventually, picture, running, window

from pytest_playtest.core.assets import example_folder
from pytest_playtest.dev.addon import FOLDER, enable_addon
from pytest_playtest.engine.cache import game_cache, remove
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.project.config_file import read_config, strings_in

PLUGIN = f"res://{FOLDER}/plugin.cfg"
PRESET = """[preset.0]
name="Linux"
platform="Linux"
export_filter="all_resources"
include_filter="*"
exclude_filter=""
[preset.0.options]
"""


@pytest.fixture
def godot():
    return find_engine(None, install=True, say=print).path


def with_addon(source, folder):
    game = shutil.copytree(source, folder / "game", ignore=shutil.ignore_patterns(".godot"))
    subprocess.run([*PLAYTEST, "init", "--editor", game], check=True)
    return game


def test_an_exported_pack_holds_nothing_of_ours(godot, desktop, tmp_path):
    game = with_addon(example_folder(), tmp_path)
    assert PLUGIN in (game / "project.godot").read_text(encoding="utf-8")
    run = game / "playtest-runs" / "20250101-000000-test"
    run.mkdir()
    picture().save(run / "quadro_0000.jpg")
    (run / "resumo.json").write_text("{}")
    (game / "export_presets.cfg").write_text(PRESET)
    export = [godot, "--headless", "--path", game, "--export-pack", "Linux", tmp_path / "game.zip"]
    said = subprocess.run(export, check=True, capture_output=True, text=True)
    assert FOLDER not in said.stderr
    with zipfile.ZipFile(tmp_path / "game.zip") as pack:
        names = pack.namelist()
    assert any("front_end" in name for name in names)
    ours = ("playtest", "playthroughs", "adapter", "addons", "quadro", "resumo", "hooks")
    assert [name for name in names if any(word in name for word in ours)] == []


def play_as_the_editor_does(godot, game):
    arguments = ["--scene", "res://camp.tscn", "-s", f"res://{FOLDER}/play.gd"]
    return running([godot, "--path", game, *arguments], game)


def test_the_addon_hands_the_test_to_a_process_of_its_own(godot, desktop, tmp_path, monkeypatch):
    game = with_addon(CAMP, tmp_path)
    settings = (game / "pytest.ini").read_text(encoding="utf-8")
    (game / "pytest.ini").write_text(f"{settings}playtest_pace = fast\n", encoding="utf-8")
    # This stands between the addon and Python, so that the detached process can be ended.
    python, noted = tmp_path / "python", tmp_path / "process"
    python.write_text(f'#!/bin/sh\necho $$ > "{noted}"\nexec "{PLAYTEST[0]}" "$@"\n')
    python.chmod(0o755)
    monkeypatch.setenv("PLAYTEST_PYTHON", str(python))
    with play_as_the_editor_does(godot, game) as play:
        click(*click_test())
        eventually(lambda: play.poll() is not None, "Play end")
    try:
        (record,) = eventually(lambda: [*game.glob("playtest-runs/*/progress.record")], "the end")
        assert '"stop": "implemented_story_completed"' in record.read_text()
        assert not (desktop / "settings.cfg").exists()
    finally:
        os.kill(int(noted.read_text()), signal.SIGTERM)
    eventually(lambda: not window(), "the game close")
    remove(game_cache(game))


@pytest.mark.parametrize(
    ("python", "cure"),
    [("/no/python", "Install Python 3.11"), ("bare", "-m pip install SOURCE")],
)
def test_the_addon_says_what_to_install(godot, desktop, tmp_path, monkeypatch, capfd, python, cure):
    game = with_addon(CAMP, tmp_path)
    if python == "bare":
        subprocess.run([PLAYTEST[0], "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
        python = tmp_path / "bare" / "bin" / "python"
    monkeypatch.setenv("PLAYTEST_PYTHON", str(python))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    with play_as_the_editor_does(godot, game):
        eventually(lambda: window() and (click(575, 315) or window("Playtest")), "the message")
    assert cure in capfd.readouterr().out


@pytest.mark.parametrize(
    ("section", "others"),
    [
        ("", []),
        ("[editor_plugins]\n\nenabled=PackedStringArray()\n", []),
        ('[editor_plugins]\r\n\r\nenabled=PackedStringArray("res://a (b)")\r\n', ["res://a (b)"]),
    ],
)
def test_enabling_the_addon_keeps_the_rest_of_the_project(tmp_path, section, others):
    project = tmp_path / "project.godot"
    project.write_bytes(f'[a]\nname="é"\n{section}[z]\nenabled=PackedStringArray("z")\n'.encode())
    (tmp_path / FOLDER).mkdir(parents=True)
    before = read_config(project)
    assert enable_addon(tmp_path)
    assert not enable_addon(tmp_path)
    after = read_config(project)
    assert strings_in(after.pop("editor_plugins/enabled")) == [*others, PLUGIN]
    before.pop("editor_plugins/enabled", None)
    assert after == before
