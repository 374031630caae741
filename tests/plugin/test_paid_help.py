"""How help from a model shows in pytest. The models themselves are tested in tests/assist."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

KEY = "canary-key-0123456789"


class Services(BaseHTTPRequestHandler):
    """A Jev that takes the first action offered, and a dashboard."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append((self.path, body))
        answers = {name: answer(question) for name, question in body.get("questions", {}).items()}
        usage = {"input_tokens": 1000, "output_tokens": 1}
        reply = json.dumps({"model": body.get("model"), "usage": usage, "answers": answers})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


def answer(question):
    if question["type"] == "noul":
        return {"type": "noul", "noul": 1}
    first = next(iter(question["criteria"]))
    odds = {name: float(name == first) for name in question["criteria"]}
    return {"type": "choice", "choice": first, "confidence": 1, "probabilities": odds}


@pytest.fixture
def services():
    with HTTPServer(("127.0.0.1", 0), Services) as server:
        server.posts = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_pass_with_help_says_so_and_reaches_the_dashboard(tale, services):
    address = f"http://127.0.0.1:{services.server_port}"
    tale.write(
        ".env",
        f"""
        TYPESAFE_API_KEY={KEY}
        TYPESAFE_BASE_URL={address}
        PLAYTEST_DASHBOARD_TOKEN={KEY}
        PLAYTEST_DASHBOARD_URL={address}/runs
        """,
    )
    tale.write("test_tale.py", "def test_end(bot): bot.reach('end')")
    result = tale.pytest("--playtest-mode=jev")
    assert re.search(r"::test_end +passed, assisted .* \$0\.000\d+ ", result.stdout), result.stdout
    assert {"name": "tag", "value": "assisted"} in tale.allure("test_end")["labels"]
    assert tale.allure("test_end")["steps"][0]["name"].startswith("Assisted")
    (posted,) = (body for path, body in services.posts if path == "/runs")
    assert posted["api_calls"] == len(services.posts) - 1 > 0
    files = [file for file in tale.path.rglob("*") if file.is_file()]
    assert [file.name for file in files if KEY.encode() in file.read_bytes()] == [".env"]
