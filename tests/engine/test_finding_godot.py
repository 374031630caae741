from types import SimpleNamespace

import pytest
from engine_kit import write

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.install import usual_locations
from pytest_playtest.engine.install.debian import choose_mirror
from pytest_playtest.engine.install.finder import find_engine


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYTEST_NO_INSTALL", "1")


def program(tmp_path, name, says):
    write(tmp_path / "bin", {name: f"#!/bin/sh\necho run >> \"$0.runs\"\necho '{says}'\n"})
    (tmp_path / "bin" / name).chmod(0o755)
    return tmp_path / "bin" / name


def find(explicit=None):
    return find_engine(explicit, install=True, say=print)


def test_the_real_engine_tells_its_version(godot):
    assert find(godot.path).series >= (4, 5)


def test_the_option_beats_the_variable_which_beats_the_path(tmp_path, monkeypatch):
    program(tmp_path, "godot", "3.5.2.stable.debian")
    program(tmp_path, "godot4", "4.5.stable.official.876b29033")
    assert find().version == "4.5"
    monkeypatch.setenv("GODOT", str(program(tmp_path, "é b", "4.6.1.rc2.mono.official")))
    assert (find().version, find().dotnet) == ("4.6.1", True)
    assert find(program(tmp_path, "c", "a warning\n4.10.dev3.custom_build")).series == (4, 10)


def test_the_version_is_asked_once_for_each_build(tmp_path):
    path = program(tmp_path, "godot", "4.5.stable")
    assert find() == find()
    assert path.with_suffix(".runs").read_text() == "run\n"
    program(tmp_path, "godot", "4.6.3.stable")
    assert find().version == "4.6.3"


@pytest.mark.parametrize(
    ("says", "message"),
    [
        ("3.5.2.stable", "3.5.2, which is too old.*4.5 or newer"),
        ("4.4.1.stable.official", "4.4.1, which is too old"),
        ("missing libfoo.so", "not a working Godot.*missing libfoo.so"),
    ],
)
def test_a_named_engine_that_cannot_play_is_never_swapped(tmp_path, says, message):
    program(tmp_path, "godot", "4.6.stable")
    with pytest.raises(SetupError, match=message):
        find(program(tmp_path, "chosen", says))


@pytest.mark.parametrize(
    ("name", "message"),
    [("gone", "does not exist"), ("bin", "is a folder"), ("bin/notes", "cannot be run")],
)
def test_a_wrong_path_is_explained(tmp_path, name, message):
    write(tmp_path, {"bin/notes": "text"})
    with pytest.raises(SetupError, match=f"{message}.*--playtest-godot"):
        find(tmp_path / name)


def test_no_engine_is_an_error_when_installing_is_off():
    with pytest.raises(SetupError, match=r"installing is turned off.*playtest install"):
        find()


def test_debians_mirror_is_told_from_other_vendors():
    def listed(*sources):
        return "".join(f"'{at}/dists/{suite}/InRelease' x 0\n" for at, suite in sources)

    vendor = ("https://vendor.example/linux/debian", "bookworm")
    own = [("http://mirror.example/deb", suite) for suite in ("bookworm", "bookworm-updates")]
    security = ("http://mirror.example/debian-security", "bookworm-security")
    assert choose_mirror(listed(vendor, security, *own), "bookworm") == own[0][0]
    with pytest.raises(SetupError, match="no Debian mirror"):
        choose_mirror(listed(security), "bookworm")


@pytest.mark.parametrize(
    ("system", "place"),
    [
        ("linux", "Applications/Godot_v4.7-stable_linux.x86_64"),
        ("linux", ".local/share/Steam/steamapps/common/Godot Engine/godot.x11.opt.tools.64"),
        ("darwin", "Applications/Godot_mono.app/Contents/MacOS/Godot"),
    ],
)
def test_the_usual_places_come_after_the_path(tmp_path, monkeypatch, system, place):
    program(tmp_path, "../home/Downloads/Godot_v4.9-stable_linux.x86_64", "4.9.stable")
    program(tmp_path, f"../home/{place}", "4.7.stable")
    monkeypatch.setattr(usual_locations, "sys", SimpleNamespace(platform=system))
    assert find().version == "4.7"
    program(tmp_path, "godot", "4.5.stable")
    assert find().version == "4.5"
