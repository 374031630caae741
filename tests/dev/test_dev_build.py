import json
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from desk import (
    AMBER,
    CAMP,
    GREEN,
    PLAYTEST,
    RED,
    click,
    click_test,
    events_in,
    eventually,
    keys,
    patch_of,
    running,
    window,
    xdotool,
)


@pytest.fixture
def unused_service():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"


def run_number(number, output):
    return eventually(lambda: sorted(output.glob("2*"))[number - 1 : number], "a run folder")[0]


def stages_of(run):
    return [event["stage"] for event in events_in(run, "stage")]


def summary_of(run):
    eventually((run / "progress.record").exists, "the end of the test")
    return json.loads((run / "resumo.json").read_text(encoding="utf-8"))


def test_a_person_starts_takes_over_ends_and_continues_a_test(desktop, tmp_path):
    desktop.mkdir(parents=True)
    own = {"diary.save": b"the player's save", "settings.cfg": b"volume=11"}
    for name, content in own.items():
        (desktop / name).write_bytes(content)
    output = tmp_path / "runs"
    with running([*PLAYTEST, "dev", CAMP, "--output", output], tmp_path):
        click(*click_test())
        first = run_number(1, output)
        eventually(lambda: "tent" in stages_of(first), "the first stage")
        keys("key", "F7")
        whole = eventually(lambda: patch_of(AMBER), "the panel's mark for a person")
        keys("key", "F6")
        eventually(lambda: (patch_of(AMBER) or whole)[1] > whole[1] + 50, "the minimised panel")
        keys("keydown", "d")
        eventually(lambda: "lake" in stages_of(first), "the walk by hand to the fire")
        keys("keyup", "d", "key", "F7")
        (span,) = eventually(lambda: events_in(first, "manual"), "the manual span")
        eventually(lambda: events_in(first, "decision")[-1]["elapsed"] >= span["elapsed"], "a plan")
        keys("key", "F8")
        summary = summary_of(first)
        assert (summary["stop"], summary["assisted"]) == ("user_stop", True)
        assert span["changes"]["stage"][1] == "lake"
        assert "Manual spans" in (first / "relatorio.md").read_text(encoding="utf-8")
        after = [e for e in events_in(first, "decision") if e["elapsed"] >= span["elapsed"]]
        assert after[0]["choice"] == "goto:lake"

        x, y = click_test()
        left, top, right, _ = patch_of(GREEN, above=y - 40)
        assert right - left > 200, "the last test's progress bar is three quarters full"
        click(x - 10, top + 2)
        second = run_number(2, output)
        summary = summary_of(second)
        assert summary["stages"] == ["title", "lake", "home"]
        assert summary["stop"] == "implemented_story_completed"
        assert events_in(second, "decision")[0]["choice"] == "choose:Continue"
        eventually(lambda: patch_of(GREEN), "the menu again")
        assert {file.name: file.read_bytes() for file in desktop.glob("*.*")} == own
    eventually(lambda: not window(), "the game close")
    replay = subprocess.run([*PLAYTEST, "replay", first], capture_output=True, check=False)
    assert replay.returncode == 0, replay.stdout


def test_the_window_checks_its_limits_and_no_key_reaches_the_game(
    desktop, unused_service, tmp_path, monkeypatch
):
    key = "sk-canary-Hd5nT1yGc6JuE3oA"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setenv("OPENAI_BASE_URL", unused_service)
    output = tmp_path / "runs"
    with running([*PLAYTEST, "dev", CAMP, "--output", output], tmp_path):
        x, y = click_test()
        game = Path("/proc", xdotool("getwindowpid", window()).strip())
        assert key.encode() not in (game / "environ").read_bytes() + (game / "cmdline").read_bytes()
        # From Start to Deterministic, past Jev, which has no key, to GPT and the budget.
        keys("key", "Tab", "Tab", "space", "Tab", "0", "period", "7")
        eventually(lambda: patch_of(GREEN)[2] < x - 100, "Start greyed out")
        keys("key", "BackSpace", "2", "Tab", "2")
        eventually(lambda: patch_of(GREEN)[2] > x, "Start enabled")
        click(x, y)
        run = run_number(1, output)
        summary = summary_of(run)
    assert (summary["stop"], summary["budget_usd"]) == ("duration", 0.2)
    assert events_in(run, "start")[0]["settings"]["assist"] == ["gpt"]
    assert (run / "save.record").exists()


def test_without_a_desktop_the_cure_is_named(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    command = [*PLAYTEST, "dev", CAMP]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "needs a desktop" in done.stderr


def test_record_in_the_window_makes_a_walkthrough(desktop, tmp_path):
    game = Path(shutil.copytree(CAMP, tmp_path / "camp"))
    with running([*PLAYTEST, "dev", game, "--output", tmp_path / "runs"], game):
        x, y = click_test()
        click(x - 90, y)
        eventually(lambda: patch_of(RED), "the recording panel")
        click(440, 140)
        eventually(lambda: "tent" in stages_of(run_number(1, tmp_path / "runs")), "the new game")
        keys("sleep", 0.5, "key", "F8")
        file = game / "playthroughs" / "story.walkthrough"
        eventually(file.exists, "the walkthrough")
        eventually(lambda: patch_of(GREEN), "the menu again")
    assert 'choose "New game"' in file.read_text(encoding="utf-8")
