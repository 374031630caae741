"""`playtest replay`: replays a run folder, and reports whether the game did the same again."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Stop
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.recording import Recording, recordings_in
from pytest_playtest.report import RunRecord
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.replay.differences import LAST_STAGE, Difference, Timeline, differences
from pytest_playtest.run.replay.nondeterminism import find_risks, likely_sources, notices_speed
from pytest_playtest.run.replay.replayer import ReplayOptions, ReplayResult, run_replay
from pytest_playtest.run.replay.screenshots import add_pictures, step_screenshots

_ENDINGS: dict[str, str] = {
    Stop.HANG: "a hang",
    Stop.CRASH: "a crash",
    Stop.GAME_QUIT: "the game's own quit",
}
_ORDERLY = "the end of the input"


@dataclass
class Rerun:
    """How a replay compares with its run."""

    frames: int = 0
    stages: list[str] = field(default_factory=list)
    difference: Difference | None = None
    reasons: list[tuple[str, str]] = field(default_factory=list)
    """What may explain the difference, as labelled lines."""
    failure: list[tuple[str, str]] = field(default_factory=list)
    """The hang, crash, quit or script errors that happened in the replay."""
    pictures: int = 0
    """How many screenshots the run folder gained."""


def rerun(
    folder: Path,
    record: RunRecord,
    settings: Settings,
    say: Printer,
    watch_from: float | None = None,
) -> Rerun:
    """Replay each launch of a run. The last is shown at real speed from `watch_from` seconds on."""
    recordings = recordings_in(folder)
    if not recordings:
        raise SetupError(f"{folder} has no {Recording(folder=folder).file.name}. Play again.")
    risks = find_risks(settings)
    options = ReplayOptions(reads_clock=notices_speed(risks))
    knows_stages = bool(settings.adapter) == bool(record.started.settings.get("adapter"))
    result = Rerun()
    with scratch_folder() as scratch:
        for recording in recordings:
            is_last = recording == recordings[-1]
            own = _for_last_launch(options, folder, record, watch_from) if is_last else options
            replay = run_replay(recording, settings, own, scratch, say)
            found = differences(
                recording, replay.recording, stages=knows_stages, reads_clock=options.reads_clock
            )
            found = [it for it in found if knows_stages or it.name != LAST_STAGE]
            track = Timeline(replay.recording)
            if is_last:
                found = _other_failure(record, replay, track.frame) + found
            result.frames += track.frame
            stages = [stage for _, stage in track.stages if knows_stages]
            result.stages = list(dict.fromkeys(result.stages + stages))
            result.failure = _failure_in(replay)
            if found:
                result.difference = min(found, key=lambda it: it.frame)
                result.reasons = _changes_since(record, replay) or [
                    ("source", likely_sources(risks, result.difference.name))
                ]
                return result
        result.pictures = add_pictures(folder, record, replay)
    return result


def _for_last_launch(
    options: ReplayOptions, folder: Path, record: RunRecord, watch_from: float | None
) -> ReplayOptions:
    recording, *others = recordings_in(folder)
    pictures = None
    if not (record.steps.step_pictures or others) and watch_from is None:
        pictures = step_screenshots(recording, record.steps.replayable(), record.frames)
    return replace(
        options,
        ends_itself=record.summary().stop in _ENDINGS,
        last_frame=record.frames,
        watch_from=None if watch_from is None else round(watch_from * FPS),
        pictures=pictures,
    )


def _other_failure(record: RunRecord, replay: ReplayResult, frame: int) -> list[Difference]:
    played = {(it.error.file, it.error.line): it.frame for it in record.errors}
    allowed = {(it.error.file, it.error.line) for it in record.allowed_errors}
    replayed = {(error.file, error.line): when for when, error in replay.errors}
    found = []
    for place, when in (replayed | played).items():
        if (place in played) != (place in replayed) and place not in allowed:
            was, now = ("raised" if place in it else "not raised" for it in (played, replayed))
            found.append(Difference(when, "the error at {}:{}".format(*place), was, now))
    stops = (record.summary().stop, replay.failure.stop if replay.failure else "")
    first, second = (_ENDINGS.get(stop, _ORDERLY) for stop in stops)
    # After a script error, the run's stop reason no longer says how the game ended.
    if first != second and not record.errors:
        found.append(Difference(frame, "the ending", first, second))
    return found


def _failure_in(replay: ReplayResult) -> list[tuple[str, str]]:
    errors = [("error", f"{it.file}:{it.line}: {it.message}") for _, it in replay.errors]
    return errors + list(replay.failure.lines if replay.failure else ())


def _changes_since(record: RunRecord, replay: ReplayResult) -> list[tuple[str, str]]:
    launched = record.launched
    if launched and launched.fingerprint != replay.fingerprint:
        return [("source", "the game's files have changed since the run")]
    if launched and launched.godot != replay.godot:
        return [("source", f"the run had Godot {launched.godot}, and this is {replay.godot}")]
    return []
