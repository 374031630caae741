"""The dashboard gets figures only, and cannot harm a run."""

import logging

import pytest
from model_servers import KEYS, Reply, leaks

from pytest_playtest.core.summary import Summary
from pytest_playtest.run import dashboard
from pytest_playtest.run.dashboard import send_summary

FIGURES = {
    "run_id": "run-1",
    "format": 1,
    "stop": "blocked_step",
    "passed": False,
    "mode": "robot",
    "seed": 3,
    "assisted": True,
    "implemented_story_completed": False,
    "gameplay_seconds": 61.5,
    "wall_seconds": 2.5,
    "decisions": 40,
    "api_calls": 2,
    "estimated_usd": 0.001,
    "budget_usd": 0.1,
}
SUMMARY = Summary(
    **FIGURES, frames=9, stages=["title"], script_errors=[], diagnosis="tried use:Chest"
)


def test_sends_the_documented_payload(servers, tmp_path):
    assert send_summary(SUMMARY, tmp_path) is None
    [request] = servers["dashboard"].requests
    assert request.body == FIGURES
    assert request.authorization == f"Bearer {KEYS['PLAYTEST_DASHBOARD_TOKEN']}"


@pytest.mark.parametrize("name", ["PLAYTEST_DASHBOARD_URL", "PLAYTEST_DASHBOARD_TOKEN"])
def test_needs_both_variables(servers, tmp_path, monkeypatch, name):
    monkeypatch.delenv(name)
    assert send_summary(SUMMARY, tmp_path) is None
    assert not servers["dashboard"].requests


@pytest.mark.parametrize(
    "url",
    [
        "http://dashboard.invalid/runs",
        "http://localhost.invalid/runs",
        "http://127.0.0.1@dashboard.invalid/runs",
        "ftp://127.0.0.1/runs",
        "http://[::1/runs",
    ],
)
def test_the_token_travels_only_over_https_or_loopback(servers, tmp_path, monkeypatch, url):
    posts = []
    monkeypatch.setattr(dashboard, "_post", lambda *arguments: posts.append(arguments))
    monkeypatch.setenv("PLAYTEST_DASHBOARD_URL", url)
    assert "must start with https://" in send_summary(SUMMARY, tmp_path)
    assert not posts


def test_neither_a_proxy_nor_a_redirect_gets_the_token(servers, tmp_path, monkeypatch):
    other = servers["jev"]
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other.url)
    servers["dashboard"].answer = lambda request: Reply({}, 307, headers={"Location": other.url})
    assert "HTTP 307" in send_summary(SUMMARY, tmp_path)
    assert not other.requests


@pytest.mark.parametrize("manner", ["whole", "silent", "trickled", "dropped", "down"])
def test_a_failure_is_only_a_warning(servers, tmp_path, monkeypatch, caplog, manner):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(dashboard, "DEADLINE_SECONDS", 0.5)
    servers["dashboard"].answer = lambda request: Reply(
        request.authorization, 500, manner, {"X-Echo": request.authorization}
    )
    if manner == "down":
        servers["dashboard"].stop()
    warning = send_summary(SUMMARY, tmp_path)
    assert warning.startswith("The dashboard was not updated")
    assert not leaks(warning + caplog.text)
