"""What is typed into a secret field, and the token that comes back, reach no file."""

import hashlib
import subprocess
import sys

import pytest
from click.testing import CliRunner
from desk import CAMP, PLAYTEST, RED, eventually, keys, patch_of, running

from pytest_playtest.cli import main
from pytest_playtest.core.decisions import Action
from pytest_playtest.core.failure import Category

ADAPTER = "kit/adapter.gd"
VARIABLE = "PLAYTEST_SECRET_PASSWORD"
PASSWORD = "hunter2"
TOKEN = hashlib.sha1(PASSWORD.encode()).hexdigest()
TITLE = "Tiny games"


def assert_no_secret_in(folder):
    files = [it for it in folder.rglob("*") if it.is_file() and it.name != ".env"]
    assert {"replay.jsonl", "godot.log", "relatorio.md"} <= {it.name for it in files}
    for file in files:
        content = file.read_bytes()
        assert not [it for it in (PASSWORD[:4], TOKEN) if it.encode() in content], file
        if file.suffix in (".jsonl", ".clips"):
            assert not [it for it in "untr" if f'"unicode":{ord(it)}'.encode() in content], file


def replay(folder):
    result = CliRunner().invoke(main, ["replay", str(folder), "--display=headless"])
    return result.exit_code, result.output


@pytest.mark.smoke
def test_a_test_that_types_one_leaves_the_name_of_a_variable(play, tmp_path, monkeypatch):
    with play("calls/login", ADAPTER, blind_replay=True) as run:
        run.game.do(Action(skill="wait", options={"seconds": 0.2}))
        (field,) = run.game.observation.options
        run.game.do(
            Action(skill="type", target=field.id, options={"text": PASSWORD, "submit": True})
        )
        run.bot.reach("end")
    assert run.summary.passed
    assert_no_secret_in(tmp_path)
    assert VARIABLE in (run.folder / "relatorio.md").read_text("utf-8")
    status, output = replay(run.folder)
    assert (status, f"{VARIABLE}, which is not set" in output) == (2, True), output
    monkeypatch.setenv(VARIABLE, PASSWORD)
    assert replay(run.folder)[0] == 0


@pytest.mark.parametrize("env", [{}, {"ASKS_FOR": f"${VARIABLE}"}])
def test_the_bot_takes_it_from_the_variable(play, tmp_path, env):
    (tmp_path / ".env").write_text(f"{VARIABLE}={PASSWORD}\n")
    with play("calls/login", ADAPTER, env=env) as run:
        run.bot.reach("end")
    assert run.summary.passed
    assert_no_secret_in(tmp_path)


def test_a_variable_that_is_not_set_is_a_set_up_error(diagnose):
    summary = diagnose("calls/login", ADAPTER, env={"ASKS_FOR": f"${VARIABLE}"})
    assert summary.category == Category.SETUP
    assert f"cure    set {VARIABLE}" in summary.diagnosis


def test_no_other_variable_can_be_typed(play, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-for-the-game")
    inputs = [{"frame": 1, "input": {"kind": "Secret", "name": "OPENAI_API_KEY"}}]
    with play("calls/login", ADAPTER) as run:
        run.game.do(Action(skill="clip", options={"inputs": inputs, "seconds": 0.2}))
    assert "OPENAI_API_KEY, which is not set" in run.summary.diagnosis


@pytest.mark.usefixtures("desktop")
def test_a_person_types_one_while_recording(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("PLAYTEST_SCENE", "calls/login")
    with running([*PLAYTEST, "record", str(CAMP.parent), "--adapter=none"], tmp_path) as process:
        eventually(lambda: patch_of(RED, title=TITLE), "the panel")
        keys("sleep", 0.5, "type", "--delay", 120, "huntx\ber2\n", title=TITLE)
        keys("sleep", 1, "key", "F8", title=TITLE)
        assert process.wait(120) == 0
    said = "".join(capfd.readouterr())
    assert f"The test takes it from {VARIABLE}" in said
    assert "may not repeat, and a recording may go astray: it uses a thread" in said
    assert PASSWORD not in said
    (tmp_path / ".env").write_text(f"{VARIABLE}={PASSWORD}\n")
    options = [f"--playtest-game={CAMP.parent}", "--playtest-display=headless"]
    subprocess.run([sys.executable, "-m", "pytest", "-q", *options], cwd=tmp_path, check=True)
    assert_no_secret_in(tmp_path)
