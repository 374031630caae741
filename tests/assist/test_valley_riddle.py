"""The example's riddle: pytest, the real engine and the real clients, with loopback services."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from model_servers import KEYS, SAYS, Reply, leaks
from paper_riddle import foolish

from pytest_playtest.assist import learned

REPOSITORY = Path(__file__).parents[2]
ANSWERS = {"a mouth": "A river", "wax": "A candle", "I tick": "A clock"}
RIDDLE = "def test_riddle(bot):\n    bot.reach('riddle_solved')\n"
TINY_RIDDLE = "def test_riddle(bot):\n    bot.reach('end')\n"
TINY_GAME = (
    f"--playtest-game={REPOSITORY / 'tests/games'}",
    f"--playtest-adapter={REPOSITORY / 'tests/games/kit/adapter.gd'}",
    "--playtest-env=PLAYTEST_SCENE=learning/riddle",
)


def wise(level):
    def answer(request):
        shown = request.state.get("on_screen", "")
        right = next((reply for clue, reply in ANSWERS.items() if clue in shown), "stone")
        choice = next(name for name in request.offered if right.lower() in name.lower())
        echo = {"reason": f"As {request.authorization} asks"} if level == "gpt" else {}
        return SAYS[level](choice, **echo)

    return answer


@pytest.fixture
def run_pytest(servers, tmp_path):
    """Runs tests on the example, checks that no file or output has a key, and gives the runs."""

    def running(*options, tests=RIDDLE):
        (tmp_path / "test_it.py").write_text(tests)
        (tmp_path / "pytest.ini").write_text("[pytest]")
        before = set(tmp_path.glob("playtest-runs/*/resumo.json"))
        command = [sys.executable, "-m", "pytest", "--showlocals", "--log-level=DEBUG", "-rA"]
        command += ["--junitxml=junit.xml", "--alluredir=allure", "--playtest-display=headless"]
        # The ladder is for what no search finds, and this riddle is small enough for one.
        command += ["--playtest-search=0", "--playtest-no-film"]
        command += [f"--playtest-game={REPOSITORY / 'examples' / 'valley'}"]
        command += [f"--playtest-adapter={REPOSITORY / 'playthroughs' / 'riddle_adapter.gd'}"]
        done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, check=False)
        output = (done.stdout + done.stderr).decode(errors="replace")
        sys.stdout.write(output)
        assert not leaks(output)
        for path in tmp_path.rglob("*"):
            if path.is_file() and path.name != ".env":
                assert not leaks(path.read_bytes().decode("latin-1")), path
        paths = sorted(set(tmp_path.glob("playtest-runs/*/resumo.json")) - before)
        runs = [json.loads(path.read_bytes()) | {"folder": path.parent} for path in paths]
        assert done.returncode == (0 if all(run["passed"] for run in runs) else 1)
        return output, runs

    return running


def logged(run, kind):
    lines = (run["folder"] / "eventos.jsonl").read_bytes().splitlines()
    return [event for event in map(json.loads, lines) if event["kind"] == kind]


@pytest.mark.parametrize(
    ("game", "tests"),
    [
        pytest.param(TINY_GAME, TINY_RIDDLE, id="tiny"),
        pytest.param((), RIDDLE, id="example", marks=pytest.mark.long),
    ],
)
def test_fails_with_assistance_off(run_pytest, servers, game, tests):
    _, [run] = run_pytest("--playtest-fail-fast", *game, tests=tests)
    assert (run["stop"], run["api_calls"]) == ("blocked_step", 0)
    assert "Jev and GPT are off" in run["diagnosis"]
    assert servers["jev"].requests == servers["gpt"].requests == []
    assert [request.body["stop"] for request in servers["dashboard"].requests] == ["blocked_step"]


@pytest.mark.long
def test_passes_when_jev_solves_it(run_pytest, servers, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("".join(f"{name}={key}\n" for name, key in KEYS.items()))
    for name in KEYS:
        monkeypatch.delenv(name)
    servers["jev"].answer = wise("jev")
    output, [run] = run_pytest("--playtest-assist=jev,gpt", "--playtest-fail-fast")
    assert run["passed"]
    assert run["assisted"]
    assert run["api_calls"] == len(servers["jev"].requests)
    assert not servers["gpt"].requests
    assert "assisted" in output


def test_passes_when_gpt_solves_it_and_then_for_nothing(run_pytest, servers, tmp_path):
    servers["jev"].answer, servers["gpt"].answer = foolish("jev"), wise("gpt")
    tests = RIDDLE + "    bot.until(lambda seen: seen.mode == 'world')\n"
    _, [paid] = run_pytest(
        "--playtest-assist=jev,gpt", "--playtest-promote", "--playtest-fail-fast", tests=tests
    )
    assert paid["passed"]
    turns = [(event["level"], event["helped"]) for event in logged(paid, "escalation")]
    assert turns[-2:] == [("jev", False), ("gpt", True)]
    assert logged(paid, "decision")[-1]["level"] == "deterministic"
    [plan] = learned.load(tmp_path / "playthroughs" / "learned.json")
    assert [step.do for step in plan.steps[1:]] == [f"choose:{a}" for a in ANSWERS.values()]

    _, [free] = run_pytest("--playtest-assist=jev,gpt", "--playtest-seed=2")
    assert (free["passed"], free["api_calls"], free["assisted"]) == (True, 0, False)


def test_four_workers_keep_to_the_total_and_the_rules_carry_on(run_pytest, servers):
    servers["jev"].answer = lambda request: Reply({"detail": request.authorization}, 400)
    servers["gpt"].answer = lambda request: Reply(f"<html>{request.authorization}")
    tests = (
        "import pytest\n@pytest.mark.parametrize('number', range(4))\n"
        "def test_title(bot, number):\n    bot.reach('title')\n"
    )
    options = ("--playtest-mode=jev", "--playtest-assist=gpt", "--playtest-total-budget=0.015")
    _, runs = run_pytest("-n4", *options, tests=tests)
    assert [run["passed"] for run in runs] == [True] * 4
    assert 0.008 < sum(run["estimated_usd"] for run in runs) <= 0.015
    sent = len(servers["jev"].requests) + len(servers["gpt"].requests)
    assert sum(run["api_calls"] for run in runs) == sent
