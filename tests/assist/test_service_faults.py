"""No way in which a service can misbehave crashes a run, hides a cost or leaks a key."""

import importlib
import logging

import pytest
from model_servers import SAYS, Reply, gpt_says, jev_says, leaks
from paper_riddle import Run, wise

LEVELS = pytest.mark.parametrize("level", ["jev", "gpt"])
USAGE_COST = {"jev": 400 * 0.042e-6, "gpt": 500 * 0.2e-6 + 100 * 1.2e-6}


@pytest.fixture(autouse=True)
def clients():
    """Importing them would otherwise count against the short deadlines below."""
    return [importlib.import_module(name) for name in ("openai.resources.chat", "typesafe_sdk")]


def play(servers, tmp_path, level, answer):
    servers[level].answer = answer
    with Run(tmp_path, assist=[level]) as run:
        run.solved = run.play()
    assert not leaks((run.folder / "eventos.jsonl").read_text("utf-8") + run.escalation.status)
    return run


def echo(status, code=None):
    def answer(request):
        said = f"Bad request from {request.authorization}"
        body = {"detail": said, "error": {"message": said, "code": code}}
        return Reply(body, status, headers={"X-Request-Id": said, "Location": "/elsewhere"})

    return answer


@LEVELS
@pytest.mark.parametrize(
    ("status", "calls", "billed", "words"),
    [
        (307, 1, False, "HTTP 307"),
        (400, 2, False, "Bad request from Bearer [key]"),
        (401, 1, False, "_API_KEY was refused"),
        (402, 1, False, "no credit"),
        (404, 1, False, "HTTP 404"),
        (429, 2, False, "HTTP 429"),
        (500, 2, True, "HTTP 500"),
        (529, 2, True, "HTTP 529"),
    ],
)
def test_an_error_status(servers, tmp_path, caplog, level, status, calls, billed, words):
    caplog.set_level(logging.DEBUG)
    run = play(servers, tmp_path, level, echo(status))
    assert len(run.calls) == len(servers[level].requests) == calls
    assert (run.usd > 0) == billed
    assert words in run.escalation.status
    assert not leaks(caplog.text)


def test_a_level_with_no_credit_is_left_alone_for_the_rest_of_the_run(servers, tmp_path):
    servers["gpt"].answer = echo(429, "insufficient_quota")
    with Run(tmp_path, assist=["gpt"]) as run:
        run.play()
        run.escalation.progressed()
        run.play()
    assert len(servers["gpt"].requests) == 1


@LEVELS
@pytest.mark.parametrize("manner", ["silent", "trickled", "dropped"])
def test_a_reply_that_never_ends_costs_its_worst_case(
    servers, tmp_path, monkeypatch, level, manner
):
    monkeypatch.setenv("PLAYTEST_CALL_SECONDS", "0.3")
    run = play(servers, tmp_path, level, lambda request: Reply({}, manner=manner))
    assert len(run.calls) == 2
    assert all(call.error and call.usd > USAGE_COST[level] for call in run.calls)


@LEVELS
@pytest.mark.parametrize("body", ["<html>Sign in</html>", '{"choices": [', "", {}, [1], None])
def test_junk_costs_its_worst_case(servers, tmp_path, level, body):
    run = play(servers, tmp_path, level, lambda request: Reply(body))
    assert len(run.calls) == len(servers[level].requests) == 2
    assert all(call.error and call.usd > USAGE_COST[level] for call in run.calls)


@pytest.mark.parametrize(
    ("level", "reply", "words"),
    [
        ("jev", jev_says("quit"), "not offered"),
        ("jev", jev_says("use:Stone", confidence=7), "no sound choice"),
        ("gpt", gpt_says("quit"), "not offered"),
        ("gpt", gpt_says("", content=None, refusal="I cannot \ud83d\x1b[2J"), "refused: I cannot"),
        ("gpt", gpt_says("", content='{"reason": "Th', finish="length"), "cut off"),
        ("gpt", gpt_says("", content="Use the stone."), "not a plan"),
        ("gpt", gpt_says(["use:Stone"]), "not a plan"),
    ],
)
def test_a_useless_answer_is_paid_for_and_not_acted_on(servers, tmp_path, level, reply, words):
    run = play(servers, tmp_path, level, lambda request: reply)
    assert not run.recent
    assert words in run.escalation.status
    assert run.escalation.status.isprintable()
    assert run.usd == pytest.approx(2 * USAGE_COST[level])


@LEVELS
@pytest.mark.parametrize("tokens", [None, -5, 0, 10**30])
def test_an_answer_with_no_credible_usage_is_used_at_its_worst_case(
    servers, tmp_path, level, tokens
):
    names = ("input_tokens", "output_tokens", "prompt_tokens", "completion_tokens")
    usage = {} if tokens is None else dict.fromkeys(names, tokens)
    run = play(servers, tmp_path, level, wise(level, usage=usage))
    assert run.solved
    assert all(call.input_tokens is None and call.usd > USAGE_COST[level] for call in run.calls)


def test_a_key_echoed_in_a_good_answer_is_scrubbed(servers, tmp_path):
    def answer(request):
        return wise("gpt", reason=f"Since {request.authorization[-18:]} asked")(request)

    assert (
        play(servers, tmp_path, "gpt", answer).recent[0].decision.rationale == "Since [key] asked"
    )


@LEVELS
def test_a_server_that_is_down_costs_nothing(servers, tmp_path, level):
    servers[level].stop()
    run = play(servers, tmp_path, level, None)
    assert run.usd == 0
    assert "cannot connect" in run.escalation.status


@LEVELS
def test_one_error_does_not_end_a_levels_turn(servers, tmp_path, level):
    def answer(request):
        return (echo(503) if len(servers[level].requests) % 2 else wise(level))(request)

    assert play(servers, tmp_path, level, answer).solved


@LEVELS
def test_an_abandoned_request_is_counted_and_hung_up_on(servers, tmp_path, level):
    server = servers[level]

    def waiting():
        if server.requests:
            raise KeyboardInterrupt

    server.answer = lambda request: Reply(SAYS[level]("use:Stone").body, manner="trickled")
    with Run(tmp_path, assist=[level], waiting=waiting) as run:
        with pytest.raises(KeyboardInterrupt) as caught:
            run.play()
        assert server.hung_up.wait(30)
    assert [call.error for call in run.calls] == ["abandoned"]
    assert run.usd > USAGE_COST[level]
    assert not leaks(str(caught.getrepr(showlocals=True, funcargs=True, truncate_locals=False)))


@pytest.mark.parametrize(
    ("level", "client"), [("jev", "typesafe_sdk.TypeSafeClient"), ("gpt", "openai.OpenAI")]
)
def test_a_request_that_we_could_not_make_costs_nothing(
    servers, tmp_path, monkeypatch, level, client
):
    monkeypatch.setattr(client, lambda: "a release that takes other arguments")
    run = play(servers, tmp_path, level, wise)
    assert (len(run.calls), run.usd, servers[level].requests) == (1, 0, [])
    assert "could not be made (TypeError)" in run.calls[0].error
