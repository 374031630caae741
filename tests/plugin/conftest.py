"""A user's folder of playthroughs, in which a real pytest or `playtest` is run."""

import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

GAMES = Path(__file__).parents[1] / "games"
REPORTS = ("--junitxml=junit.xml", "--alluredir=allure")
PATIENCE_SECONDS = 240
PROJECT = """
    config_version=5
    [application]
    config/name="Um conto"
    run/main_scene="res://tale.tscn"
    [autoload]
    Quests="*res://quests.gd"
"""
SCENE = """\
    [gd_scene format=3]
    [ext_resource type="Script" path="res://tale.gd" id="1"]
    [node name="Tale" type="Control"]
    script = ExtResource("1")
"""


class Folder:
    def __init__(self, path):
        self.path = path
        ours = ("PYTEST_", "OPENAI_", "TYPESAFE_", "PLAYTEST_DASHBOARD")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.env = inherited | {"PLAYTEST_SCENE": "plugin/tale", "COLUMNS": "200"}
        self.started = []

    def for_the_tale(self):
        unseen = "playtest_display = headless\nplaytest_film = false"
        self.write("pytest.ini", f"[pytest]\nplaytest_game = {GAMES}\n{unseen}")
        (self.path / "playthroughs").mkdir()
        shutil.copy(GAMES / "plugin" / "adapter.gd", self.path / "playthroughs")
        return self

    def add_game(self):
        """The tale as a project of its own, for tests that import it afresh or write into it."""
        self.write("game/project.godot", PROJECT)
        self.write("game/tale.tscn", SCENE)
        self.write("game/quests.gd", "extends Node\n\nvar current_quest := 'none'\n")
        shutil.copy(GAMES / "plugin" / "tale.gd", self.path / "game")
        return self.path / "game"

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        return file

    def start(self, *arguments, **how):
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"} | how
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=self.path, env=self.env, process_group=0, **how)
        self.started.append(process)
        return process

    def start_pytest(self, *arguments, **how):
        return self.start("-m", "pytest", "-p", "no:hypothesispytest", *REPORTS, *arguments, **how)

    def finish(self, process):
        output, _ = process.communicate(timeout=PATIENCE_SECONDS)
        return subprocess.CompletedProcess(process.args, process.returncode, output)

    def pytest(self, *arguments):
        return self.finish(self.start_pytest(*arguments))

    def playtest(self, *arguments):
        return self.finish(self.start("-m", "pytest_playtest.cli", *arguments))

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not any(self.path.glob(pattern)):
            assert all(process.poll() is None for process in self.started)
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def runs(self):
        """Each run folder by its test's name."""
        found = {}
        for log in sorted(self.path.glob("playtest-runs/*/eventos.jsonl")):
            opening = json.loads(log.read_bytes().partition(b"\n")[0])
            found[opening["name"].rpartition("::")[2]] = log.parent
        return found

    def summary(self, name):
        return json.loads((self.runs()[name] / "resumo.json").read_bytes())

    def junit(self, name):
        cases = ElementTree.parse(self.path / "junit.xml").iter("testcase")
        (case,) = (case for case in cases if case.get("name") == name)
        return case

    def allure(self, name):
        results = (json.loads(f.read_bytes()) for f in self.path.glob("allure/*-result.json"))
        (result,) = (result for result in results if result["name"] == name)
        return result

    def close(self):
        for process in self.started:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.communicate()


@pytest.fixture(scope="module")
def new_folder(tmp_path_factory):
    made = []

    def new():
        made.append(Folder(tmp_path_factory.mktemp("histórias de teste ")))
        return made[-1]

    yield new
    for folder in made:
        folder.close()


@pytest.fixture
def folder(new_folder):
    return new_folder()


@pytest.fixture
def tale(new_folder):
    return new_folder().for_the_tale()
