"""Servers other than OpenAI's get the fields that they obey, and are priced by address."""

import os

import httpx2
import pytest
from model_servers import Reply
from paper_riddle import Run, wise

from pytest_playtest.core.errors import SetupError

GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai/"
OPENROUTER = "https://openrouter.ai/api/v1"
COMMON_FIELDS = {"model", "messages", "response_format", "max_tokens"}


@pytest.fixture
def serve(servers, monkeypatch):
    """Names a model and an address. Whatever the address, the loopback server gets the request."""
    server, send = servers["gpt"], httpx2.HTTPTransport.handle_request
    server.answer = wise("gpt")

    def to_loopback(transport, request):
        request.url = httpx2.URL(server.url + server.path)
        return send(transport, request)

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", to_loopback)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)

    def serving(model, address=f"{server.url}/v1"):
        monkeypatch.setenv("OPENAI_TEXT_MODEL", model)
        monkeypatch.setenv("OPENAI_BASE_URL", address)
        return server

    return serving


def played(root, **options):
    with Run(root, assist=["gpt"], **options) as run:
        assert run.play(), run.escalation.status
    return run


@pytest.mark.parametrize("model", ["deepseek-r1", "gpt-oss-20b"])
def test_a_local_model_is_not_given_a_hosts_price_and_gets_the_cap_it_obeys(serve, tmp_path, model):
    server = serve(model)
    with pytest.raises(SetupError, match=r"--playtest-price IN,OUT: 0,0 for a model that runs on"):
        played(tmp_path)
    assert played(tmp_path, price=(0, 0), budget=0).usd == 0
    body = server.requests[0].body
    assert (set(body), body["max_tokens"]) == (COMMON_FIELDS, 2000)


@pytest.mark.parametrize(
    ("model", "prices"),
    [("openai/gpt-4o-mini", (0.15, 0.6)), ("meta-llama/llama-3.3-70b-instruct:free", (0, 0))],
)
def test_openrouter_is_held_to_the_price_that_is_counted(serve, tmp_path, model, prices):
    server = serve(model, OPENROUTER)
    assert played(tmp_path).calls[0].usd == pytest.approx((500 * prices[0] + 100 * prices[1]) / 1e6)
    body, most = server.requests[0].body, {"prompt": prices[0], "completion": prices[1]}
    assert body["provider"] == {"max_price": most, "require_parameters": True}
    assert body["max_tokens"] == 2000


def test_gemini_gets_no_field_that_it_rejects_and_its_reasoning_is_counted(serve, tmp_path):
    answer = wise(
        "gpt", usage={"prompt_tokens": 500, "completion_tokens": 100, "total_tokens": 900}
    )
    rejection = Reply({"error": {"message": "Unknown name: Cannot find field."}}, 400)
    server = serve("gemini-2.5-flash", GEMINI)
    server.answer = lambda request: (
        rejection if {*request.body} - COMMON_FIELDS else answer(request)
    )
    assert played(tmp_path).calls[0].usd == pytest.approx((500 * 0.3 + 400 * 2.5) / 1e6)


def test_a_deployment_of_openais_keeps_openais_fields_under_any_name(serve, tmp_path):
    server = serve("my-deployment", "https://studio.openai.azure.com/openai/v1")
    played(tmp_path, price=(1, 2))
    body = server.requests[0].body
    assert (body["max_completion_tokens"], body["store"]) == (2000, False)
    assert "max_tokens" not in body
