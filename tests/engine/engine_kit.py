"""Tiny projects, and ways to watch the processes that a test starts."""

import io
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.process import GameProcess
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project

SETTINGS = """config_version=5

[application]
config/name="Tiny"
run/main_scene="res://main.tscn"
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
"""


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def script(*lines):
    return "extends Node\nfunc _ready():\n" + "".join(f"\t{line}\n" for line in lines)


def answering(expression, *first):
    return script(*first, f'print("ANSWER ", JSON.stringify({expression}))', "get_tree().quit()")


def tiny_game(folder, main="extends Node\n", settings=SETTINGS):
    return write(folder, {"project.godot": settings, "main.tscn": SCENE, "main.gd": main})


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


def start(godot, folder, log, environment, arguments=("--headless",)):
    merged = without_secrets(os.environ) | environment
    command = [str(godot.path), "--path", str(folder), *arguments]
    return GameProcess(command, {k: v for k, v in merged.items() if v is not None}, log, folder)


def answer(process):
    try:
        assert process.wait(120) == 0, process.tail(20)
    finally:
        process.stop()
    output = process.tail(200)
    assert "ANSWER " in output, output
    return json.loads(output.split("ANSWER ")[1].splitlines()[0])


def png(width):
    picture = io.BytesIO()
    Image.new("RGB", (width, 2)).save(picture, "PNG")
    return picture.getvalue()


def played(godot, game, overrides=None):
    """The game's answer, and whether it had to be imported first."""
    said, before = [], contents(game)
    with playable_copy(Project.open(game), godot, overrides=overrides or {}, say=said.append) as c:
        environment = Profile(game.with_name("perfil")).environment()
        result = answer(start(godot, c.folder, game.with_name("log"), environment))
    assert contents(game) == before
    return result, any(line.startswith("Importing") for line in said)


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value


def _state_and_parent(pid):
    try:
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return "Z", 0
    return state, int(parent)


def alive(pid):
    return _state_and_parent(pid)[0] != "Z"


def children(parent):
    pids = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return [pid for pid in pids if _state_and_parent(pid)[1] == parent and alive(pid)]


@contextmanager
def python(code, *arguments):
    """Another Python, standing for a pytest that is about to be killed."""
    process = subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)])
    try:
        yield process
    finally:
        process.kill()
        process.wait()
