import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import click
import pytest
import yaml
from click.testing import CliRunner

from pytest_playtest.cli import main, terminal
from pytest_playtest.cli.parameters import settings_for

ROOT = Path(__file__).parents[2]


def playtest(*arguments):
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["explore", "nowhere"], "There is no folder"),
        (["explore", "--playtest-seed", "many"], "--seed cannot be 'many'"),
        (["check"], "There is no project.godot"),
        (["init", "."], "is not a Godot project"),
        (["report", "."], "has no eventos.jsonl"),
        (["compare", "a", "b"], "There is no folder a"),
        (["prune", "nowhere"], "There is no folder"),
        (["terminal"], "No such command"),
    ],
)
def test_wrong_usage_is_a_message_and_status_2(arguments, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = playtest(*arguments)
    assert (result.exit_code, said in result.output) == (2, True), result.output
    assert list(tmp_path.iterdir()) == []


def test_install_names_the_engine():
    assert re.search(r"Godot 4\.\S+ is ready", playtest("install").output)


def test_demo_is_ready_for_pytest_and_overwrites_nothing(folder):
    assert playtest("demo", folder.path).exit_code == 0
    assert not any(folder.path.rglob(".godot"))
    written = contents(folder.path)
    assert playtest("demo", folder.path).exit_code == 2
    assert contents(folder.path) == written
    assert "test_farm.py" in folder.pytest("playthroughs/", "--collect-only").stdout


@pytest.mark.smoke
def test_init_writes_a_test_that_passes_and_leaves_git_only_what_is_worth_keeping(folder):
    game = folder.add_game()
    subprocess.run(["git", "init", "-q", folder.path], check=True)
    assert playtest("init", game).exit_code == 0
    assert "return str(Quests.current_quest)" in (game / "playthroughs/adapter.gd").read_text()
    job = yaml.safe_load((folder.path / ".github/workflows/playtest.yml").read_text())
    assert job["jobs"]["play"]["defaults"]["run"]["working-directory"] == "game"

    shutil.rmtree(game / "playtest-runs")  # As in a fresh clone, where Allure's folder comes first.
    allure = "--alluredir=game/playtest-runs/allure-results"
    result = folder.pytest("game/playthroughs/", "--playtest-display=headless", allure)
    assert result.returncode == 0, result.stdout
    listing = ["git", "ls-files", "--others", "--exclude-standard"]
    assert set(subprocess.check_output(listing, cwd=game, text=True).split()) == {
        *("project.godot", "quests.gd", "tale.gd", "tale.tscn", "pytest.ini"),
        *(f"playthroughs/{n}" for n in (".gdignore", ".gitignore", "adapter.gd", "test_first.py")),
    }


def test_init_keeps_what_is_there(folder):
    game = folder.add_game()
    folder.write("game/playthroughs/adapter.gd", "extends Node # mine")
    folder.write("game/pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-q'")
    before = contents(game)
    assert playtest("init", game).exit_code == 0
    assert before.items() < contents(game).items()
    assert not (game / "pytest.ini").exists(), "it would hide the settings in pyproject.toml"


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (None, b".env\n"),
        (b"\xef\xbb\xbf# caf\xe9\r\n.godot/", b"\r\n.env\r\n"),
        (b"# .env\n/.env\n.env.example\n", b".env\n"),
        (b"*.env\r\n", b""),
    ],
)
def test_init_keeps_dot_env_out_of_git_with_one_line(folder, before, added):
    game, ignore = folder.add_game(), folder.path / ".gitignore"
    subprocess.run(["git", "init", "-q", folder.path], check=True)
    if before:
        ignore.write_bytes(before)
    assert [playtest("init", game).exit_code for _ in range(2)] == [0, 0]
    assert ignore.read_bytes() == (before or b"") + added
    subprocess.run(["git", "check-ignore", "-q", ".env"], cwd=game, check=True)


def test_init_says_when_dot_env_cannot_be_kept_out_of_git(folder):
    game = folder.add_game()
    subprocess.run(["git", "init", "-q", folder.path], check=True)
    subprocess.run(["git", "add", folder.write("game/.env", "KEY=1")], cwd=game, check=True)
    assert "Git already tracks game/.env" in playtest("init", game).output
    (folder.path / ".gitignore").write_text(".godot/\n", encoding="utf-16")
    assert "Save it as UTF-8" in playtest("init", game).output


def test_init_finds_the_example_games_autoloads_and_player():
    from pytest_playtest.cli.survey import survey
    from pytest_playtest.engine.project.project import Project

    found = survey(Project.open(ROOT / "examples/valley"))
    assert "items" in found.autoloads["Inventory"]
    assert "interact" in found.actions
    assert found.player.startswith("Player in ")


def test_commands_use_the_tests_settings_but_not_on_another_game(tale, monkeypatch):
    other = tale.add_game()
    text = (tale.path / "pytest.ini").read_text() + "\nplaytest_choices =\n  Sí, claro\n  No"
    (tale.path / "pytest.ini").write_text(text, encoding="utf-8-sig", newline="\r\n")
    monkeypatch.chdir(tale.path)
    own = settings_for(None, {"seed": "3"})
    assert (own.display, own.seed, own.choices) == ("headless", 3, ("Sí, claro", "No"))
    assert own.adapter == tale.path / "playthroughs/adapter.gd"
    stranger = settings_for(other, {})
    assert (stranger.display, stranger.adapter) == ("auto", None)
    assert stranger.output == tale.path / "playtest-runs"


def test_explore_passes_a_sound_game_and_fails_on_a_script_error(tale):
    sound = tale.playtest("explore", "--duration=20")
    assert sound.returncode == 0, sound.stdout
    assert "title, middle, end" in sound.stdout
    broken = tale.playtest("explore", "--duration=20", "--env=TALE_FAULT=error_at_end")
    assert broken.returncode == 1
    assert re.search(r"tale\.gd:\d+", broken.stdout)
    assert "playtest explore --duration=20" in broken.stdout


@pytest.mark.parametrize(("name", "hint"), [("explore", "playtest explore"), ("record", "")])
def test_only_a_command_that_takes_a_display_is_offered_for_watching_again(name, hint):
    command = main.get_command(click.Context(main), name)
    with command.make_context(name, []):
        assert terminal._command_to_repeat() == hint


@pytest.mark.smoke
def test_check_shows_what_the_bot_sees_and_that_the_game_repeats(tale):
    result = tale.playtest("check")
    assert result.returncode == 0, result.stdout
    for seen in (r"stage +title", r"goals +choose Onward", "stage, stages", "same +yes"):
        assert re.search(seen, result.stdout), result.stdout


def test_check_names_a_mistake_in_the_adapter(tale):
    adapter = tale.path / "playthroughs/adapter.gd"
    adapter.write_text(adapter.read_text().replace('"choose"', '"chose"'))
    result = tale.playtest("check")
    assert result.returncode != 0
    assert re.search(r"goals\(\).*chose", result.stdout), result.stdout


def test_prune_deletes_old_finished_runs_and_nothing_else(tmp_path):
    def run(folder, day, stop):
        opening = {"kind": "start", "run_id": "", "name": "", "started": f"2026-01-{day:02}"}
        opening |= {"version": "", "seed": 1, "mode": "robot", "budget_usd": 0}
        folder.mkdir(parents=True)
        (folder / "eventos.jsonl").write_text(json.dumps(opening) + "\n")
        (folder / "resumo.json").write_text(json.dumps({"stop": stop}))
        return folder

    output = tmp_path / "runs"
    run(output / "newest", 9, "crash")
    run(output / "going on", 1, "running")
    old = run(output / "old", 2, "stage_reached")
    abandoned = run(output / "abandoned", 3, "running")
    os.utime(abandoned / "eventos.jsonl", (0, time.time() - 3 * 86_400))
    elsewhere = run(tmp_path / "elsewhere", 4, "crash")
    (output / "link").symlink_to(elsewhere)
    (old / "perfil").mkdir()
    (old / "perfil/shader_cache").symlink_to(elsewhere)
    (output / "another tool").mkdir()
    (output / "another tool/eventos.jsonl").write_text('{"kind": "theirs"}\n')

    def left(*arguments):
        assert playtest("prune", output, *arguments).exit_code == 0
        return {entry.name for entry in output.iterdir()}

    kept = {"newest", "going on", "link", "another tool"}
    assert left("--keep=0", "--dry-run") == kept | {"old", "abandoned"}
    assert left("--older-than=2") == kept | {"old"}
    assert left("--keep=1") == kept
    assert (elsewhere / "eventos.jsonl").exists()
