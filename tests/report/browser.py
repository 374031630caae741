"""Chromium, driven by real clicks and keys over its debugging pipe."""

import base64
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

PATIENCE_SECONDS = 60
KEY_CODES = {"ArrowUp": 38, "ArrowDown": 40, "Tab": 9}


class Browser:
    def __init__(self, process):
        self._process, self._calls, self._session = process, 0, {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := json.loads(self._read())).get("id") != self._calls:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, url, width=1280, height=800):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Page.navigate", url=url)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.value("document.readyState") != "complete":
            assert time.monotonic() < deadline
            time.sleep(0.02)
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def value(self, code):
        reply = self.call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def box(self, node):
        """Where the node that this code gives is in the window."""
        return self.value(f"({node}).getBoundingClientRect().toJSON()")

    def click(self, node):
        box = self.box(node)
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def press(self, key):
        named = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        for kind in ("rawKeyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, **named)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def _read(self):
        message = bytearray()
        while (byte := self._process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has ended."
            message += byte
        return message


@contextmanager
def chromium(profile):
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    assert program, "These tests need Chromium. `make test` installs it."
    command = [
        # Chromium takes its pipe as the descriptors 3 and 4.
        *("sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program),
        *("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Chromium's condition for root.
        *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
        *("--remote-debugging-pipe", f"--user-data-dir={profile}"),
    ]
    # It ends when its pipe is closed.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Browser(process)
