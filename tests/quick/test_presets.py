"""Which export presets can be played, and what is said of the others."""

import shlex

import pytest
import yaml
from click.testing import CliRunner

from pytest_playtest.cli import main
from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.project.pack_file import is_whole
from pytest_playtest.engine.project.presets import find_preset
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.project.sources import read_sources

WEB = 'name="Web"\nplatform="Web"'
WINDOWS = 'name="Ana\'s PC"\nplatform="Windows Desktop"'
LINUX = 'name="Deck"\nplatform="Linux"'
SERVER = 'name="Server"\nplatform="Linux"\ndedicated_server=true'
ENCRYPTED = 'name="Shop"\nplatform="Linux"\nencrypt_pck=true'


def project_with(folder, *presets):
    (folder / "project.godot").write_text('[application]\nrun/main_scene="a.tscn"\n')
    if presets:
        text = "".join(f"[preset.{number}]\n{it}\n" for number, it in enumerate(presets))
        (folder / "export_presets.cfg").write_text(text)
    return Project.open(folder)


@pytest.mark.parametrize(
    ("presets", "cure"),
    [
        ((), "Project > Export, and commit export_presets.cfg"),
        ((WEB, LINUX), 'no export preset "Shop". Name one of these: "Web", "Deck"'),
        ((WEB, ENCRYPTED), "is encrypted.* Duplicate the preset"),
    ],
)
def test_a_preset_that_cannot_be_played_is_refused_with_its_cure(tmp_path, presets, cure):
    with pytest.raises(SetupError, match=cure):
        find_preset(project_with(tmp_path, *presets), "Shop")


@pytest.mark.parametrize(
    ("presets", "options"),
    [
        ((WEB, SERVER, ENCRYPTED), []),
        ((WEB, WINDOWS), ["--playtest-export=Ana's PC"]),
        ((WINDOWS, LINUX), ["--playtest-export=Deck"]),
    ],
)
def test_the_job_plays_a_desktop_preset(tmp_path, presets, options):
    project_with(tmp_path, *presets)
    (tmp_path / ".git").mkdir()
    assert CliRunner().invoke(main, ["init", str(tmp_path)]).exit_code == 0
    job = yaml.safe_load((tmp_path / ".github/workflows/playtest.yml").read_text())["jobs"]["play"]
    (command,) = (step["run"] for step in job["steps"] if step.get("name") == "Play")
    assert [word for word in shlex.split(command) if "export" in word] == options


@pytest.mark.parametrize("content", [b"", b"GDPC\3" + bytes(200)])
def test_a_pack_that_was_cut_off_is_not_taken(tmp_path, content):
    (tmp_path / "game.pck").write_bytes(content)
    assert not is_whole(tmp_path / "game.pck")


def test_export_credentials_are_never_copied(tmp_path):
    project_with(tmp_path, LINUX)
    (tmp_path / ".godot").mkdir()
    for folder in (tmp_path, tmp_path / ".godot"):
        (folder / "export_credentials.cfg").write_text('keystore/release_password="made-up"')
    assert sorted(read_sources(tmp_path, {})) == ["export_presets.cfg", "project.godot"]
