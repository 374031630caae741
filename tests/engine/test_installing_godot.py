"""The official release, served from loopback. Its program hands over to the real engine."""

import hashlib
import io
import platform
import shlex
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from engine_kit import eventually, python

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.install.installer import installed_engine
from pytest_playtest.engine.install.official import VERSION, release_files

ARCHIVE, PROGRAM = release_files(sys.platform, platform.machine())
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


def release(archive):
    sums = f"{'0' * 128}  other.zip\r\n{hashlib.sha512(archive).hexdigest()}  {ARCHIVE}\r\n"
    return {ARCHIVE: archive, SUMS: sums.encode()}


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
        (release(b"no zip"), "does not hold"),
        (release(zipped("README", "")), "does not hold"),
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
    with python("from pytest_playtest.engine.install.installer import *; install_engine(print)"):
        eventually(lambda: ARCHIVE in server.asked)
    assert installed_engine() is None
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
