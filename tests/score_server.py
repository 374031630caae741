"""Plays a game that posts a score, beside a server for it, and prints what each of them saw.

It is run in a network namespace of its own, in which `ELSEWHERE` stands for another machine.
"""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.playthrough import Playthrough

GAMES = Path(__file__).parent / "games"
ELSEWHERE = "192.0.2.1"


class Scores(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append(f"{self.path} {body.decode()}")
        self.send_response(200)
        self.send_header("Content-Length", "6")
        self.end_headers()
        self.wfile.write(b"thanks")


def play(output, host, options):
    with HTTPServer((host, 8080), Scores) as server:
        server.posts = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {"PLAYTEST_SCENE": "calls/scores", "SCORES": f"{host}:8080"}
        places = {"root": output, "output": output, "adapter": GAMES / "stand_ins/adapter.gd"}
        settings = Settings(game=GAMES, display="headless", env=env, **places, **options)
        run = Playthrough(settings, "scores", say=lambda _: None)
        with suppress(PlaythroughFailed):
            run.new_bot(run.launch(run.new_profile())).reach("done")
        diagnosis = run.finish().diagnosis
        server.shutdown()
    report = (run.folder / "relatorio.md").read_text("utf-8")
    return {"posts": server.posts, "diagnosis": diagnosis, "report": report}


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["ip", "address", "add", ELSEWHERE, "dev", "lo"], check=True)
    plays = json.loads(sys.argv[2])
    sys.stdout.write(json.dumps([play(Path(sys.argv[1]), *each) for each in plays]))
