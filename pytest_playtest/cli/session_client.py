"""Sends one command to a folder's session server, and starts that server if it is not running.

Every session command pays for this file's imports, so they must stay light.
"""

import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from pytest_playtest.core.errors import SetupError

ADDRESS_FILE = "address.json"
OPTIONS_FILE = "options.json"
"""A session is open for as long as this file exists."""

_START_SECONDS = 120
_POLL_SECONDS = 0.02


class Answer(NamedTuple):
    """What a command prints, and its exit status."""

    text: str
    status: int = 0
    picture: str = ""
    """The path of a JPEG, which the next picture replaces."""


def folder_for(place: Path) -> Path:
    """Return where the session of the folder `place` keeps its files, outside any repository."""
    chosen = os.environ.get("PLAYTEST_CACHE")
    usual = platformdirs.user_state_path("pytest-playtest", appauthor=False)
    name = hashlib.sha256(os.fsencode(os.path.normcase(place))).hexdigest()[:16]
    return (Path(chosen).expanduser().resolve() if chosen else usual) / "sessions" / name


def ask(command: str, **arguments: Any) -> Answer:
    """Send a command to this folder's session. Except for `open`, a parent folder's will do."""
    here = Path.cwd().resolve()
    places = (it for it in (here, *here.parents) if (folder_for(it) / OPTIONS_FILE).exists())
    if not (place := here if command == "open" else next(places, None)):
        raise SetupError(f"No session is open in {here}. Begin with `playtest session open`.")
    try:
        with _connect(place) as connection:
            connection.send_bytes(json.dumps([command, arguments]).encode())
            return Answer(*json.loads(connection.recv_bytes()))
    except (EOFError, ConnectionError):
        raise SetupError(
            "The session's process ended during this command. The lines that passed are kept, and "
            f"the next command goes on from them. Its output is in {folder_for(place)}."
        ) from None
    except OSError as error:
        raise SetupError(
            f"Cannot keep a session in {folder_for(place)}: {error.strerror}. Correct that, or set "
            "PLAYTEST_CACHE to another folder."
        ) from None


def _connect(place: Path) -> Any:
    folder, server, deadline = folder_for(place), None, time.monotonic() + _START_SECONDS
    # On Windows too, this mode keeps other users out.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32" and (folder.stat().st_uid != os.getuid()):
        raise PermissionError(0, "it is another user's")
    while time.monotonic() < deadline:
        with suppress(OSError, EOFError, ValueError, AuthenticationError):
            address, key = json.loads((folder / ADDRESS_FILE).read_bytes())
            return Client(address, authkey=bytes.fromhex(key))
        # A new server exits with 0 if another has the lock. That one may be closing, so try again.
        if server is None or server.poll() == 0:
            server = _start(place)
        elif server.returncode:
            break
        time.sleep(_POLL_SECONDS)
    raise SetupError(f"The session's process does not start. Its output is in {folder}.")


def _start(place: Path) -> Any:
    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with (folder_for(place) / "server.log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "pytest_playtest.cli.session_server"],
            cwd=place,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
        )
