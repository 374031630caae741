"""Workers near and far, signals, and runs side by side."""

import json
import os
import pty
import re
import signal
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.plugin.runner import longest_first
from pytest_playtest.report import read_run

ENDLESS = """
    import pathlib, pytest

    @pytest.mark.playtest(pace="real")
    def test_endless(bot, _playthrough):
        bot.reach("end")
        pathlib.Path("engine").write_text(str(_playthrough.session.launched.process.pid))
        pathlib.Path("under way").touch()
        bot.explore(game_seconds=3000)
"""
NOTES_ITS_BUDGET = """
    import pytest

    @pytest.mark.playtest(seed=[1, 2])
    def test_end(bot, _playthrough, record_property):
        record_property("total", _playthrough.settings.total_budget)
        record_property("ledger", str(_playthrough.settings.ledger))
        bot.reach("end")
"""
SERVER = """
import execnet.gateway_base, execnet.script.socketserver as server
server.execmodel = execnet.gateway_base.get_execmodel("thread")
listener = server.bind_and_listen(("127.0.0.1", 0), server.execmodel)
print(listener.getsockname()[1], flush=True)
server.startserver(listener, loop=False)
"""
BOTH = ("test_end[seed1]", "test_end[seed2]")


def engine_runs(folder):
    """A process that has ended has no command line, even before its parent collects it."""
    with suppress(OSError):
        return bool(Path("/proc", (folder.path / "engine").read_text(), "cmdline").read_bytes())
    return False


def noted(folder, name):
    found = (folder.junit(test).find(f".//property[@name='{name}']") for test in BOTH)
    return [note.get("value") for note in found]


@pytest.mark.parametrize(
    ("number", "send", "workers"),
    [
        (signal.SIGINT, os.killpg, "0"),
        (signal.SIGTERM, os.killpg, "0"),
        (signal.SIGINT, os.killpg, "1"),
        (signal.SIGTERM, os.kill, "1"),
    ],
    ids=["ctrl-c", "sigterm", "ctrl-c with a worker", "sigterm to the controller alone"],
)
def test_an_interrupted_run_leaves_its_folder_and_is_no_pass(tale, number, send, workers):
    tale.write("test_endless.py", ENDLESS)
    # A shell's background job ignores SIGINT, and would pass that on.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = tale.start_pytest("-n", workers)
    signal.signal(signal.SIGINT, inherited)
    tale.wait_for("under way")
    send(process.pid, number)
    result = tale.finish(process)
    assert result.returncode == pytest.ExitCode.INTERRUPTED, result.stdout
    assert tale.summary("test_endless")["stop"] == "user_stop"
    assert tale.summary("test_endless")["category"] == "interrupted"
    assert (tale.runs()["test_endless"] / "relatorio.md").exists()
    assert tale.allure("test_endless")["status"] == "broken"
    assert re.search(r"::test_endless +interrupted +end", result.stdout)
    assert not engine_runs(tale)


def test_a_dead_workers_test_is_broken_and_its_replacement_deletes_no_results(tale):
    tale.write(
        "test_dying.py",
        """
        import os, pathlib, signal

        def test_before(bot): bot.reach("end")

        def test_dies(bot, _playthrough):
            pathlib.Path("engine").write_text(str(_playthrough.session.launched.process.pid))
            os.kill(os.getpid(), signal.SIGKILL)

        def test_after(bot): bot.reach("end")
        """,
    )
    result = tale.pytest("-n1", "--clean-alluredir", "--playtest-summary=job.md")
    statuses = [tale.allure(f"test_{name}")["status"] for name in ("before", "dies", "after")]
    assert statuses == ["passed", "broken", "passed"], result.stdout
    assert "test_dies | worker died" in (tale.path / "job.md").read_text()
    assert not engine_runs(tale)
    assert read_run(tale.runs()["test_dies"]).summary().stages == ("title",)


def test_local_workers_share_one_ledger_and_durations_are_remembered(tale):
    tale.write("test_tale.py", NOTES_ITS_BUDGET)
    result = tale.pytest("-n2", "--playtest-total-budget=0.3")
    assert result.returncode == 0, result.stdout
    assert noted(tale, "total") == ["0.3", "0.3"]
    assert len(set(noted(tale, "ledger"))) == 1
    assert result.stdout.count("No screenshots") == 1
    remembered = json.loads((tale.path / ".pytest_cache/v/playtest/durations").read_text())
    assert set(remembered) == {f"test_tale.py::{name}" for name in BOTH}


def test_a_worker_starts_with_the_longest_playthrough(tale):
    tale.write("test_order.py", "\n".join(f"def test_{n}(profile): pass" for n in "abc"))
    durations = {"test_order.py::test_a": 1, "test_order.py::test_b": 5, "test_order.py::test_c": 3}
    tale.write(".pytest_cache/v/playtest/durations", json.dumps(durations))
    output = tale.pytest("-n1", "-v").stdout
    assert re.findall(r"\[gw0\].*::test_(\w)", output) == ["b", "c", "a"]


def test_the_two_longest_go_to_different_workers():
    durations = {"a": 1, "b": 10, "c": 2, "d": 8, "e": 0.5}
    items = [SimpleNamespace(nodeid=name) for name in ["unit", *durations]]
    order = [item.nodeid for item in longest_first(items, durations, 2, None)]
    assert order == ["b", "a", "d", "c", "e", "unit"]


def test_remote_workers_send_everything_home_and_split_the_total(new_folder):
    home, *machines = (new_folder().for_the_tale() for _ in range(3))
    engine = find_engine(None, install=True, say=print).path
    specs = []
    for machine in machines:
        machine.add_game()
        machine.write("pytest.ini", "[pytest]\nplaytest_display = headless")
        machine.write("test_tale.py", NOTES_ITS_BUDGET)
        machine.env |= {"PLAYTEST_CACHE": str(machine.path / ".cache"), "GODOT": str(engine)}
        port = machine.start("-c", SERVER).stdout.readline().strip()
        specs.append(f"--tx=socket=127.0.0.1:{port}//chdir={machine.path}")
    result = home.pytest("-d", *specs, "--playtest-total-budget=0.3")
    assert result.returncode == 0, result.stdout
    assert [len(machine.runs()) for machine in machines] == [1, 1]
    assert noted(home, "total") == ["0.15", "0.15"]
    assert len(set(noted(home, "ledger"))) == 2
    for name in BOTH:
        run = home.runs()[name]
        assert home.summary(name)["passed"]
        assert f" playtest-runs/{run.name}" in result.stdout
        attached = {a["name"]: a["source"] for a in home.allure(name)["attachments"]}
        events = home.path / "allure" / attached["eventos.jsonl"]
        assert events.read_bytes() == (run / "eventos.jsonl").read_bytes()


def test_two_pytest_runs_at_once_keep_apart(tale):
    tale.write("test_tale.py", "def test_end(bot): bot.reach('end')")
    results = [tale.finish(process) for process in [tale.start_pytest(), tale.start_pytest()]]
    assert [result.returncode for result in results] == [0, 0], results
    summaries = [json.loads(f.read_text()) for f in tale.path.glob("playtest-runs/*/resumo.json")]
    assert len({summary["run_id"] for summary in summaries}) == 2
    assert len({summary["digest"] for summary in summaries}) == 1


def test_a_long_run_shows_its_progress_on_a_terminal(tale):
    tale.write("test_endless.py", ENDLESS.replace("3000", "3"))
    ours, theirs = pty.openpty()
    process = tale.start_pytest(stdout=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
        while more := screen.read(4096):
            shown += more
    assert process.wait() == 0, shown
    assert re.search(rb"\r\x1b\[Ktest_endless: at end, 00:0\d of game time, [\d.]+x\r", shown)


def test_what_a_search_tells_of_its_progress_is_not_the_runs_stage(tale):
    tale.write(
        "test_tale.py",
        """
        import time

        def test_it(bot, _playthrough):
            bot.reach("end")
            time.sleep(0.5)
            _playthrough.on_pulse(9, "6 states")
        """,
    )
    tale.pytest()
    page = next(tale.path.rglob("index.html")).read_text(encoding="utf-8")
    assert ("6 states" in page, ">end<" in page) == (False, True)
