"""The hooks' files depend only downward, as import-linter holds for Python."""

import re
from graphlib import TopologicalSorter

from pytest_playtest.core.assets import hooks_folder

LAYERS = (
    *("core", "containment", "input", "observe", "stand_ins", "probes", "movement"),
    *("playback", "recording", "skills", "runtime", "ui", "addon"),
)
HOOKS = hooks_folder().resolve()


def uses():
    named = re.compile(r'(?:preload\(|^extends )\s*"(.+?)"', re.MULTILINE)
    return {
        file: {(file.parent / name).resolve() for name in named.findall(file.read_text("utf-8"))}
        for file in HOOKS.glob("*/**/*.gd")
    }


def layer(file):
    return LAYERS.index(file.relative_to(HOOKS).parts[0])


def test_no_file_uses_one_of_a_higher_layer():
    pairs = [(file, used) for file, all_used in uses().items() for used in all_used]
    assert len(pairs) > 100
    assert [(file.name, used.name) for file, used in pairs if layer(used) > layer(file)] == []


def test_no_entry_point_compiles_the_bot_before_it_is_needed():
    used_by = uses()
    first = ("runtime/driver.gd", "runtime/replay_driver.gd", "skills/recorded.gd")
    due = [HOOKS / name for name in first]
    for file in due:
        due += used_by[file].difference(due)
    assert HOOKS / "observe/world.gd" in due
    assert [it.name for it in due if it.name == "senses.gd" or it.parent.name == "movement"] == []


def test_there_is_no_ring():
    assert set(TopologicalSorter(uses()).static_order()) == set(uses())
