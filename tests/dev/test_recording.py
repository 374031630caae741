"""A person records with real keys and clicks, at an uneven pace and with wrong turns."""

import random
import subprocess
import sys
from contextlib import contextmanager

import pytest
from desk import CAMP, PLAYTEST, RED, eventually, keys, patch_of, running, window, xdotool

pytestmark = pytest.mark.usefixtures("desktop")

GAMES = CAMP.parent
TITLE = "Tiny games"
LANDED = (0xFF, 0x00, 0xFF)


class Person:
    def __init__(self):
        self._dice = random.Random(1)

    def do(self, *words):
        keys(*words, "sleep", round(self._dice.uniform(0.3, 0.8), 2), title=TITLE)

    def point(self, x, y, *then):
        self.do("mousemove", "--window", window(TITLE), x, y, "sleep", 0.2, *then)

    def mark(self, name):
        self.do("key", "F7", "sleep", 0.5)
        keys("type", name, title=TITLE)
        self.do("key", "Return")


@pytest.fixture
def recording(tmp_path, monkeypatch):
    """Gives the person. After the block, the test that was written must pass headless."""

    @contextmanager
    def sitting(scene):
        monkeypatch.setenv("PLAYTEST_SCENE", scene)
        with running([*PLAYTEST, "record", str(GAMES), "--adapter=none"], tmp_path) as process:
            eventually(lambda: patch_of(RED, title=TITLE), "the panel")
            yield Person()
            keys("key", "F8", title=TITLE)
            assert process.wait(120) == 0
        options = [f"--playtest-game={GAMES}", "--playtest-display=headless"]
        subprocess.run([sys.executable, "-m", "pytest", "-q", *options], cwd=tmp_path, check=True)

    return sitting


def written(folder):
    return (folder / "playthroughs" / "story.walkthrough").read_text(encoding="utf-8")


def test_clicks_and_a_drag_become_steps_and_fumbling_does_not(recording, tmp_path):
    with recording("recorded/study") as person:
        person.point(100, 100, "click", 1)
        person.point(320, 30, "click", 1)
        person.point(200, 160, "click", 1)
        person.mark("has the key")
        person.point(70, 290, "mousedown", 1)
        person.point(200, 200)
        person.point(430, 90, "mouseup", 1)
    steps = [line.partition(" =>")[0] for line in written(tmp_path).splitlines()[2:] if line]
    assert steps == [
        "wait",
        "click Drawer",
        'milestone "has the key"',
        "drag Screen/Key onto Screen/Door",
        "milestone door",
    ]
    assert "study.flags[door] = true" in written(tmp_path)


def test_a_click_counts_once_though_the_window_loses_the_focus_in_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTEST_SCENE", "recorded/doorbell")
    with running([*PLAYTEST, "record", str(GAMES), "--adapter=none"], tmp_path):
        eventually(lambda: patch_of(RED, title=TITLE), "the panel")
        Person().point(100, 280, "mousedown", 1)
        root = xdotool("search", "--maxdepth", 0, "--name", "").strip()
        xdotool("windowfocus", root, "sleep", 0.3, "mouseup", 1)
        eventually(lambda: patch_of(LANDED, title=TITLE), "the click's effect")


def test_a_minigame_is_one_line(recording, tmp_path):
    with recording("recorded/reel") as person:
        person.do("key", "x")
        while not patch_of(LANDED, title=TITLE):
            keys("keydown", "space", "sleep", 0.45, "keyup", "space", "sleep", 0.25, title=TITLE)
    assert "has_landed = true" in written(tmp_path)
    assert written(tmp_path).count("\npress ") == 1
