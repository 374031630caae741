"""A person records on from a milestone, with real keys and clicks."""

import subprocess

import pytest
from desk import CAMP, PLAYTEST, RED, eventually, keys, patch_of, window

pytestmark = pytest.mark.usefixtures("desktop")

TITLE = "Tiny games"
PROMPT = (0x74, 0xB4, 0xFF)
OPENING = (
    b"playtest walkthrough 2\r\n\r\n# Mine.\r\n"
    b'choose  "Dust"  => lockbox.answered = 1\r\nmilestone dusted'
)
TEST = """import pytest


@pytest.mark.playtest(walkthrough="box", adapter="none", env={"PLAYTEST_SCENE": "recorded/lockbox"})
def test_box(bot):
    bot.reach("dusted")
"""


def sees(colour):
    return patch_of(colour, title=TITLE)


def click(x, y):
    keys("mousemove", "--window", window(TITLE), x, y, "click", 1, title=TITLE)


def press_button(x, y, answered, spoilt=0):
    click(x, y)
    eventually(lambda: sees((20 * answered, 60 * spoilt, 80)), f"{answered} answers")


def answer(hotkey, *inputs):
    """Opens a prompt, and waits until the inputs have closed it."""
    if hotkey:
        keys("key", hotkey, title=TITLE)
    eventually(lambda: sees(PROMPT), f"the prompt of {hotkey or 'the handover'}")
    for it in inputs:
        click(*it) if isinstance(it, tuple) else keys(*it.split(" ", 1), title=TITLE)
    eventually(lambda: not sees(PROMPT), "the prompt close")


@pytest.fixture
def resume(tmp_path):
    """Gives what `record` printed, once `play` has played and the recording has ended."""

    def resuming(milestone, play):
        command = [*PLAYTEST, "record", str(CAMP.parent), "--name=box", f"--resume={milestone}"]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
            try:
                answer("", "key Return")
                play()
                keys("key", "F8", title=TITLE)
                said = process.communicate(timeout=300)[0]
            finally:
                process.terminate()
        assert (process.returncode, said.splitlines()[-1]) == (0, "The test passes."), said
        return said

    return resuming


def add_a_chapter():
    press_button(60, 140, answered=2)
    answer("F7", "type lifted", "key Return")
    answer("F3", (60, 35))
    press_button(60, 140, answered=3)
    press_button(60, 240, answered=3, spoilt=1)
    answer("F2", "key Return")
    answer("", "key Return")
    eventually(lambda: sees(RED) and sees((60, 0, 80)), "the box as it was")
    answer("F4", "type spoilt", "key Return")
    press_button(60, 140, answered=4)
    press_button(60, 140, answered=5)
    answer("F7", "type emptied", "key Return")


def slide_in_place_of_opening():
    press_button(60, 140, answered=3)
    press_button(240, 140, answered=4)


def actions_in(file):
    lines = file.read_text(encoding="utf-8").splitlines()[3:]
    return [it.partition(" =>")[0].strip() for it in lines if it and not it.startswith("wait")]


def test_a_chapter_is_added_and_then_a_stretch_of_it_is_replaced(resume, tmp_path, monkeypatch):
    (folder := tmp_path / "playthroughs").mkdir()
    (file := folder / "box.walkthrough").write_bytes(OPENING)
    (test := folder / "test_box.py").write_text(TEST)

    resume("end", add_a_chapter)
    first, actions = file.read_bytes(), actions_in(file)
    assert first.startswith(OPENING + b"\r\n")
    assert actions[2:] == [
        *('choose "Lift"', "milestone lifted"),
        *('choose "Turn"', 'choose "Open"', 'choose "Read"', "milestone emptied"),
    ]
    lift, turn = (
        next(it for it in first.split(b"\n") if word in it) for word in (b'"Lift"', b'"Turn"')
    )
    assert b'the screen says "Will you turn it?"' in lift
    assert b"lockbox.is_spoilt = false" in turn
    assert test.read_text() == TEST + '    bot.reach("lifted")\n    bot.reach("emptied")\n'

    monkeypatch.setenv("EDIT", "relocked")
    test.write_text(edited := f"# Mine too.\n{test.read_text()}")
    said = resume("lifted", slide_in_place_of_opening)
    assert actions_in(file) == [it.replace("Open", "Slide") for it in actions]
    assert file.read_bytes().startswith(first.partition(b"milestone lifted")[0])
    assert file.read_bytes().endswith(first[first.index(b'choose "Read"') :])
    assert test.read_text() == edited
    assert '\n  choose "Turn" => lockbox.is_spoilt = false\n  choose "Open"\n' in said
    (backup,) = tmp_path.rglob("before_1/box.walkthrough")
    assert backup.read_bytes() == first
    assert str(backup.parent) in said
