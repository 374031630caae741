"""Stands in for Godot under Wine: hands its arguments to the Linux engine, over loopback."""

import json
import os
import re
import secrets
import socket
import socketserver
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

# The profile's variables on Windows, and on Linux.
VARIABLES = {"APPDATA": "XDG_DATA_HOME", "LOCALAPPDATA": "XDG_CACHE_HOME", "USERPROFILE": "HOME"}


def for_linux(text):
    return text[2:].replace("\\", "/") if re.match(r"[Zz]:[\\/]", text) else text


def translate_scripts(project):
    """Those of the private copy that were rewritten name our hooks by their whole paths."""
    for file in (it for it in project.rglob("*") if it.suffix in (".gd", ".tscn", ".tres")):
        if (text := re.sub(rb'"[Zz]:/', b'"/', old := file.read_bytes())) != old:
            file.write_bytes(text)


class Engine(socketserver.StreamRequestHandler):
    def handle(self):
        asked = json.loads(self.rfile.readline())
        if not secrets.compare_digest(asked["password"], self.server.password):
            return
        theirs = asked["environment"]
        environment = {name: for_linux(theirs[windows]) for windows, name in VARIABLES.items()}
        environment |= {k: re.sub('"[Zz]:/', '"/', v) for k, v in theirs.items() if "PLAYTEST" in k}
        arguments = [*map(for_linux, asked["arguments"])]
        if "PLAYTEST_HOOKS" in environment:
            translate_scripts(Path(arguments[arguments.index("--path") + 1]))
        with subprocess.Popen(
            [self.server.engine, *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as engine:
            threading.Thread(target=self.end_with_the_caller, args=(engine,), daemon=True).start()
            with suppress(OSError):
                for line in engine.stdout:
                    self.send(line.decode(errors="replace"))
                self.send(engine.wait())

    def send(self, value):
        self.wfile.write(json.dumps(value).encode() + b"\n")

    def end_with_the_caller(self, engine):
        with suppress(OSError):
            self.connection.recv(1)
        engine.kill()


@contextmanager
def serving(engine):
    """Yields the value for WINE_RELAY."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Engine) as server:
        server.engine, server.password = engine, secrets.token_hex(16)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"{server.server_address[1]} {server.password}"
        finally:
            server.shutdown()


def call():
    port, password = os.environ["WINE_RELAY"].split()
    asked = {"password": password, "arguments": sys.argv[1:], "environment": dict(os.environ)}
    with socket.create_connection(("127.0.0.1", int(port))) as connection:
        connection.sendall(json.dumps(asked).encode() + b"\n")
        for value in map(json.loads, connection.makefile("rb")):
            if isinstance(value, int):
                return value
            os.write(1, value.encode())
    return 1


if __name__ == "__main__":
    sys.exit(call())
