"""From a red run to its cause: `shrink`. The tests of `bisect` are in test_git.py."""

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
