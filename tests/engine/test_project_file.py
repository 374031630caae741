from pathlib import Path

import pytest
from engine_kit import SETTINGS, answer, answering, start, tiny_game, write

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.install.finder import Engine
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.project import Project, find_project

FULL = r"""; A comment with a "quote and a [bracket
config_version=5

[application]

config/name="Ação; \"2\" [é]"
config/description="Two lines
[input]
fake=1"
run/main_scene="res://main.tscn"
config/features=PackedStringArray("4.5", "Forward Plus")

[autoload]

State="*res://my state.gd"

[input]

jump={
"deadzone": 0.5,
"events": [Object(InputEventKey,"keycode":32,"script":null)
]
}
"open map"={
"events": []
}
"""


def engine(version="4.6.3", dotnet=False):
    return Engine(Path("godot"), version, dotnet)


@pytest.mark.parametrize(
    "text", [FULL, "\ufeff" + FULL, FULL.replace("\n", "\r\n"), FULL.rstrip().replace("=P", " = P")]
)
def test_settings_read_alike_however_they_were_saved(tmp_path, text):
    project = Project.open(tiny_game(tmp_path / "my jogo é", settings=text) / "project.godot")
    assert project.name == 'Ação; "2" [é]'
    assert project.main_scene == "res://main.tscn"
    assert project.autoloads == {"State": "res://my state.gd"}
    assert project.actions == ("jump", "open map")


def test_the_games_own_override_file_wins(tmp_path):
    write(tiny_game(tmp_path), {"override.cfg": '[application]\nconfig/name="Other"'})
    assert Project.open(tmp_path).name == "Other"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "There is no folder"),
        ({"inner/project.godot": SETTINGS}, "not a Godot project.*There is one in .*inner"),
        ({"project.godot": SETTINGS.replace("=5", "=4")}, "Godot 3 project"),
        ({"project.godot": "config_version=5\n"}, "no main scene"),
        ({"project.godot": SETTINGS.encode("utf-16")}, "not UTF-8"),
        ({"project.godot": f"{SETTINGS}<<<<<<< HEAD\na=1\n=======\n"}, "merge conflict"),
        ({"project.godot": SETTINGS, "a.csproj": "", "A.cs": ""}, r"uses C#.*\.NET build"),
        ({"project.godot": SETTINGS + 'config/features=PackedStringArray("5.0")'}, "too old"),
    ],
)
def test_what_cannot_be_played_is_refused(tmp_path, files, message):
    with pytest.raises(SetupError, match=message):
        Project.open(write(tmp_path / "game", files)).check_runs_on(engine())


def test_marks_of_the_dotnet_editor_do_not_make_a_csharp_game(tmp_path):
    write(tiny_game(tmp_path), {"a.csproj": "", "addons/talk/Talk.cs": ""})
    assert not Project.open(tmp_path).uses_csharp


def test_the_project_is_found_above_or_below(tmp_path):
    with pytest.raises(SetupError, match=r"no project\.godot"):
        find_project(tmp_path)
    write(tmp_path, {"env/pyvenv.cfg": "", "env/lib/project.godot": ""})
    game = tiny_game(tmp_path / "src" / "game")
    assert find_project(tmp_path) == find_project(game / "playthroughs") == game
    tiny_game(tmp_path / "other")
    with pytest.raises(SetupError, match=r"2 Godot projects.*other, src/game"):
        find_project(tmp_path)


CUSTOM = "config/use_custom_user_dir=true\nconfig/custom_user_dir_name="


@pytest.mark.parametrize(
    "setting",
    [
        "",
        'config/name=""',
        'config/name="Ação: a/b? 你好..."',
        "config/use_custom_user_dir=true",
        CUSTOM + '"Studio Name/Jogo é"',
        CUSTOM + '"../../outside"',
        CUSTOM + '"/absolute"',
        'config/name.linux="On Linux"\nconfig/name.windows="On Windows"',
        'config/name.editor="In the editor"',
    ],
)
def test_the_engine_saves_where_the_profile_says(godot, tmp_path, monkeypatch, setting):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "player"))
    saving = 'FileAccess.open("user://slot", FileAccess.WRITE).store_string("saved")'
    game = tiny_game(
        tmp_path / "game", answering("OS.get_user_data_dir()", saving), SETTINGS + setting
    )
    project, profile = Project.open(game), Profile(tmp_path / "perfil é")
    with profile.shared_caches(project) as environment:
        used = Path(answer(start(godot, game, tmp_path / "log", environment)))
    assert used == profile.user_dir(project)
    assert used.resolve().is_relative_to(profile.path)
    assert (used / "slot").read_text() == "saved"
    assert not (tmp_path / "player").exists()
    assert not any(path.is_symlink() for path in profile.path.rglob("*"))
