"""A private screen with a person at it: real keys, real clicks and a look at the pixels."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageChops, ImageGrab

CAMP = Path(__file__).parents[1] / "games" / "dev"
GREEN = (0x5F, 0xD6, 0xA4)
AMBER = (0xFF, 0xC1, 0x5E)
RED = (0xFF, 0x6B, 0x6B)
PATIENCE_SECONDS = 60
PLAYTEST = [sys.executable, "-m", "pytest_playtest.cli"]


@contextmanager
def running(command, folder):
    with subprocess.Popen(command, cwd=folder) as process:
        try:
            yield process
        finally:
            process.terminate()


def eventually(look, what):
    """The first true answer of `look`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (answer := look()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.1)
    return answer


def events_in(folder, kind):
    file = folder / "eventos.jsonl"
    lines = file.read_text(encoding="utf-8").split("\n")[:-1] if file.exists() else []
    return [event for event in map(json.loads, lines) if event["kind"] == kind]


def xdotool(*words):
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def window(title="Camp"):
    """The id of the newest window with this title, if there is one."""
    return (xdotool("search", "--onlyvisible", "--name", title).split() or [None])[-1]


def keys(*words, title="Camp"):
    """Such as keys("key", "F8"). There is no window manager to give a window the focus."""
    xdotool("windowfocus", eventually(lambda: window(title), title), *words)


def click(x, y):
    xdotool("mousemove", "--window", window(), x, y, "sleep", 0.2, "click", 1)


def picture(title="Camp"):
    """What the game's window shows. It is black while there is none."""
    lines = xdotool("getwindowgeometry", "--shell", window(title) or 0).split()
    if not lines:
        return Image.new("RGB", (1, 1))
    place = {name: int(value) for name, value in (line.split("=") for line in lines)}
    box = (place["X"], place["Y"], place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])
    return ImageGrab.grab(box, xdisplay=os.environ["DISPLAY"]).convert("RGB")


def patch_of(colour, above=None, title="Camp"):
    """The box round all pixels of this colour, or of those above a height."""
    seen = picture(title)
    seen = seen.crop((0, 0, seen.width, above or seen.height))
    red, green, blue = ImageChops.difference(seen, Image.new("RGB", seen.size, colour)).split()
    distance = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return distance.point(lambda value: value < 3).getbbox()


def click_test():
    """Opens the TEST window. Gives the point of its Start button."""

    def resting_patch():
        # The last test's panel is green too, and takes no click while its window closes.
        before = window(), patch_of(GREEN)
        time.sleep(1)
        return before == (window(), patch_of(GREEN)) and before[1]

    left, top, right, bottom = button = eventually(resting_patch, "the TEST button")
    assert right > picture().width * 0.95
    click((left + right) // 2, (top + bottom) // 2)
    eventually(lambda: (patch_of(GREEN) or button)[2] < right - 20, "the TEST window")
    xdotool("mousemove", 0, 0)
    _, _, right, bottom = patch_of(GREEN)
    return right - 30, bottom - 10
