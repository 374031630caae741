"""Gives a recording's input to a fresh game, with no bot, and records that game in turn."""

import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import Errored, Event, Pictured
from pytest_playtest.core.failure import Failure, ScriptError, Stop
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.cache import Say, explaining_disk_errors
from pytest_playtest.engine.connection import Connection
from pytest_playtest.engine.launch import launch
from pytest_playtest.engine.recording import Recording
from pytest_playtest.run.replay.cues import Staging, cues_for


@dataclass
class Playback:
    """What came of a replay."""

    recording: Recording
    fingerprint: str
    godot: str
    failure: Failure | None = None
    """The game's hang, crash or quit."""
    errors: list[tuple[int, ScriptError]] = field(default_factory=list)
    """The game's script errors, each with its frame."""
    pictures: list[Pictured] = field(default_factory=list)

    def take(self, event: Event) -> None:
        """Keep an event, if a replay's result holds such."""
        if isinstance(event, Pictured):
            self.pictures.append(event)
        elif isinstance(event, Errored):
            self.errors.append((event.frame, event.error))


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
    recording = Recording.begin(folder, profile)
    hooks: dict[str, Any] = {"entry": "runtime/tape_player.gd", "thorough": staging.thorough}
    hooks["recording"] = recording.file.as_posix()
    hooks["shoots"] = staging.pictures is not None
    hooks["replay"] = {
        "cues": cues.as_posix(),
        "blind": staging.blind,
        "watched": staging.watch_from is not None,
    }
    with launch(settings, profile, folder, say=say, hooks=hooks) as live:
        playback = Playback(recording, live.fingerprint, live.engine.version)
        connection = Connection(live, settings, playback.take)
        if connection.open():
            connection.await_exit()
        playback.failure = connection.ending
    if playback.failure and playback.failure.stop == Stop.SETUP_ERROR:
        raise SetupError("\n".join(text for _, text in playback.failure.lines))
    return playback
