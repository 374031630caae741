"""Makes the input of a person who plays at an uneven pace, for `playtest record --from`."""

import json
import random

from click.testing import CliRunner

from pytest_playtest.cli import main

KEYS = {"Enter": 4194309, "Right": 4194321}


class Person:
    def __init__(self):
        self.lines, self.frame = [], 0
        self._dice, self._at, self._buttons = random.Random(1), [0, 0], 0

    def pause(self, least=40):
        self.frame += least + self._dice.randrange(30)

    def give(self, kind, frames=1, **fields):
        self.lines.append({"frame": self.frame, "input": {"kind": f"InputEvent{kind}", **fields}})
        self.frame += frames

    def move(self, x, y):
        (left, top), steps = self._at, 10
        for step in range(1, steps + 1):
            place = [left + (x - left) * step / steps, top + (y - top) * step / steps]
            relative = [place[0] - self._at[0], place[1] - self._at[1]]
            self._at = place
            self.give("MouseMotion", 2, relative=relative, **self._mouse)
        self.pause(20)

    def button(self, pressed, index=1):
        self._buttons = int(pressed and index == 1)
        self.give("MouseButton", 5, button_index=index, pressed=pressed, **self._mouse)

    def click(self, x, y, index=1):
        self.move(x, y)
        self.button(True, index)
        self.button(False, index)
        self.pause()

    def drag(self, start, end):
        self.move(*start)
        self.button(True)
        self.move(*end)
        self.button(False)
        self.pause()

    def key(self, name, frames=6, echoes=0):
        code = KEYS.get(name) or ord(name)
        key = {"keycode": code, "physical_keycode": code}
        self.give("Key", frames, pressed=True, **key)
        for _ in range(echoes):
            self.give("Key", 2, pressed=True, echo=True, **key)
        self.give("Key", **key)
        self.pause()

    def mark(self, name):
        self.lines.append({"frame": self.frame, "mark": name})
        self.pause()

    def record(self, folder, game, *options, **env):
        """Returns what `playtest record` did with this input, which it wrote into `folder`."""
        (run := folder / "played").mkdir()
        settings = {"env": env, "old_dice": False, "real_clock": False}
        start = {"kind": "start", "format": 1, "run_id": "played", "name": "played", "seed": 1}
        start |= {"started": "2030-01-01T00:00:00+00:00", "version": "0", "mode": "robot"}
        start |= {"budget_usd": 0, "settings": settings}
        (run / "eventos.jsonl").write_text(json.dumps(start) + "\n")
        lines = [{"frame": 0, "format": 3}, *self.lines, {"frame": self.frame + 60, "end": ""}]
        (run / "replay.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        arguments = ["record", game, "--from", run, "--into", folder, "--adapter=none", *options]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    @property
    def _mouse(self):
        return {"position": self._at, "global_position": self._at, "button_mask": self._buttons}
