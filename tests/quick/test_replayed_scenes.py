"""`record` refuses a replay that is in another scene than the person was."""

import json

import pytest

from pytest_playtest import PlaythroughFailed
from pytest_playtest.engine.recording import Recording
from pytest_playtest.recording.notes import Note
from pytest_playtest.workflows.recording.play_watcher import check_its_scenes

LAST = 600


def compare(folder, played, replayed, delay=0):
    """`played` and `replayed` give the frame on which each scene began."""
    samples = {f: {} for f in range(0, LAST + 1, 30)} | {f: {"scene": s} for f, s in played}
    lines = [{"format": 3}, *({"frame": f, "state": samples[f]} for f in sorted(samples))]
    (folder / "replay.jsonl").write_text("".join(json.dumps(it) + "\n" for it in lines))
    notes = [Note(kind="look", frame=f, scenes=(s and f"res://{s}.tscn",)) for f, s in replayed]
    return check_its_scenes(Recording(folder=folder), notes, LAST + delay, delay)


@pytest.mark.parametrize(
    ("played", "replayed", "message"),
    [
        ([], [(125, "level")], 'at 00:03 the scene was "menu", and now it is "level"'),
        ([(300, "level")], [(125, "level")], 'at 00:03 the scene was "menu"'),
        ([(125, "level")], [], 'at 00:02 the scene was "level", and now it is "menu"'),
    ],
)
def test_a_scene_too_many_too_early_or_missing_is_refused(tmp_path, played, replayed, message):
    with pytest.raises(PlaythroughFailed, match=message):
        compare(tmp_path, [(0, "menu"), *played], [(0, "menu"), *replayed])


@pytest.mark.parametrize(
    ("played", "replayed", "delay"),
    [
        ([(0, "menu"), (125, "level")], [(0, "menu"), (140, "level")], 0),
        ([(0, "menu"), (LAST - 2, "level")], [(0, "menu")], 0),
        ([(0, "MadeInCode")], [(0, "")], 0),
        # A game that adds its levels to the root has no current scene.
        ([(0, "menu"), (125, "level")], [(0, "menu"), (125, "")], 0),
        ([(0, "menu"), (90, "level"), (300, "cave")], [(320, "level"), (500, "cave")], 200),
    ],
)
def test_a_replay_that_differs_only_harmlessly_is_accepted(tmp_path, played, replayed, delay):
    assert compare(tmp_path, played, replayed, delay) is None
