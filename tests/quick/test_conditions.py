"""The line `looks like`, how pictures are compared, and what a failure says of its frame rate."""

from pathlib import Path

import pytest
from PIL import Image

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.engine.project.project import Project
from pytest_playtest.run.playback.pictures import differing_pixels
from pytest_playtest.run.setup_faults import add_frame_rate
from pytest_playtest.walkthroughs.files import read_script
from pytest_playtest.walkthroughs.formatter import line_of


def read(line):
    return read_script(line, Path("test.py"), 1).steps[0]


@pytest.mark.parametrize(
    "line",
    [
        "wait => looks like title",
        'use Map => looks like "old map" without Hud/Clock and "A b" tolerance 0.005%; scene map',
        "wait => looks like title tolerance 10%",
    ],
)
def test_the_line_is_written_as_it_was_read(line):
    assert line_of(read(line)) == line


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("wait => looks like ../title", "only letters"),
        ("wait => looks like title tolerance 100%", "below 100%"),
        ("wait => looks like title without", "a node to leave out"),
        ("repeat press jump until looks like title", "cannot be in a repeat"),
    ],
)
def test_a_wrong_line_is_explained(line, error):
    with pytest.raises(SetupError, match=error):
        read(line)


def test_rounding_and_transparent_parts_are_no_difference():
    kept, now = Image.new("RGBA", (4, 1)), Image.new("RGBA", (4, 1))
    kept.putdata([(9, 9, 9, 255), (9, 9, 9, 255), (9, 9, 9, 0), (9, 9, 9, 255)])
    now.putdata([(12, 5, 9, 255), (9, 9, 40, 255), (200, 9, 9, 255), (200, 9, 9, 0)])
    assert differing_pixels(kept, now).tobytes() == bytes([0, 255, 0, 0])
    assert differing_pixels(kept.resize((2, 1)), now).tobytes() == bytes([255] * 4)


@pytest.mark.parametrize(("limit", "category"), [(60, Category.STUCK), (144, Category.STORY)])
def test_a_game_is_not_blamed_for_a_rate_that_it_never_runs_at(tmp_path, limit, category):
    settings = f'[application]\nrun/main_scene="res://main.tscn"\nrun/max_fps={limit}\n'
    (tmp_path / "project.godot").write_text("config_version=5\n" + settings)
    (tmp_path / "main.tscn").touch()
    failure, project = Failure(Stop.BLOCKED, Category.STORY, "endless wait"), Project.open(tmp_path)
    assert add_frame_rate(failure, 144, project).category is category
    assert add_frame_rate(failure, 60, project) == failure
