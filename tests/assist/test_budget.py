"""The caps hold, in one process and in several."""

import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest
from model_servers import Reply
from paper_riddle import Run, foolish, wise

from pytest_playtest.assist.prices import NANO, Price, Usage
from pytest_playtest.core.errors import SetupError

WORKER = """
import sys, pathlib
from paper_riddle import Run
root = pathlib.Path(sys.argv[1])
with Run(root, assist=["jev"], total_budget=0.004, ledger=root / "ledger") as run:
    while not run.escalation.out_of_money:
        run.escalation.progressed()
        run.play()
print(run.usd, len(run.calls))
"""


def test_no_request_is_sent_whose_worst_case_would_pass_the_cap(servers, tmp_path):
    servers["gpt"].answer = foolish("gpt", usage={})
    with Run(tmp_path, assist=["gpt"], budget=0.01) as run:
        assert not run.play()
    assert len(servers["gpt"].requests) == 3
    assert 0.007 < run.usd <= 0.01
    assert run.escalation.out_of_money
    assert run.escalation.status == "Jev is off; GPT: the budget has too little left for a call"


def test_what_a_request_did_not_use_is_given_back(servers, tmp_path):
    servers["gpt"].answer = wise("gpt")
    with Run(tmp_path, assist=["gpt"], budget=0.005, ledger=tmp_path / "ledger") as run:
        assert run.play()
    assert int((tmp_path / "ledger").read_text()) / NANO == pytest.approx(run.usd)


@pytest.mark.parametrize("cap", ["budget", "total_budget"])
def test_a_cap_of_nothing_allows_only_a_free_model(servers, tmp_path, cap):
    servers["gpt"].answer = wise("gpt")
    with Run(tmp_path, assist=["jev", "gpt"], price=(0, 0), **{cap: 0}) as run:
        assert run.play()
    assert not servers["jev"].requests
    assert run.usd == 0


def test_a_server_that_bills_more_than_the_worst_case_is_believed(servers, tmp_path):
    usage = {"prompt_tokens": 200_000, "completion_tokens": 0}
    servers["gpt"].answer = foolish("gpt", usage=usage)
    with Run(tmp_path, assist=["gpt"]) as run:
        run.play()
    assert [call.usd for call in run.calls] == [0.04, 0.04]


def test_prices():
    luna = Price("gpt-5.6-luna")
    assert luna.of(Usage(1000, 100, cached=500)) == 500 * 200 + 500 * 20 + 100 * 1200
    assert luna.at_worst(8000, 2000) == 4_650_000
    assert Price("my-model", (0.1, 0.3)).of(Usage(10, 10)) == 4000


def test_nothing_is_sent_when_the_ledger_cannot_be_read(servers, tmp_path):
    (tmp_path / "ledger").write_text("junk")
    with (
        Run(tmp_path, assist=["jev"], total_budget=1, ledger=tmp_path / "ledger") as run,
        pytest.raises(SetupError, match="Cannot count spending"),
    ):
        run.play()
    assert not servers["jev"].requests


def test_four_processes_keep_to_one_total(servers, tmp_path):
    server = servers["jev"]
    answers = cycle([foolish("jev"), foolish("jev", usage={}), lambda request: Reply("junk")])
    server.answer = lambda request: next(answers)(request)  # noqa: PLW0108
    command = [sys.executable, "-c", WORKER, tmp_path]
    workers = [
        subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE)
        for _ in range(4)
    ]
    results = [worker.communicate()[0].split() for worker in workers]
    spent = sum(float(usd) for usd, _ in results)
    assert 0.003 < spent <= 0.004
    assert int((tmp_path / "ledger").read_text()) / NANO == pytest.approx(spent)
    assert sum(int(calls) for _, calls in results) == len(server.requests)
