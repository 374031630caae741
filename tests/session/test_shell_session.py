"""`playtest session`, as a person or a coding agent uses it from a shell."""

import json
import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest
from click.testing import CliRunner

from pytest_playtest.cli import main
from pytest_playtest.cli.session_client import ADDRESS_FILE

SHOOT = "hold ui_up for 1 frame"
WON = 'wait => the screen says "The duck is yours"'


def test_a_game_is_played_to_its_ending_and_saved_frame_for_frame(gallery):
    session, saved = gallery.session, gallery.path / "playthroughs/story.walkthrough"
    assert "No session is open" in session("look", status=2)
    assert 'choose    "Start"; "Ring"' in session("open", "--display", "headless")
    assert "Did you mean" in session("do", 'choose "Start"', "chose Ring", status=2)
    assert "gallery.gd:" in session("do", "wait 1 frame", 'choose "Ring"', status=1)

    # The process is ended without warning, as in a crash.
    os.kill(int((gallery.state / "pid").read_text()), getattr(signal, "SIGKILL", signal.SIGTERM))
    wait_until(lambda: not is_served(gallery))
    assert 'the screen says "Missed"' in session("do", "choose 'Start'", "milestone begun", SHOOT)
    early = int(re.search(r"missed_by = (\d+)", session("look", "--find", "missed"))[1])
    assert f"undone    {SHOOT}" in session("undo")

    # The duck would be gone if a miss or a look had left one frame behind.
    said = session("do", f"wait {early} frames", "press ui_upp", SHOOT, status=1)
    assert ('nearest   "ui_up"' in said, "4 lines kept" in said) == (True, True), said
    assert json.loads(session("look", "--json"))["words"] == ['"Take aim"']
    assert WON.removeprefix("wait => ") in session("do", SHOOT, "wait => scene gallery")
    assert WON in session("save", "story", status=2)
    session("do", WON)
    assert session("save", "story").endswith("The test passes.\n")
    assert saved.read_text().split("\n")[2:] == [
        "wait 1 frame",
        *('choose "Start" (start, 1 of 2)', "milestone begun", "", f"wait {early} frames", SHOOT),
        *("wait => scene gallery", WON, "milestone end", ""),
    ]
    assert "--force" in session("save", "story", status=2)
    assert session("close") == "Closed.\n"
    assert gallery.fails_with_a_fault_planted()


@pytest.mark.smoke
def test_a_walkthrough_is_taken_up_as_far_as_it_passes(gallery):
    folder = gallery.path / "playthroughs"
    folder.mkdir()
    (folder / "opening.walkthrough").write_text('playtest walkthrough 2\nchoose "Start"')
    old = "playtest walkthrough 2\ninclude opening\nmilestone in\npress fire\nmilestone out\n"
    old += "# The end is still to be written.\n"
    (folder / "old.walkthrough").write_text(old)
    (folder / "test_old.py").write_text('pytest.mark.playtest(walkthrough="old", seed=3, env={})')
    gallery.env |= {"PLAYTEST_SESSION_IDLE": "2"}
    secret = ("--env", "SHOP_TOKEN=open-sesame-now")
    said = gallery.session("open", "--from", "old", "--display", "headless", *secret, status=1)
    assert ("missed    press fire" in said, "2 lines kept" in said) == (True, True), said
    assert "dropped   the comments in old.walkthrough" in said
    assert "the marker of test_old.py (seed)" in said
    assert not any(b"sesame" in it.read_bytes() for it in gallery.state.glob("*.*"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: gallery.session("do", f"wait {n} frames"), (2, 3, 4)))
    wait_until(lambda: not (gallery.state / ADDRESS_FILE).exists())

    del gallery.env["PLAYTEST_SESSION_IDLE"]
    assert "6 lines kept" in gallery.session("do", f"{SHOOT} => Gallery.shots = 1")
    address, _ = json.loads((gallery.state / ADDRESS_FILE).read_text())
    with pytest.raises(AuthenticationError):
        Client(address, authkey=b"not the key")
    assert os.name == "nt" or gallery.state.stat().st_mode & 0o77 == 0
    assert "not saved" in gallery.session("open", "--from", "old", status=2)
    assert "another name" in gallery.session("save", "opening", "--force", status=2)
    assert gallery.session("save", "new", "--into", "more").endswith("The test passes.\n")
    assert "\ninclude ../playthroughs/opening\n" in unquoted(gallery.path / "more/new.walkthrough")
    assert (folder / "old.walkthrough").read_text() == old


def test_init_writes_instructions_for_an_agent_only_if_asked(gallery):
    def init(*options):
        return CliRunner().invoke(main, ["init", str(gallery.path), *options]).output

    file = gallery.path / "playthroughs/AGENTS.md"
    (gallery.path / ".git").mkdir()
    assert ("--agents" in init(), file.exists()) == (True, False)
    init("--agents")
    assert "Never weaken a check" in file.read_text("utf-8")
    file.write_text("mine")
    assert "kept" in init("--agents")
    assert file.read_text() == "mine"


def unquoted(file):
    return file.read_text().replace('"', "")


def is_served(gallery):
    address, key = json.loads((gallery.state / ADDRESS_FILE).read_text())
    try:
        Client(address, authkey=bytes.fromhex(key)).close()
    except (OSError, EOFError):
        return False
    return True


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)
