"""The process that holds the session of its working folder, and takes one command at a time."""

import json
import os
import secrets
import shutil
import threading
import traceback
from contextlib import closing, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pytest_playtest.cli.session_client import ADDRESS_FILE, OPTIONS_FILE, Answer, folder_for
from pytest_playtest.cli.session_commands import Commands
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.core.user_files import write_whole
from pytest_playtest.engine.cache import number_from_environment
from pytest_playtest.run.interrupts import sigterm_as_interrupt

_IDLE_SECONDS = 1800
_MOST_WAITING = 64


class _CallerLeft(Exception):
    """The command was interrupted, so the line that is being played is dropped."""


class _Server:
    def __init__(self, folder: Path) -> None:
        self._folder, self._key = folder, secrets.token_bytes(32)
        self._commands = Commands(folder, self._check_the_caller)
        self._caller: Any = None

    def serve(self) -> None:
        """Until the session is closed, or has been idle for long."""
        idle = number_from_environment("PLAYTEST_SESSION_IDLE", _IDLE_SECONDS, "seconds")
        # This is a socket in a folder of the user's own, or on Windows a named pipe.
        listener = Listener(authkey=self._key, backlog=_MOST_WAITING)
        with listener, closing(self._commands):
            address = json.dumps([listener.address, self._key.hex()])
            write_whole(self._folder / ADDRESS_FILE, address, mode=0o600)
            goes_on = True
            while goes_on:
                timer = threading.Timer(min(idle, threading.TIMEOUT_MAX), self._end, [listener])
                timer.daemon = True
                timer.start()
                with suppress(OSError, EOFError, AuthenticationError), listener.accept() as caller:
                    goes_on = self._answer(caller, timer)
                timer.cancel()
                if goes_on:
                    self._prepare()
            (self._folder / ADDRESS_FILE).unlink(missing_ok=True)

    def _answer(self, caller: Any, timer: threading.Timer) -> bool:
        command, arguments = json.loads(caller.recv_bytes())
        if command == "idle":
            return False
        timer.cancel()
        self._caller = caller
        try:
            answer = self._commands.carry_out(command, arguments)
        except PlaythroughFailed as failure:
            answer = Answer(str(failure), 1)
        except SetupError as error:
            answer = Answer(f"Error: {error}", 2)
        except Exception:  # noqa: BLE001 (The session must outlast any one command.)
            answer = Answer(f"{traceback.format_exc()}Please report this. No line is lost.", 2)
        self._caller = None
        with suppress(OSError):
            caller.send_bytes(json.dumps(answer).encode())
        return (self._folder / OPTIONS_FILE).exists()

    def _prepare(self) -> None:
        """After a miss, the kept lines are played again while the caller reads the answer."""
        with suppress(Exception):  # The next command meets the same, and tells of it.
            self._commands.prepare()

    def _check_the_caller(self) -> None:
        """It sends nothing after its command, so all that can come is its end."""
        try:
            has_left = self._caller is not None and self._caller.poll()
        except OSError:
            has_left = True
        if has_left:
            raise _CallerLeft

    def _end(self, listener: Listener) -> None:
        """A listener cannot wait with a time limit, so the server calls itself."""
        with suppress(OSError, EOFError), Client(listener.address, authkey=self._key) as server:
            server.send_bytes(b'["idle", {}]')


def main() -> None:
    """Do nothing if another process holds this session."""
    allow_long_paths()
    folder = folder_for(Path.cwd().resolve())
    lock = FileLock(folder / "lock", timeout=0)
    with suppress(Timeout, KeyboardInterrupt), sigterm_as_interrupt(), lock:
        (folder / "pid").write_text(str(os.getpid()))
        _Server(folder).serve()
        shutil.rmtree(folder / "runs", ignore_errors=True)


if __name__ == "__main__":
    main()
