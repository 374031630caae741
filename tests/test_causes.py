"""From a red run to its cause: `shrink` and `bisect`."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from pytest_playtest import PlaythroughFailed
from pytest_playtest.cli import main


def test_an_error_shrinks_to_the_steps_that_it_needs(play, tmp_path):
    with play("branching/bazaar") as run, pytest.raises(PlaythroughFailed, match="null value"):
        run.bot.explore(120)
    assert run.summary.decisions > 10
    result = CliRunner().invoke(main, ["shrink", str(run.folder), "--into", str(tmp_path)])
    assert result.exit_code == 0, result.output
    report = (tmp_path / "shrunk.md").read_text(encoding="utf-8")
    assert '1. choose "Lamp"\n2. choose "Rope"\n3. choose "Bell"\n\nResult: script error' in report
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "test_shrunk.py",
        "--playtest-display=headless",
    ]
    command += [f"--playtest-game={run.playthrough.settings.game}"]
    told = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert "1 failed" in told
    assert "null value" in told


def test_bisect_names_the_commit_skips_other_failures_and_leaves_the_checkout(tmp_path):
    def git(*words):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        done = subprocess.run(["git", *who, *words], cwd=tmp_path, capture_output=True, check=True)
        return done.stdout.decode().strip()

    def commit(statement):
        script = f"extends Node\n\n\nfunc _ready() -> void:\n\t{statement}\n"
        (game / "main.gd").write_text(script)
        git("add", "-A")
        git("commit", "-qm", statement)
        return git("rev-parse", "HEAD")

    (game := tmp_path / "meu jogo").mkdir()
    (game / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
    )
    (game / "main.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://main.gd" id="1"]\n'
        '[node name="Main" type="Node"]\nscript = ExtResource("1")\n'
    )
    git("init", "-q")
    breaks = 'get_node_or_null("Gone").queue_free()'
    commits = [
        commit(it)
        for it in ("pass", "this is no script", "pass # again", breaks, f"{breaks} # still")
    ]
    (tmp_path / "test_start.py").write_text('def test_start(bot):\n    bot.reach("main")\n')
    before = git("status", "--porcelain", "--ignored"), git("for-each-ref"), git("worktree", "list")
    command = [sys.executable, "-m", "pytest_playtest.cli", "bisect", "--good", commits[0]]
    ended = subprocess.run(
        [*command, "test_start.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert commits[3] in ended.stdout.splitlines()[-1]
    after = git("status", "--porcelain", "--ignored"), git("for-each-ref"), git("worktree", "list")
    assert after == before
