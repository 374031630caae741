import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from desk import AMBER, GREEN, click, events_in, eventually, keys, patch_of

from pytest_playtest.agent.actions import waiting
from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.events import Decided, StageEntered
from pytest_playtest.workflows.recording.after_run import keep_plans

pytestmark = pytest.mark.usefixtures("desktop")

TINY = "Tiny games"
CHOICE = {"choice": "choose:New game", "confidence": 0.9, "probabilities": {"choose:New game": 1}}
NEW_GAME = {
    "model": "jev-1.14.0",
    "usage": {"input_tokens": 400, "output_tokens": 30},
    "answers": {"action": {"type": "choice", **CHOICE}, "hope": {"type": "noul", "noul": 0.9}},
}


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


@pytest.mark.smoke
def test_f7_and_f8_work_while_a_model_is_asked(camp, monkeypatch):
    over = threading.Event()

    class Jev(BaseHTTPRequestHandler):
        """It answers the first call once a person has had a turn, and the second never."""

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            if events_in(run.folder, "manual"):
                keys("key", "F8")
                over.wait()
                return
            keys("key", "F7")
            eventually(lambda: patch_of(AMBER), "the panel's mark for a person")
            keys("key", "F7")
            eventually(lambda: events_in(run.folder, "manual"), "the manual span")
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(NEW_GAME).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Jev) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("TYPESAFE_API_KEY", "ts-canary-7Qm2xVb9LkP4wZr8")
        monkeypatch.setenv("TYPESAFE_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("PLAYTEST_CALL_SECONDS", "120")
        try:
            with (
                camp(display="window", mode="jev") as run,
                pytest.raises(PlaythroughFailed, match="ended by hand"),
            ):
                run.bot.reach("home")
        finally:
            over.set()
            server.shutdown()
    assert ended_by_hand(run)
    assert [call["error"] for call in events_in(run.folder, "api_call")] == [None, "abandoned"]
    # The first answer was about the game as it had been, so it was not carried out.
    assert [event["result"] for event in events_in(run.folder, "outcome")] == ["interrupted"]
    assert run.summary.stages == ("title",)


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


def test_what_a_person_played_is_a_step_that_can_be_played_again(camp):
    with camp(display="window") as run:
        run.bot.reach("tent")
        loop = run.playthrough.loop

        def walk_to_the_tent():
            keys("key", "F7")
            eventually(lambda: patch_of(AMBER), "the panel's mark for a person")
            keys("keydown", "d")
            eventually(lambda: "fire" in loop.session.stages, "the walk by hand")
            keys("keyup", "d", "key", "F7")

        person = threading.Thread(target=walk_to_the_tent)
        person.start()
        while person.is_alive() and not loop.session.handovers:
            run.game.do(waiting(0.5, real=True))
        person.join()
        trace, reached = loop.session.trace, loop.now
        assert [step.order.skill for step in trace if step.actor == "person"] == ["clip"]
        loop.restore(trace)
        assert (loop.now.stage, loop.now.position) == (reached.stage, reached.position)
        run.bot.reach("home")
    assert run.summary.passed


def test_what_a_person_played_after_f7_is_needed_only_once(play, tmp_path):
    """The adapter's goal is the cat, and the gate is beyond a bot that does not look further."""
    options = {"env": {"EDIT": "mute"}, "learned": tmp_path / "learned.json", "fail_fast": True}
    with play("recorded/errand", "kit/adapter.gd", display="window", **options) as run:
        run.bot.reach("key")
        run.bot.until(lambda seen: seen.mode == "world")
        walk = ("keydown", "s", "sleep", 0.75, "keyup", "s", "keydown", "d")

        def take_a_turn():
            keys("key", "F7", title=TINY)
            eventually(lambda: patch_of(AMBER, title=TINY), "the panel's mark for a person")
            keys(*walk, title=TINY)
            while "end" not in [it["stage"] for it in events_in(run.folder, "stage")]:
                keys("key", "e", "sleep", 0.1, title=TINY)
            keys("keyup", "d", "key", "F7", title=TINY)

        threading.Thread(target=take_a_turn, daemon=True).start()
        while not run.playthrough.session.handovers:
            run.game.do(waiting(0.1, real=True))
    (told,) = keep_plans(run.folder, run.playthrough.settings, print)
    assert told.startswith("Kept "), told
    with play("recorded/errand", "kit/adapter.gd", **options) as again:
        again.bot.reach("end")
    assert again.summary.passed
