"""Loopback servers that keep to the services' documented contracts, or break them on purpose."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEYS = {
    "TYPESAFE_API_KEY": "ts-canary-7Qm2xVb9LkP4wZr8",
    "OPENAI_API_KEY": "sk-canary-Hd5nT1yGc6JuE3oA",
    "PLAYTEST_DASHBOARD_TOKEN": "db-canary-Xs0fR7iMq2BvN9eK",
}
PATHS = {"jev": "/v1/systemone", "gpt": "/v1/chat/completions", "dashboard": "/runs"}


def leaks(text):
    """The keys of which the telling half is in `text`."""
    return [name for name, key in KEYS.items() if key[-16:] in text]


@dataclass
class Request:
    path: str
    authorization: str
    body: dict

    @property
    def state(self):
        return self.body.get("state") or json.loads(self.body["messages"][-1]["content"])

    @property
    def offered(self):
        if "questions" in self.body:
            return list(self.body["questions"]["action"]["criteria"])
        return self.body["response_format"]["json_schema"]["schema"]["properties"]["first"]["enum"]


@dataclass
class Reply:
    body: object
    status: int = 200
    manner: str = "whole"
    """Or "silent", "trickled" or "dropped"."""
    headers: dict = field(default_factory=dict)


def jev_says(choice, confidence=0.9, hope=0.9, usage=None):
    answer = {"choice": choice, "confidence": confidence, "probabilities": {choice: 1}}
    answers = {"action": {"type": "choice", **answer}, "hope": {"type": "noul", "noul": hope}}
    usage = {"input_tokens": 400, "output_tokens": 30} if usage is None else usage
    return Reply({"model": "jev-1.14.0", "usage": usage, "answers": answers})


def gpt_says(first, *then, reason="It fits the words.", finish="stop", usage=None, **message):
    content = json.dumps({"reason": reason, "first": first, "then": then})
    choice = {"finish_reason": finish, "message": {"role": "assistant", "content": content}}
    choice["message"].update(message)
    usage = {"prompt_tokens": 500, "completion_tokens": 100} if usage is None else usage
    return Reply({"object": "chat.completion", "choices": [choice], "usage": usage})


SAYS = {"jev": jev_says, "gpt": gpt_says}


class Server(ThreadingHTTPServer):
    """Answers each request with `self.answer(request)`, and keeps the requests."""

    def __init__(self, path):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.path = path
        self.requests = []
        self.answer = lambda request: Reply({})
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.stopping = threading.Event()
        self.hung_up = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, self.headers["Authorization"], body)
        self.server.requests.append(request)
        reply = self.server.answer(request) if self.path == self.server.path else Reply({}, 404)
        with suppress(OSError):
            self._send(reply)
        self.server.hung_up.set()

    def _send(self, reply):
        if reply.manner == "silent":
            self.server.stopping.wait()
        if reply.manner in ("silent", "dropped"):
            return
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        size = 10**6 if reply.manner == "trickled" else len(data)
        standard = {"Content-Type": "application/json", "Content-Length": str(size)}
        for name, value in (standard | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        while reply.manner == "trickled" and not self.server.stopping.wait(0.02):
            self.wfile.write(b" ")
        self.wfile.write(data)

    def log_message(self, *_):
        pass
