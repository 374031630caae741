"""What differs on Windows. `make wine` runs these; they are not collected by `make test`."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from ctypes import wintypes
from pathlib import Path

import pytest

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.core.shell import quoted
from pytest_playtest.engine.install.usual_locations import find_blender, usual_programs
from pytest_playtest.report import read_run, write_reports

TESTS = Path(__file__).parents[1]
PLAYS = """
def test_cellar(bot):
    bot.reach("cellar")

def test_red(bot):
    assert False
"""


def python(folder, *arguments):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "input": "", "timeout": 300}
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, text=True, check=False, **how).stdout


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A new user's first steps: the game's folder, and what pytest said."""
    game = shutil.copytree(TESTS / "strict_game", tmp_path_factory.mktemp("my games") / "é 1")
    (game / ".git").mkdir()
    assert "wrote" in python(game, "pytest_playtest.cli", "init")
    (game / "playthroughs/test_more.py").write_text(PLAYS)
    return game, python(game, "pytest", "playthroughs/", "-n", "1", "--alluredir", "allure")


def test_the_default_run_is_headless_and_passes(played):
    game, said = played
    assert "1 failed, 2 passed" in said, said
    assert "No screenshots: This system has no virtual display" in said
    assert "Display=headless" in (game / "allure/environment.properties").read_text()
    (red,) = game.glob("playtest-runs/*test_red")
    assert f'playtest replay "{red}"' in read_run(red).summary().diagnosis


@contextmanager
def held_for_reading_only(file):
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateFileW.restype = wintypes.HANDLE
    read, share_reading, existing = wintypes.DWORD(0x80000000), 1, 3
    handle = kernel.CreateFileW(str(file), read, share_reading, None, existing, 0, None)
    try:
        yield
    finally:
        kernel.CloseHandle(wintypes.HANDLE(handle))


def test_an_open_report_does_no_harm(played):
    (run,) = played[0].glob("playtest-runs/*test_cellar")
    record, report, page = read_run(run), run / "relatorio.md", run / "relatorio.html"
    report.write_text("old")
    with report.open():
        write_reports(record, run)
    assert report.read_bytes() != b"old"
    page.unlink()
    with held_for_reading_only(report):
        write_reports(record, run, final=False)
        with pytest.raises(SetupError, match="open in another program"):
            write_reports(record, run)
    assert page.exists()


@pytest.mark.parametrize("word", ["a b", r"C:\my games\x", "a&b", "t.py::t[a,b]", "a b\\", "$x"])
def test_cmd_reads_a_quoted_word_back(tmp_path, word):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = f"{sys.executable} echo.py {quoted(word, 'cmd')}"
    said = subprocess.run(line, shell=True, cwd=tmp_path, input="", capture_output=True, check=True)
    assert json.loads(said.stdout) == [word]


def test_a_long_path_can_be_used(tmp_path):
    """Wine has no limit to lift, so this shows only that lifting it breaks nothing."""
    allow_long_paths()
    folder = tmp_path.joinpath(*["f" * 60] * 5)
    folder.mkdir(parents=True)
    assert folder.is_dir()


def test_godot_is_found_where_winget_and_steam_put_it(tmp_path, monkeypatch):
    for name in ("LOCALAPPDATA", "PROGRAMFILES(X86)", "USERPROFILE"):
        monkeypatch.setitem(os.environ, name, str(tmp_path))
    winget = "Microsoft/WinGet/Packages/GodotEngine.GodotEngine_x/Godot_v4.7-stable_win64"
    found = [f"{winget}.exe", "Steam/steamapps/common/Godot Engine/godot.windows.opt.tools.64.exe"]
    for name in (*found, f"{winget}_console.exe", "Downloads/Godot_v4.7-stable_win64.exe"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [path.relative_to(tmp_path).as_posix() for path in usual_programs()] == found


def test_the_newest_godot_and_blender_are_found_in_the_program_folders(tmp_path, monkeypatch):
    for name in ("PROGRAMFILES", "USERPROFILE"):
        monkeypatch.setitem(os.environ, name, str(tmp_path))
    godots = [f"Godot/Godot_v4.{minor}-stable_win64.exe" for minor in (10, 9)]
    blenders = [f"Blender Foundation/Blender 4.{minor}/blender.exe" for minor in (10, 9)]
    for name in (*godots, *blenders, "Godot/unins000.exe"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [*dict.fromkeys(usual_programs())] == [tmp_path / it for it in godots]
    assert find_blender() == str(tmp_path / blenders[0])
