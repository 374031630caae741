"""Gives a recording's input to a fresh game, with no bot, and records that game in turn."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_playtest.assets import hooks_folder
from pytest_playtest.errors import SetupError
from pytest_playtest.events import Pictured
from pytest_playtest.godot import mishaps
from pytest_playtest.godot.cache import Say, explaining_disk_errors
from pytest_playtest.godot.launch import FPS, Live, launch
from pytest_playtest.godot.mishaps import Mishap
from pytest_playtest.godot.wire import Disconnected, Silence
from pytest_playtest.model import ScriptError, Stop
from pytest_playtest.replay.cues import Staging, cues_for
from pytest_playtest.replay.recording import Recording, start_recording
from pytest_playtest.settings import Settings

_START_SECONDS = 90
_EXIT_SECONDS = 5


@dataclass
class Playback:
    """What came of a replay."""

    recording: Recording
    fingerprint: str
    godot: str
    display: str
    why_no_pictures: str | None
    mishap: Mishap | None = None
    """The game's hang, crash or quit."""
    errors: list[tuple[int, ScriptError]] = field(default_factory=list)
    """The game's script errors, each with its frame."""
    pictures: list[Pictured] = field(default_factory=list)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A place for replays, which leave nothing behind."""
    with tempfile.TemporaryDirectory(prefix="playtest-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def play_back(
    original: Recording, settings: Settings, staging: Staging, scratch: Path, say: Say
) -> Playback:
    """Replay one recording, in a new folder under `scratch`."""
    __tracebackhide__ = True
    with explaining_disk_errors():
        folder = Path(tempfile.mkdtemp(dir=scratch))
        cues = folder / "cues.jsonl"
        with cues.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(cue) + "\n" for cue in cues_for(original, staging))
    profile = original.restore_profile(folder / "perfil")
    hooks = start_recording(folder, profile, thorough=staging.thorough)
    hooks["entry"] = "replay/player.gd"
    hooks["replay"] = {
        "cues": cues.as_posix(),
        "blind": staging.blind,
        "shoot": staging.pictures is not None,
        "watched": staging.watch_from is not None,
    }
    with launch(settings, profile, folder, say=say, hooks=hooks) as live:
        playback = Playback(
            Recording(folder=folder),
            live.fingerprint,
            live.engine.version,
            live.display.kind,
            live.display.why_no_pictures,
        )
        playback.mishap = _follow(live, playback, settings.hang_seconds)
    if playback.mishap and playback.mishap.stop == Stop.SETUP_ERROR:
        raise SetupError("\n".join(text for _, text in playback.mishap.lines))
    return playback


def _follow(live: Live, playback: Playback, hang_seconds: float) -> Mishap | None:
    patience = max(_START_SECONDS, hang_seconds)
    try:
        live.wire.accept(patience, lambda: live.process.status() is None)
        patience = hang_seconds * 3  # The first frame loads the game.
        while True:
            message = live.wire.receive(patience)
            patience = hang_seconds
            for fields in message["events"]:
                _take_event(fields, playback)
            if message["type"] != "pulse":
                break
    except Silence:
        return mishaps.hang(live.process, patience)
    except Disconnected as trouble:
        return mishaps.crash(live.process, str(trouble))
    if message["type"] == "quit":
        return mishaps.early_quit(live.process)
    live.process.wait(_EXIT_SECONDS)
    return None


def _take_event(fields: dict[str, Any], playback: Playback) -> None:
    if fields["kind"] == "screenshot":
        playback.pictures.append(Pictured(**fields, elapsed=round(fields["frame"] / FPS, 3)))
    elif fields["script"]:
        hooks = hooks_folder().as_posix()
        calls = [call for call in fields["stack"] if not call.startswith(hooks)]
        # Anything else went wrong in the adapter, or in a call that it made.
        if all(place.startswith("res://") for place in (fields["file"], *calls)):
            error = ScriptError.model_validate(fields | {"stack": calls})
            playback.errors.append((fields["frame"], error))
