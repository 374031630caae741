"""A user's game, in whose folder real commands are run. These tests hold on Windows too."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_playtest.cli.session_client import OPTIONS_FILE, folder_for


class Gallery:
    def __init__(self, path):
        self.path = shutil.copytree(Path(__file__).parent / "game", path / "my game é")
        (self.path / "pytest.ini").write_text("[pytest]\n")
        self.state = folder_for(self.path.resolve())
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}

    def run(self, *arguments, status=0):
        done = subprocess.run(
            [sys.executable, "-m", *arguments],
            cwd=self.path,
            env=self.env | {"PYTHONUTF8": "1"},
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def session(self, *arguments, status=0):
        return self.run("pytest_playtest.cli", "session", *arguments, status=status)

    def fails_with_a_fault_planted(self):
        script = self.path / "gallery.gd"
        script.write_text(script.read_text().replace("missed_by == 0", "missed_by == 1"))
        quickly = ("--playtest-display=headless", "--playtest-no-film")
        return "story blocked" in self.run("pytest", "playthroughs", *quickly, status=1)


@pytest.fixture
def gallery(tmp_path):
    yield (game := Gallery(tmp_path))
    if (game.state / OPTIONS_FILE).exists():
        game.session("close")
    shutil.rmtree(game.state, ignore_errors=True)
