"""A game's saves stay in its profile, and its requests on this machine."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from score_server import ELSEWHERE

from pytest_playtest.core.decisions import Action

ADAPTER = "stand_ins/adapter.gd"
POSTS = ["/node?key=k3y 9001", "/client 9001"]


@pytest.mark.parametrize("stand_ins", [True, False])
@pytest.mark.smoke
def test_saves_in_other_folders_stay_in_the_profile(play, tmp_path, monkeypatch, stand_ins):
    own = tmp_path / "Documents"
    own.mkdir()
    # Godot asks this program, which a desktop points at the player's folder.
    asked = tmp_path / "xdg-user-dir"
    asked.write_text(f'#!/bin/sh\n[ "$1" = PICTURES ] && echo {own} || echo "$XDG_DOCUMENTS_DIR"\n')
    asked.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("XDG_DOCUMENTS_DIR", str(own))
    with play("calls/saves", ADAPTER, stand_ins=stand_ins) as run:
        run.bot.reach("done")
        engine = run.playthrough.session.launched.engine.path
    saved = {file.name for file in (run.folder / "perfil").rglob("*.sav")}
    assert saved == {"slot0.sav", "slot1.sav", "slot2.sav"}
    assert not [*own.iterdir(), *engine.resolve().parent.glob("*.sav")]


def test_requests_leave_the_machine_only_if_the_network_is_on(play, tmp_path):
    # The import may have to install the engine, which the namespace could not.
    with play("calls/saves", ADAPTER):
        pass
    brief = {"duration": 2, "film": False}
    plays = [(ELSEWHERE, brief), (ELSEWHERE, brief | {"stand_ins": False})]
    plays += [(ELSEWHERE, {"network": True}), ("127.0.0.1", {}), ("localhost", {})]
    script = Path(__file__).with_name("score_server.py")
    command = ["unshare", "--map-root-user", "--net", sys.executable, script, tmp_path]
    command.append(json.dumps(plays))
    done = subprocess.run(command, capture_output=True, timeout=200, check=False)
    assert done.returncode == 0, done.stderr.decode()
    results = json.loads(done.stdout)
    for refused in results[:2]:
        assert refused["posts"] == []
        assert f"network A request to {ELSEWHERE}:8080 was refused" in refused["diagnosis"]
        assert "--playtest-network" in refused["diagnosis"]
        assert "Refused requests" in refused["report"]
        assert "k3y" not in refused["report"]
    for allowed in results[2:]:
        assert (allowed["posts"], allowed["diagnosis"]) == (POSTS, None)


def test_what_cannot_be_contained_is_said_before_the_start(play, tmp_path, capsys):
    game = tmp_path / "game"
    (game / "addons").mkdir(parents=True)
    (game / "project.godot").write_text('config_version=5\n[application]\nrun/main_scene="a.tscn"')
    scene = '[ext_resource type="Script" path="a.gd" id="1"]\n[node name="A" type="Node"]\n'
    (game / "a.tscn").write_text(f'[gd_scene format=3]\n{scene}script = ExtResource("1")\n')
    lines = [
        "extends Node # OS.execute is never called.",
        "var socket := WebSocketPeer.new()",
        'var pads := OS.get_environment("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT")',
        "func start(steam): steam.steamInitEx()",
    ]
    (game / "a.gd").write_text("\n".join(lines))
    (game / "addons/editor.gd").write_text('@tool\nfunc open(): OS.create_process("vi", [])')
    with play("a", game=game) as run:
        said = capsys.readouterr().out
        run.game.do(Action(skill="wait", options={"seconds": 0.1}))
        assert run.playthrough.session.variables()["A.pads"] == "0x0001/0x0001"
    assert "uses Steam, so it can change your achievements and cloud saves (res://a.gd:4)" in said
    assert "opens sockets of its own (res://a.gd:2)" in said
    assert "starts other programs" not in said
