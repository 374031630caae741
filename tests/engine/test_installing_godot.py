"""The official release, served from loopback. Its program hands over to the real engine."""

import hashlib
import io
import os
import platform
import re
import shlex
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from engine_kit import SETTINGS, eventually, python, tiny_game, write

from pytest_playtest.cli import main
from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.cache import game_cache
from pytest_playtest.engine.install import debian, installer, official
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.install.installer import installed_engines
from pytest_playtest.engine.install.official import release_files
from pytest_playtest.engine.install.releases import Release
from pytest_playtest.engine.project.project import Project

VERSION = Release().version
ARCHIVE, PROGRAM = release_files(Release(), sys.platform, platform.machine())
SUMS = "SHA512-SUMS.txt"


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        name = self.path.removeprefix(f"/{VERSION}-stable/")
        server.asked.append(name)
        if name not in server.files:
            self.send_error(404)
            return
        body, fault = server.files[name], server.fault if name == ARCHIVE else None
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:40] if fault else body)
        if fault == "stall":
            self.rfile.read()

    def log_message(self, *_):
        pass


def release(archive, name=ARCHIVE):
    sums = f"{'0' * 128}  other.zip\r\n{hashlib.sha512(archive).hexdigest()}  {name}\r\n"
    return {name: archive, SUMS: sums.encode()}


def zipped(name, text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as contents:
        contents.writestr(name, text)
    return archive.getvalue()


@pytest.fixture
def server(godot, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Releases) as server:
        server.asked, server.fault = [], None
        server.files = release(
            zipped(PROGRAM, f'#!/bin/sh\nexec {shlex.quote(str(godot.path))} "$@"\n')
        )
        for name in ("GODOT", "PLAYTEST_NO_INSTALL"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PLAYTEST_GODOT_RELEASES", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def find(say=print):
    return find_engine(None, install=True, say=say)


def test_runs_at_once_download_once(server, godot, own_cache):
    said = []
    with ThreadPoolExecutor() as pool:
        (engine,) = set(pool.map(find, [said.append] * 3))
    assert engine.version == godot.version
    assert engine.path.is_relative_to(own_cache)
    assert server.asked == [SUMS, ARCHIVE]
    assert any(line.startswith("Downloading Godot") for line in said)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({ARCHIVE: zipped(PROGRAM, "other")}, "does not match its published checksum"),
        ({SUMS: b"<html>"}, "has no checksum"),
        (release(b"no zip"), "does not contain"),
        (release(zipped("README", "")), "does not contain"),
    ],
)
def test_a_bad_release_is_not_installed(server, own_cache, files, message):
    server.files |= files
    with pytest.raises(SetupError, match=message):
        find()
    assert not (own_cache / "engine").exists()


def test_a_missing_release_names_the_answer(server):
    server.files.clear()
    with pytest.raises(SetupError, match=r"answered 404.*point GODOT at it"):
        find()


def test_a_download_that_broke_off_is_done_again(server, godot):
    server.fault = "cut"
    with pytest.raises(SetupError, match="Could not download"):
        find()
    server.fault = None
    assert find().version == godot.version


def test_an_install_that_was_killed_is_done_again(server, godot):
    server.fault = "stall"
    code = "from pytest_playtest.engine.install.finder import *\n"
    code += "find_engine(None, install=True, say=print)"
    with python(code):
        eventually(lambda: ARCHIVE in server.asked)
    assert list(installed_engines()) == []
    server.fault = None
    assert find().version == godot.version


@pytest.mark.parametrize("damage", ["program cut", "program overwritten", "receipt"])
def test_a_damaged_install_is_replaced(server, godot, own_cache, damage):
    program = find().path
    if damage == "receipt":
        (own_cache / "engine" / "receipt").write_bytes(b"\xff{")
    else:
        program.write_bytes(b"\0" * (program.stat().st_size if "over" in damage else 3))
    assert find().version == godot.version
    assert server.asked.count(ARCHIVE) == 2


def test_a_cache_that_cannot_be_written_names_the_cure(server, own_cache):
    own_cache.write_text("a file in the way")
    with pytest.raises(SetupError, match="set PLAYTEST_CACHE"):
        find()


def project(folder, *features):
    listed = ", ".join(f'"{feature}"' for feature in features)
    tiny_game(folder, settings=f"{SETTINGS}config/features=PackedStringArray({listed})\n")
    return Project.open(write(folder, {"Hero.cs": ""}))


def publish(server, wanted):
    """A release whose program only tells its version."""
    name, program = release_files(wanted, sys.platform, platform.machine())
    says = f"{wanted.version}.stable{'.mono' * wanted.dotnet}"
    files = release(zipped(program, f"#!/bin/sh\necho {says}\n"), name)
    server.files |= {f"/{wanted.version}-stable/{name}": body for name, body in files.items()}


def find_for(game, say=print):
    return find_engine(None, install=True, say=say, project=game)


@pytest.mark.parametrize(
    ("features", "wanted"),
    [
        (["4.2", "Mobile"], Release("4.5.2")),
        (["4.7"], Release("4.7.2")),
        (["4.7", "C#"], Release("4.7.2", dotnet=True)),
        (["4.10"], Release("4.10")),
    ],
)
def test_the_engine_that_the_project_declares_is_installed(server, tmp_path, features, wanted):
    publish(server, wanted)
    engine = find_for(project(tmp_path / "game", *features))
    assert (engine.version, engine.dotnet) == (wanted.version, wanted.dotnet)


def test_each_game_gets_its_own_version_though_another_is_at_hand(server, tmp_path):
    for wanted in (Release("4.5.2"), Release("4.7.2")):
        publish(server, wanted)
    write(tmp_path, {"godot": "#!/bin/sh\necho 4.6.3.stable\n"}).joinpath("godot").chmod(0o755)
    said = []
    old, new = project(tmp_path / "old", "4.5"), project(tmp_path / "new", "4.7")
    versions = [find_for(game, said.append).version for game in (old, new, old)]
    assert versions == ["4.5.2", "4.7.2", "4.5.2"]
    assert not any("made with" in line for line in said)
    publish(server, Release("4.7.2", dotnet=True))
    assert find_for(project(tmp_path / "sharp", "4.7", "C#")).dotnet
    assert find_for(project(tmp_path / "middle", "4.6")).path == tmp_path / "godot"
    assert find_engine(tmp_path / "godot", install=True, say=print, project=new).version == "4.6.3"


def test_a_failed_download_is_said_and_not_repeated_until_asked_for(server, godot, tmp_path):
    find()
    server.asked.clear()
    game, said = project(tmp_path / "game", "4.7"), []
    with ThreadPoolExecutor() as pool:
        (engine,) = set(pool.map(find_for, [game] * 3, [said.append] * 3))
    assert (engine.version, len(server.asked)) == (godot.version, 1)
    told = (
        f"made with Godot 4.7, and is played with {godot.version}.*playtest install.*answered 404"
    )
    assert len([line for line in said if re.search(told, line)]) == 3
    publish(server, Release("4.7.2"))
    assert find_for(game) == engine
    assert "Godot 4.7.2 is ready" in CliRunner().invoke(main, ["install", str(game.folder)]).output
    assert find_for(game).version == "4.7.2"


def test_a_failed_download_is_tried_again_the_next_day(server, tmp_path, monkeypatch):
    at_hand, game = find(), project(tmp_path / "game", "4.7")
    assert find_for(game) == at_hand
    publish(server, Release("4.7.2"))
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(installer, "time", SimpleNamespace(time=lambda: tomorrow))
    assert find_for(game).version == "4.7.2"


@pytest.mark.parametrize(
    ("declared", "install", "why"),
    [("4.7", False, "Installing is turned off"), ("4.2", True, "4.5 or any later")],
)
def test_a_version_that_cannot_be_had_is_not_asked_for(server, tmp_path, declared, install, why):
    at_hand, game, said = find(), project(tmp_path / "game", declared), []
    server.asked.clear()
    assert find_engine(None, install=install, say=said.append, project=game) == at_hand
    assert why in said[0]
    assert not server.asked


def test_a_newer_engine_is_mentioned_only_until_the_game_has_been_played_on_it(godot, tmp_path):
    game, said = project(tmp_path / "game", "4.2"), []
    for _ in range(2):
        find_engine(godot.path, install=False, say=said.append, project=game)
        (game_cache(game.folder) / godot.folder_name).mkdir(parents=True, exist_ok=True)
    assert len(said) == 1


def test_a_users_folder_in_the_engines_place_is_not_deleted(server, own_cache):
    write(own_cache, {"engine/notes.txt": "mine"})
    with pytest.raises(SetupError, match=r"did not put there.*PLAYTEST_CACHE"):
        find()
    assert (own_cache / "engine/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("declared", "published", "version"),
    [("4.6", None, "4.6.1"), ("4.7", "4.7.2", "4.7.2"), ("4.7", None, "4.6.1")],
)
def test_debians_build_serves_if_it_fits_or_no_other_can_be_had(
    server, tmp_path, monkeypatch, declared, published, version
):
    def unpack(folder, _say):
        program = write(folder, {"godot": "#!/bin/sh\necho 4.6.1.stable\n"}) / "godot"
        program.chmod(0o755)
        return program

    monkeypatch.setattr(official, "RELEASES", os.environ["PLAYTEST_GODOT_RELEASES"])
    monkeypatch.delenv("PLAYTEST_GODOT_RELEASES")
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: {"ID": "debian"})
    monkeypatch.setattr(debian, "offered_series", lambda: (4, 6))
    monkeypatch.setattr(debian, "unpack", unpack)
    if published:
        publish(server, Release(published))
    game = project(tmp_path / "game", declared)
    assert find_for(game).version == version
    server.asked.clear()
    assert (find_for(game).version, server.asked) == (version, [])


@pytest.mark.parametrize(
    ("system", "machine", "archive", "program"),
    [
        ("linux", "x86_64", "linux_x86_64", "{0}linux_x86_64/{0}linux.x86_64"),
        ("win32", "AMD64", "win64", "{0}win64/{0}win64.exe"),
        ("darwin", "arm64", "macos.universal", "Godot_mono.app/Contents/MacOS/Godot"),
    ],
)
def test_the_names_of_the_dotnet_builds(system, machine, archive, program):
    stem = "Godot_v4.7.2-stable_mono_"
    names = release_files(Release("4.7.2", dotnet=True), system, machine)
    assert names == (f"{stem}{archive}.zip", program.format(stem))
