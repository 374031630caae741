import os
import signal

import pytest
from engine_kit import (
    alive,
    answer,
    answering,
    children,
    eventually,
    python,
    script,
    start,
    tiny_game,
    write,
)

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.display import open_display
from pytest_playtest.engine.process import LOG_LIMIT, GameProcess
from pytest_playtest.engine.profile import Profile

# On one line, since the word can be read before the engine has returned from printing it.
HANG = script("pass", 'print("hanging"); while true: OS.delay_msec(5)')
PARENT = """
import os, pathlib, sys
from pytest_playtest.engine import display, process, profile
godot, game = sys.argv[1], pathlib.Path(sys.argv[2])
with display.open_display("virtual") as screen:
    added = profile.Profile(game / "perfil").environment() | screen.environment
    environment = {name: value for name, value in added.items() if value}
    process.GameProcess([godot, *screen.arguments], environment, game / "log", game).wait(600)
"""


@pytest.fixture
def launch(godot, tmp_path):
    started = []

    def launch(main, display=None):
        environment = Profile(tmp_path / "perfil").environment()
        environment |= display.environment if display else {"DISPLAY": None}
        arguments = display.arguments if display else ["--headless"]
        game = tiny_game(tmp_path / "game", main)
        started.append(start(godot, game, tmp_path / "log", environment, arguments))
        return started[-1]

    yield launch
    for process in started:
        process.stop()


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGTERM])
def test_neither_a_hung_game_nor_its_screen_outlives_a_killed_parent(godot, tmp_path, death):
    game = write(tiny_game(tmp_path / "game", HANG), {"log": ""})
    with python(PARENT, godot.path, game) as parent:
        eventually(lambda: "hanging" in (game / "log").read_text())
        started = children(parent.pid)
        parent.send_signal(death)
        assert len(started) == 4  # Godot, Xvfb, and the shell that watches over each.
        eventually(lambda: not any(map(alive, started)))


def test_a_hang_tells_its_line(launch):
    process = launch(HANG)
    eventually(lambda: "hanging" in process.tail(1))
    assert process.stuck_stack() == [("res://main.gd", 4, "_ready")]
    assert not alive(process.pid)


def test_a_crash_tells_its_line(launch):
    process = launch(script("pass", 'OS.crash("on purpose")'))
    assert process.wait(120) not in (0, None)
    assert process.crash_stack() == [("res://main.gd", 4, "_ready")]


def test_a_flood_of_output_keeps_its_start_and_end(launch, tmp_path):
    flood = 'for n in 20000: print("x".repeat(1000))'
    assert answer(launch(answering('"last"', 'print("first")', flood))) == "last"
    log = (tmp_path / "log").read_bytes()
    assert len(log) <= LOG_LIMIT
    assert b"first" in log


def test_stopping_ends_descendants_that_ignore_being_asked(tmp_path):
    command = ["/bin/sh", "-c", "(trap '' TERM; echo ready; exec sleep 600) & echo $!; wait"]
    process = GameProcess(command, {"PATH": os.defpath}, tmp_path / "log", tmp_path)
    eventually(lambda: len(process.tail(2).split()) == 2)
    descendant = int(min(process.tail(2).split()))
    process.stop()
    eventually(lambda: not alive(descendant))
    assert process.status() == -signal.SIGTERM


@pytest.mark.parametrize(("needs_pointer", "driver"), [(True, "x11"), (False, "wayland")])
def test_a_virtual_screen_gives_pictures_and_is_closed(launch, needs_pointer, driver):
    drawing = answering(
        "get_viewport().get_texture().get_image().get_pixel(5, 5).to_html(false)",
        "RenderingServer.set_default_clear_color(Color.RED)",
        "await get_tree().process_frame",
        "RenderingServer.force_draw(false)",
    )
    before = children(os.getpid())
    with open_display("virtual", needs_pointer=needs_pointer) as display:
        assert driver in display.arguments
        assert answer(launch(drawing, display)) == "ff0000"
    assert children(os.getpid()) == before


def test_a_weston_that_does_not_start_gives_way_to_xvfb(tmp_path, monkeypatch):
    (write(tmp_path, {"weston": "#!/bin/sh\nexit 1\n"}) / "weston").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with open_display("auto", needs_pointer=False) as display:
        assert (display.draws, "x11" in display.arguments) == (True, True)


@pytest.mark.parametrize("xvfb", [None, "#!/bin/sh\necho no screens found\n"])
def test_without_a_screen_auto_is_headless_and_says_why(tmp_path, monkeypatch, xvfb):
    if xvfb:
        (write(tmp_path, {"Xvfb": xvfb}) / "Xvfb").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    why = "no screens found" if xvfb else "playtest install --with-deps"
    with open_display("auto") as display:
        assert (display.kind, why in display.why_no_pictures) == ("headless", True)
    with pytest.raises(SetupError, match=why), open_display("virtual"):
        pass
    with pytest.raises(SetupError, match="needs a desktop"), open_display("window"):
        pass


def test_keys_and_tokens_are_dropped_from_the_environment():
    secret = "made-up-for-this-test"
    names = "TYPESAFE_API_KEY OPENAI_API_KEY PLAYTEST_DASHBOARD_TOKEN PGPASSWORD npm_authToken"
    dropped = dict.fromkeys(names.split(), secret) | {
        "HEADER": f"Bearer {secret}",
        "DATABASE_URL": "postgres://user:word@db.example/x",
        "OTHER_KEY": "1",
    }
    kept = {"PATH": "/bin", "KEYBOARD": "us", "MONKEY": "1", "XAUTHORITY": "/x", "GAME_FAULT": "a"}
    assert without_secrets(dropped | kept) == kept


def test_a_program_that_is_stopped_only_as_python_exits_does_not_hold_it_up():
    code = (
        "import subprocess\n"
        "from pytest_playtest.engine.child_process import ChildProcess\n"
        "def playing():\n"
        "    child = ChildProcess(['/bin/sleep', '600'], {}, output=subprocess.DEVNULL)\n"
        "    try: yield\n"
        "    finally: child.stop()\n"
        "import sys; sys.forgotten = playing(); next(sys.forgotten)\n"
    )
    with python(code) as process:
        assert process.wait(120) == 0
