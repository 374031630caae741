from pathlib import Path

import pytest
from engine_kit import SETTINGS, answer, answering, start, tiny_game, write

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.private_copy import PlayableCopy
from pytest_playtest.engine.project.project import Project, find_project, nested_project_note
from pytest_playtest.engine.project.sources import read_sources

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
def test_what_cannot_be_played_is_refused(godot, tmp_path, files, message):
    game = write(tmp_path / "game", files)
    with pytest.raises(SetupError, match=message):
        find_engine(godot.path, install=False, say=print, project=Project.open(game))


def test_marks_of_the_dotnet_editor_do_not_make_a_csharp_game(tmp_path):
    write(tiny_game(tmp_path), {"a.csproj": "", "addons/talk/Talk.cs": ""})
    assert not Project.open(tmp_path).uses_csharp


@pytest.mark.parametrize(
    "use",
    [
        {"project.godot": SETTINGS + '[autoload]\nTalk="*uid://btalk"'},
        {"main.tscn": '[ext_resource path="res://addons/talk/Talk.cs"]'},
        {"main.gd": 'preload("res://addons/talk/box.tscn")'},
    ],
)
def test_an_addons_csharp_counts_once_the_game_uses_it(tmp_path, use):
    addon = {"Talk.cs": "", "Talk.cs.uid": "uid://btalk", "box.tscn": '"res://addons/talk/Talk.cs"'}
    write(write(tiny_game(tmp_path), {"a.csproj": ""}) / "addons" / "talk", addon)
    assert not Project.open(tmp_path).uses_csharp
    assert Project.open(write(tmp_path, use)).uses_csharp


CUSTOM_FILE = 'config/project_settings_override="res://my/own.cfg"\n'
NO_FILES = "config/disable_project_settings_override=true\n"


@pytest.mark.parametrize(
    ("settings", "name"), [(CUSTOM_FILE, "Own"), (CUSTOM_FILE + NO_FILES, "Tiny")]
)
def test_the_engine_reads_the_same_files_and_our_values_last(godot, tmp_path, settings, name):
    asked = '["application/config/name", "a/b"].map(ProjectSettings.get_setting_with_override)'
    game = tiny_game(tmp_path / "game", answering(asked), SETTINGS + settings + "[a]\nb.pc=1\n")
    named = '[application]\nconfig/name="{}"\n[a]\nb.pc=2'
    write(game, {"override.cfg": named.format("Other"), "my/own.cfg": named.format("Own")})
    project = Project.open(game)
    PlayableCopy(game, "", (), tmp_path, project).override({"a/b": "3"})
    environment = Profile(tmp_path / "perfil").environment()
    assert answer(start(godot, game, tmp_path / "log", environment)) == [name, 3]
    assert project.name == name


def test_a_visible_data_folder_is_not_part_of_the_game(tmp_path):
    tiny_game(tmp_path, settings=SETTINGS + "config/use_hidden_project_data_directory=false")
    write(tmp_path, {"godot/imported/old.ctex": "", "art/godot/logo.txt": ""})
    names = read_sources(tmp_path, {}, Project.open(tmp_path).data_folder)
    assert [name for name in names if "/" in name] == ["art/godot/logo.txt"]


def test_a_nested_project_is_pointed_out(tmp_path):
    inner = tiny_game(tiny_game(tmp_path) / "tools" / "inner")
    for place in (inner / "playthroughs", inner.parent):
        assert f"not the project in {inner}" in nested_project_note(tmp_path, place)
    assert nested_project_note(tmp_path, tmp_path / "playthroughs") is None
    assert nested_project_note(inner, inner / "playthroughs") is None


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
        'config/name.web.ios="Elsewhere"\nconfig/name.pc.web="Either tag"',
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
