import os

import pytest
from model_servers import KEYS, PATHS, Server

from pytest_playtest.assist import escalation

OURS = ("OPENAI_", "TYPESAFE_", "PLAYTEST_DASHBOARD_", "PLAYTEST_CALL_")


@pytest.fixture
def no_keys(monkeypatch):
    """Hides the keys and addresses of whoever runs the tests."""
    for name in [name for name in os.environ if name.startswith(OURS)]:
        monkeypatch.delenv(name)


@pytest.fixture
def servers(no_keys, monkeypatch):
    """The three services on loopback, with canary keys in the environment."""
    running = {name: Server(path) for name, path in PATHS.items()}
    addresses = {
        "TYPESAFE_BASE_URL": running["jev"].url,
        "OPENAI_BASE_URL": running["gpt"].url + "/v1",
        "PLAYTEST_DASHBOARD_URL": running["dashboard"].url + "/runs",
    }
    for name, value in (KEYS | addresses).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(escalation, "BUSY_PAUSE_SECONDS", 0.05)
    yield running
    for server in running.values():
        server.stop()
