"""What each command of a session does and answers, in the process that holds the game."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pytest_playtest.cli.destination import destination
from pytest_playtest.cli.session_client import OPTIONS_FILE, Answer
from pytest_playtest.cli.shared import settings_for
from pytest_playtest.core.environment import refuse_our_secrets
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import counted, one_line
from pytest_playtest.core.user_files import write_files
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.keeping import marker_options
from pytest_playtest.walkthroughs.writing import text_of
from pytest_playtest.workflows.session import journal, saving
from pytest_playtest.workflows.session.open_game import OpenGame
from pytest_playtest.workflows.session.view import Rows, View

_MOST_IN_A_ROW = 24
_LONGEST_ENTRY = 1000


class Commands:
    """The options file has the game, what was typed for `open`, and the text last saved."""

    def __init__(self, folder: Path, on_pulse: Callable[[], None]) -> None:
        self._options, self._file = folder / OPTIONS_FILE, folder / f"session{files.SUFFIX}"
        self._on_pulse = on_pulse
        self._game: OpenGame | None = None
        self._has_missed = False

    def carry_out(self, command: str, arguments: dict[str, Any]) -> Answer:
        """A command that breaks off leaves no game running, since it may have passed frames."""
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

    def prepare(self) -> None:
        """Use the time between two commands."""
        has_missed, self._has_missed = self._has_missed, False
        if has_missed:
            self.carry_out("look", {"is_told": False})

    def close(self) -> None:
        """End the game, and keep the session."""
        if self._game:
            self._game.close()

    def _open(self, game: str | None, source: str | None, typed: dict[str, Any]) -> Answer:
        old = self._read() if self._options.exists() else {}
        is_the_same = bool(old) and not source and game in (None, old["game"])
        if old and not is_the_same and self._is_unsaved():
            raise SetupError(
                "This folder's session has lines that are not saved. Save or close it."
            )
        typed = (old["typed"] if is_the_same else {}) | {
            name: value for name, value in typed.items() if value not in (None, [])
        }
        game = old["game"] if is_the_same else game
        settings = settings_for(Path(game) if game else None, typed | {"walkthrough": source})
        refuse_our_secrets(settings)
        if not is_the_same:
            start = settings.walkthrough if source else None
            lines = journal.own_lines(start) if start else Walkthrough()
            if lines.has_input and "seed" not in typed:
                typed["seed"] = lines.constants.seed
                settings = settings.but(seed=lines.constants.seed)
            journal.write(self._file, lines)
        # A value that may be a secret stays in this process.
        safe = [f"{name}={value}" for name, value in settings.for_the_log()["env"].items()]
        typed["env"] = [it for it in typed.get("env", ()) if it in safe]
        self._write({"game": str(settings.game), "typed": typed, "saved": old.get("saved", "")})
        self.close()
        self._game = opened = OpenGame(settings, self._file, self._on_pulse)
        answer = self._look()
        if source:  # Its own file has the lines from a miss on, so the session can drop them.
            journal.write(self._file, opened.lines)
            self._write(self._read() | {"saved": text_of(opened.lines)})
        return answer

    def _look(
        self, *, as_json: bool = False, picture: bool = False, find: str = "", is_told: bool = True
    ) -> Answer:
        game, file = self._opened(), self._file.with_name("picture.jpg")
        game.get_ready()
        if not is_told:
            return Answer("")
        display = game.session.live.display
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
        self._has_missed = not game.is_ready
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
            options.pop("adapter", None)  # An adapter that is written later should count.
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
        except SetupError:  # A file that it includes has gone.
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


def _row(label: str, entries: list[str]) -> str:
    entries = list(dict.fromkeys(entries))
    more = [f"and {len(entries) - _MOST_IN_A_ROW} more"] * (len(entries) > _MOST_IN_A_ROW)
    shown = (one_line(it, _LONGEST_ENTRY) for it in entries[:_MOST_IN_A_ROW])
    return f"{label:<9} {'; '.join([*shown, *more])}"
