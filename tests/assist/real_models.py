"""Tests against real servers, which run only when this file is named. See docs/contributing.md."""

import os
import socket
import subprocess
import time

import httpx
import pytest
from paper_riddle import Run

from pytest_playtest.core import environment

LLAMA = os.environ.get("PLAYTEST_TEST_LLAMA_SERVER")
GGUF = os.environ.get("PLAYTEST_TEST_LLAMA_MODEL")


@pytest.mark.parametrize("level", ["jev", "gpt"])
def test_the_real_service_solves_the_riddle(level, tmp_path, pytestconfig, monkeypatch):
    name = {"jev": "TYPESAFE_API_KEY", "gpt": "OPENAI_API_KEY"}[level]
    monkeypatch.setenv(name, environment.read(name, pytestconfig.rootpath).get_secret_value())
    with Run(tmp_path, assist=[level], budget=0.02) as run:
        assert run.play(), run.escalation.status
    assert all(call.input_tokens and not call.error for call in run.calls)


@pytest.fixture
def llama(no_keys, monkeypatch):
    if not (LLAMA and GGUF):
        pytest.fail("Set PLAYTEST_TEST_LLAMA_SERVER and PLAYTEST_TEST_LLAMA_MODEL")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "local-test")
    monkeypatch.setenv("OPENAI_TEXT_MODEL", "local")
    monkeypatch.setenv("PLAYTEST_CALL_SECONDS", "600")
    command = [LLAMA, "-m", GGUF, "--host", "127.0.0.1", "--port", str(port), "--offline"]
    command += ["-c", "4096", "-np", "1", "-t", "1", "--temp", "0"]
    with subprocess.Popen(command, env=os.environ | {"LLAMA_API_KEY": "local-test"}) as server:
        try:
            while not is_healthy(url):
                assert server.poll() is None
                time.sleep(0.2)
            yield
        finally:
            server.terminate()


def is_healthy(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_llama_cpp_keeps_to_the_protocol(llama, tmp_path, monkeypatch):
    """A small model cannot solve the riddle, but must answer in form and report its usage."""
    with Run(tmp_path, assist=["gpt"], price=(1, 2)) as run:
        run.by_rule("use:Stone", "advance")
        situation = run.situation()
        assert run.escalation.ask(situation).action in situation.offered
    [call] = run.calls
    assert call.usd == pytest.approx((call.input_tokens + 2 * call.output_tokens) / 1e6)

    monkeypatch.setenv("OPENAI_API_KEY", "another-key")
    with Run(tmp_path, assist=["gpt"], price=(1, 2)) as refused:
        assert not refused.play()
    assert "HTTP 401" in refused.escalation.status
