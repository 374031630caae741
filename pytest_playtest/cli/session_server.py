"""The background process that keeps a session's game open, and answers one command at a time."""

import json
import os
import secrets
import shutil
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pytest_playtest.cli.destination import destination
from pytest_playtest.cli.parameters import settings_for
from pytest_playtest.cli.session_client import ADDRESS_FILE, OPTIONS_FILE, Answer, folder_for
from pytest_playtest.core.environment import refuse_our_secrets
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.core.text import counted, one_line
from pytest_playtest.core.user_files import write_files, write_whole
from pytest_playtest.engine.cache import number_from_environment
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.run.interrupts import sigterm_as_interrupt
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import text_of
from pytest_playtest.walkthroughs.new_files import file_of_test, marker_options
from pytest_playtest.workflows.recording.written_test import options_in
from pytest_playtest.workflows.session import journal, saving
from pytest_playtest.workflows.session.open_game import OpenGame
from pytest_playtest.workflows.session.view import Rows, View

_IDLE_SECONDS = 1800
_MAX_WAITING_CALLERS = 64
_MAX_ENTRIES = 24
_MAX_ENTRY_LENGTH = 1000


class _Commands:
    """Carries out the commands of a session.

    The options file stores the game's path, the options of `open`, and the lines as last saved.
    """

    def __init__(self, folder: Path, on_pulse: Callable[[], None]) -> None:
        self._options, self._file = folder / OPTIONS_FILE, folder / f"session{files.SUFFIX}"
        self._on_pulse = on_pulse
        self._game: OpenGame | None = None
        self._line_failed = False

    def carry_out(self, command: str, arguments: dict[str, Any]) -> Answer:
        """Run a command. If it raises, the game is closed, since frames may have passed."""
        commands: dict[str, Callable[..., Answer]] = {
            "open": self._open, "look": self._look, "do": self._do, "undo": self._undo,
            "save": self._save, "close": self._close,
        }  # fmt: skip
        try:
            return commands[command](**arguments)
        except BaseException as error:
            if not (isinstance(error, SetupError) and self._game and self._game.is_ready):
                self.close()
            raise

    def replay_after_failure(self) -> None:
        """If a line has just failed, replay the kept lines while the caller reads the answer."""
        if self._line_failed:
            self._line_failed = False
            try:
                self._opened().get_ready()
            except Exception:  # noqa: BLE001 (The next command will meet and report it.)
                self.close()

    def close(self) -> None:
        """Close the game. The session stays open."""
        if self._game:
            self._game.close()

    def _open(self, game: str | None, source: str | None, typed: dict[str, Any]) -> Answer:
        old = self._read() if self._options.exists() else {}
        is_the_same = bool(old) and not source and game in (None, old["game"])
        if old and not is_the_same and self._is_unsaved():
            raise SetupError("This session has lines that are not saved. Save or close it first.")
        typed = (old["typed"] if is_the_same else {}) | {
            name: value for name, value in typed.items() if value not in (None, [])
        }
        game = old["game"] if is_the_same else game
        settings = settings_for(Path(game) if game else None, typed | {"walkthrough": source})
        refuse_our_secrets(settings)
        dropped: list[str] = []
        if not is_the_same:
            start = settings.walkthrough if source else None
            lines = journal.own_lines(start) if start else Walkthrough()
            if lines.has_input and "seed" not in typed:
                typed["seed"] = lines.constants.seed
                settings = settings.but(seed=lines.constants.seed)
            journal.write(self._file, lines)
            dropped = _dropped_from(start, lines, typed) if start else []
        # A value that may be a secret is not written to the options file.
        safe = [f"{name}={value}" for name, value in settings.for_the_log()["env"].items()]
        typed["env"] = [it for it in typed.get("env", ()) if it in safe]
        self._write({"game": str(settings.game), "typed": typed, "saved": old.get("saved", "")})
        self.close()
        self._game = opened = OpenGame(settings, self._file, self._on_pulse)
        opened.get_ready()
        opened.news["dropped"] = dropped
        answer = self._look()
        if source:  # The source file still has any lines after a failed one, so they can go.
            journal.write(self._file, opened.lines)
            self._write(self._read() | {"saved": text_of(opened.lines)})
        return answer

    def _look(self, *, as_json: bool = False, picture: bool = False, find: str = "") -> Answer:
        game, file = self._opened(), self._file.with_name("picture.jpg")
        game.get_ready()
        display = game.session.launched.display
        if picture and (game.session.has_ended or not display.draws):
            raise SetupError(f"No picture: {display.why_no_pictures or 'the game has quit.'}")
        view = View.of(game.session, picture=file.as_posix() * picture)
        if picture and not view.sizes:
            raise SetupError(f"The game could not write {file}. Free some space.")
        rows = game.find(find) if find else view.rows()
        if picture:
            rows["picture"] = ["{}x{}, of a screen of {}x{}".format(*view.sizes)]
        return self._answer(rows, as_json=as_json)._replace(picture=str(file) * picture)

    def _do(self, lines: list[str]) -> Answer:
        game = self._opened()
        passed, rows = game.do("\n".join(lines))
        self._line_failed = not game.is_ready
        answer = self._answer(rows, is_news_last=True)
        return answer._replace(text="".join(f"{'ok':<9} {it}\n" for it in passed) + answer.text)

    def _undo(self, count: int) -> Answer:
        if "missed" in self._opened().news:
            return self._answer({})
        undone = "".join(f"{'undone':<9} {it}\n" for it in self._opened().undo(count))
        answer = self._look()
        return answer._replace(text=undone + answer.text)

    def _save(self, name: str, into: str | None, force: bool) -> Answer:
        game = self._opened()
        try:
            to = destination(game.settings, {"name": name, "into": into, "force": force}, name)
        except SetupError as error:
            raise SetupError(str(error).replace("--name", "NAME")) from None
        game.get_ready()
        if "missed" in game.news:
            return self._answer({})
        options = marker_options(game.settings.for_the_log())
        if self._read()["typed"].get("adapter") is None:
            options.pop("adapter", None)  # The test should use an adapter that is added later.
        text = saving.save(game, name, to.folder, options | to.options, force=force)
        self._write(self._read() | {"saved": text_of(game.lines)})
        return Answer(text)

    def _close(self) -> Answer:
        self.close()
        is_unsaved = self._is_unsaved()
        self._options.unlink()
        if is_unsaved:
            return Answer(f"Closed. Until the next `open` here, its lines are in {self._file}")
        write_files({self._file: None, files.clips_of(self._file): None}, force=True)
        return Answer("Closed.")

    def _opened(self) -> OpenGame:
        if self._game is None:
            options = self._read()
            settings = settings_for(Path(options["game"]), options["typed"])
            self._game = OpenGame(settings, self._file, self._on_pulse)
        return self._game

    def _is_unsaved(self) -> bool:
        try:
            lines = self._game.lines if self._game else journal.own_lines(self._file)
        except SetupError:  # A file that the lines include no longer exists.
            return True
        return bool(lines.steps) and text_of(lines) != self._read()["saved"]

    def _answer(self, rows: Rows, *, as_json: bool = False, is_news_last: bool = False) -> Answer:
        game = self._opened()
        news, game.news = game.news, {}
        at = [f"frame {game.frame}", counted(len(game.lines.steps), "line") + " kept"]
        parts = [*(rows, news)[:: 1 if is_news_last else -1], {"at": at}]
        entries = [(label, it) for part in parts for label, it in part.items() if it]
        text = json.dumps(dict(entries)) if as_json else "\n".join(_row(*it) for it in entries)
        return Answer(text, int("missed" in news))

    def _read(self) -> dict[str, Any]:
        return dict(json.loads(self._options.read_bytes()))

    def _write(self, options: dict[str, Any]) -> None:
        write_files({self._options: json.dumps(options)}, force=True)


def _dropped_from(source: Path, lines: Walkthrough, typed: dict[str, Any]) -> list[str]:
    """Describe what a session does not take over from the walkthrough that it starts with."""
    test, dropped = file_of_test(source), []
    if source.read_text("utf-8-sig").count("#") > text_of(lines).count("#"):
        dropped.append(f"the comments in {source.name}, which `save` will not write")
    if names := ", ".join(sorted(options_in(test, source.stem).keys() - {"walkthrough", *typed})):
        dropped.append(f"the options in the marker of {test.name} ({names}): give them to `open`")
    return dropped


def _row(label: str, entries: list[str]) -> str:
    entries = list(dict.fromkeys(entries))
    more = [f"and {len(entries) - _MAX_ENTRIES} more"] * (len(entries) > _MAX_ENTRIES)
    shown = (one_line(it, _MAX_ENTRY_LENGTH) for it in entries[:_MAX_ENTRIES])
    return f"{label:<9} {'; '.join([*shown, *more])}"


class _CallerLeft(Exception):
    """The caller has disconnected, so the line that is being played must be dropped."""


class _Server:
    """Accepts one caller at a time, and passes its command on to `_Commands`."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._key = folder, secrets.token_bytes(32)
        self._commands = _Commands(folder, self._check_the_caller)
        self._caller: Any = None

    def serve(self) -> None:
        """Answer commands until the session is closed or the idle time runs out."""
        idle = number_from_environment("PLAYTEST_SESSION_IDLE", _IDLE_SECONDS, "seconds")
        # This is a socket in a folder of the user's own, or on Windows a named pipe.
        listener = Listener(authkey=self._key, backlog=_MAX_WAITING_CALLERS)
        with listener, closing(self._commands):
            address = json.dumps([listener.address, self._key.hex()])
            write_whole(self._folder / ADDRESS_FILE, address, mode=0o600)
            is_open = True
            while is_open:
                timer = threading.Timer(min(idle, threading.TIMEOUT_MAX), self._stop, [listener])
                timer.daemon = True
                timer.start()
                with suppress(OSError, EOFError, AuthenticationError), listener.accept() as caller:
                    is_open = self._answer(caller, timer)
                timer.cancel()
                if is_open:
                    self._commands.replay_after_failure()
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
        except Exception:  # noqa: BLE001 (The session must survive any one command.)
            answer = Answer(f"{traceback.format_exc()}Please report this. No line is lost.", 2)
        self._caller = None
        with suppress(OSError):
            caller.send_bytes(json.dumps(answer).encode())
        return (self._folder / OPTIONS_FILE).exists()

    def _check_the_caller(self) -> None:
        """Raise if the caller has left. It sends one message, so any more means it has gone."""
        try:
            has_left = self._caller is not None and self._caller.poll()
        except OSError:
            has_left = True
        if has_left:
            raise _CallerLeft

    def _stop(self, listener: Listener) -> None:
        """End `serve` by connecting to it, since `Listener.accept` takes no timeout."""
        with suppress(OSError, EOFError), Client(listener.address, authkey=self._key) as server:
            server.send_bytes(b'["idle", {}]')


def main() -> None:
    """Serve the session of the working folder, unless another process already does."""
    allow_long_paths()
    folder = folder_for(Path.cwd().resolve())
    lock = FileLock(folder / "lock", timeout=0)
    with suppress(Timeout, KeyboardInterrupt), sigterm_as_interrupt(), lock:
        (folder / "pid").write_text(str(os.getpid()))
        _Server(folder).serve()
        shutil.rmtree(folder / "runs", ignore_errors=True)


if __name__ == "__main__":
    main()
