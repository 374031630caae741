import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from desk import GREEN, click, events_in, keys, patch_of

from pytest_playtest.errors import PlaythroughFailed
from pytest_playtest.events import Decided, StageEntered
from pytest_playtest.policy.actions import waiting

pytestmark = pytest.mark.usefixtures("desktop")


def ended_by_hand(run):
    summary = json.loads((run.folder / "resumo.json").read_text(encoding="utf-8"))
    return summary["stop"] == "user_stop" and (run.folder / "relatorio.md").is_file()


@pytest.mark.parametrize("trap", ["menu", "popup", "native", "paused", "field"])
def test_f8_ends_the_test_wherever_the_game_is(camp, trap):
    heard = []

    def press_once_trapped(event):
        if isinstance(event, StageEntered) and event.stage == "trapped":
            heard.append(event)
        elif isinstance(event, Decided) and len(heard) == 1:
            heard.append(event)
            keys("key", "F8", title="Notice" if trap == "native" else "Camp")

    with camp(trap, display="window") as run:
        run.playthrough.log.listen(press_once_trapped)
        with pytest.raises(PlaythroughFailed, match="ended by hand"):
            run.bot.reach("home")
    assert ended_by_hand(run)
    assert run.summary.stages[-1] == "trapped"


def test_f7_and_f8_work_while_a_model_is_asked(camp, monkeypatch):
    over = threading.Event()

    class NeverAnswers(BaseHTTPRequestHandler):
        def do_POST(self):
            keys("key", "F7", "sleep", 1, "key", "F7", "sleep", 0.5, "key", "F8")
            over.wait()

    with HTTPServer(("127.0.0.1", 0), NeverAnswers) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("OPENAI_API_KEY", "sk-canary-Hd5nT1yGc6JuE3oA")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        try:
            with (
                camp("no_logs", display="window", assist=("gpt",)) as run,
                pytest.raises(PlaythroughFailed, match="ended by hand"),
            ):
                run.bot.reach("home")
        finally:
            over.set()
    assert ended_by_hand(run)
    assert [call["error"] for call in events_in(run.folder, "api_call")] == ["abandoned"]
    assert len(events_in(run.folder, "manual")) == 1


def test_the_bot_plays_the_same_with_the_panel_as_without(camp):
    seen = []
    for display in ("window", "headless"):
        with camp(display=display) as run:
            run.bot.reach("home")
        seen.append([event["observation"] for event in events_in(run.folder, "observation")])
    assert seen[0] == seen[1]


def test_a_click_on_the_panel_reaches_the_game(camp):
    with camp(display="window") as run:
        run.game.do(waiting(1, real=True))
        left, top, _, _ = patch_of(GREEN)
        assert left < 400
        assert top < 280
        click(400, 280)
        run.game.do(waiting(1, real=True))
        with pytest.raises(PlaythroughFailed, match="the game quit by itself"):
            run.bot.reach("home")
