"""What a checkpoint depends on. tests/dev/test_checkpoints.py has those that are played for."""

import pytest
from engine_kit import tiny_game, write

from pytest_playtest.core.settings import Settings
from pytest_playtest.run.checkpoints.cache import fetch_checkpoint
from pytest_playtest.run.checkpoints.store import Checkpoint, State

FILES = {
    "game/raw/.gdignore": "",
    "adapter/adapter.gd": 'preload("parts/help.gd")',
    "adapter/parts/help.gd": "",
    "rules.py": "def rule(): ...",
}


@pytest.mark.parametrize(
    ("files", "options", "origin"),
    [
        ({"game/test_more.py": ""}, {"display": "window", "budget": 0}, "taken from the cache"),
        ({"game/intro.md": ""}, {}, "stale"),
        ({"game/raw/level.txt": ""}, {}, "stale"),
        ({"game/puzzle.py": ""}, {}, "stale"),
        ({"adapter/parts/help.gd": "# New"}, {}, "stale"),
        ({"rules.py": "def rule(): return []"}, {}, "stale"),
        ({"learned.json": "{}"}, {}, "stale"),
        ({}, {"allow_errors": ("a",)}, "missing"),
        ({}, {"duration": 5}, "missing"),
    ],
)
def test_a_checkpoint_outlives_only_what_has_no_bearing(godot, tmp_path, files, options, origin):
    settings = Settings(
        root=write(tmp_path, FILES),
        game=tiny_game(tmp_path / "game"),
        output=tmp_path,
        godot=godot.path,
        adapter=tmp_path / "adapter" / "adapter.gd",
        learned=tmp_path / "learned.json",
        start_at="farm",
    )
    module, made = {}, (Checkpoint(saved=State()), tmp_path / "saved")
    exec(compile(FILES["rules.py"], tmp_path / "rules.py", "exec"), module)

    def fetch(settings):
        return fetch_checkpoint(settings, [module["rule"]], tmp_path / "new", lambda: made, print)

    fetch(settings)
    write(tmp_path, files)
    assert f"was {origin}" in fetch(settings.model_copy(update=options))[1]
