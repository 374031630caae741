"""Watches somebody play: a person in a window, or the input of an earlier run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_playtest.core.beats import Beat, Lookup
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import Arguments
from pytest_playtest.core.steps import Action, Decision
from pytest_playtest.core.text import clock, counted, one_line
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.recording import Recording, recordings_in
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.run.plain_run import PlainRun
from pytest_playtest.run.replay.cues import Staging, cues_for
from pytest_playtest.run.replay.suspects import find_suspects, tells_time, what_may_not_repeat
from pytest_playtest.walkthroughs.cutting.draft import Draft
from pytest_playtest.walkthroughs.cutting.tape import Cue, Tape
from pytest_playtest.walkthroughs.writing import action_of
from pytest_playtest.workflows.scratch import scratch_run

_STRETCH_FRAMES = 20 * FPS
_AFTERMATH_FRAMES = 30
_BEATS_FOR_THE_PANEL = 1000
_BY_A_PERSON = Action(skill="witness", target="person", seconds=11).given(Arguments(seconds=10))


@dataclass
class Watched:
    """What was seen of one play."""

    beats: list[Beat]
    tape: Tape
    language: str
    to_the_end: bool = True
    """Whether what was played after the last milestone is worth a test too."""


def watch_a_person(run: PlainRun, on_launch: Callable[[], None]) -> Watched:
    """Until F8, or until the game ends. The run's folder has all the input as it is given."""
    run.hooks |= {"records": True, "only_stages": True}
    for source in what_may_not_repeat(run.settings):
        run.say(f"This game may not repeat, and a recording may go astray: it uses {source}.")
    run.launch(run.new_profile())
    on_launch()
    session = run.session
    assert session is not None
    run.beliefs.knows_the_way = True
    first, language = session.observation.frame, ""
    with suppress(StoppedByPerson):
        while not session.has_ended:
            language = session.look_up(Lookup()).language or language
            session.extras["recording"] = _for_the_panel(session)
            session.step(Decision(action=_BY_A_PERSON, rationale="a person plays"), "test")
    session.stopped = False
    for variable in sorted({mask[1:] for _, mask in run.settings.masks if mask.startswith("$")}):
        run.say(f"A secret field's text is not kept. The test takes it from {variable}.")
    cues = cues_for(session.recording, Staging())
    return Watched(session.beats, Tape(cues, first, session.beats), language)


def watch_a_run(folder: Path, settings: Settings, say: Say, *, keeps_stages: bool) -> Watched:
    """Give a run's input to a fresh game with no adapter. Its stages may serve as milestones."""
    original = _recording_in(folder)
    staging = Staging(keeps_time=tells_time(find_suspects(settings)))
    cues = [cue for cue in cues_for(original, staging) if not {"sample", "look"} & {*cue}]
    marks = _marks_in(original, keeps_stages=keeps_stages)
    last = cues[-1]["frame"] + _AFTERMATH_FRAMES
    cues = sorted([*marks, *cues], key=lambda cue: cue["frame"])
    with scratch_run(settings, say, adapter=None, allow_errors=("",)) as run:
        run.beliefs.knows_the_way = True
        run.launch(run.new_profile())
        session = run.session
        assert session is not None
        first, language, given = session.observation.frame, "", 0
        while (now := session.observation.frame) < last and not session.has_ended:
            language = session.look_up(Lookup()).language or language
            end = min(now + _STRETCH_FRAMES, last)
            due = [cue for cue in cues[given:] if cue["frame"] < end]
            given += len(due)
            inputs = tuple(cue | {"frame": max(cue["frame"] - now, 0)} for cue in due)
            action = Action(skill="witness", seconds=(end - now) / FPS + 1)
            action = action.given(Arguments(inputs=inputs, seconds=(end - now) / FPS))
            session.step(Decision(action=action, rationale="the run's input"), "test")
        if session.failure and not session.beats:
            raise PlaythroughFailed(run.verdict.fail(session.failure).text)
        _check_that_it_repeats(original, session, marks)
        beats = session.beats + _marks_at_the_very_end(marks, session)
    return Watched(beats, Tape(cues, first, beats), language, to_the_end=not keeps_stages)


def _recording_in(folder: Path) -> Recording:
    recordings = recordings_in(folder)
    if not recordings:
        raise SetupError(
            f"{folder} has no {Recording(folder=folder).file.name}. Name a run's folder."
        )
    if recordings[0].profile.exists():
        raise SetupError(
            f"{folder} began from a save, and a walkthrough begins with a new game. Take a run "
            "that was played without start_at."
        )
    return recordings[0]


def _marks_in(recording: Recording, *, keeps_stages: bool) -> list[Cue]:
    """Each name where it first comes. Those that a person gave outrank the scenes' own."""
    lines = [line for line in recording.lines() if line.mark or line.stage]
    keeps_stages |= not any(line.mark for line in lines) and len({it.stage for it in lines}) > 1
    first: dict[str, int] = {}
    for line in lines:
        if name := line.mark or (line.stage if keeps_stages else ""):
            first.setdefault(name, line.frame)
    return [{"frame": frame, "mark": name} for name, frame in first.items()]


def _marks_at_the_very_end(marks: list[Cue], session: Session) -> list[Beat]:
    """A game may quit on the frame on which it reaches its last stage."""
    noted, frame = {it.text for it in session.beats if it.kind == "mark"}, session.observation.frame
    late = (cue for cue in marks if cue["mark"] not in noted and cue["frame"] <= frame + 1)
    return [Beat(kind="mark", frame=frame, text=cue["mark"]) for cue in late]


def _check_that_it_repeats(original: Recording, session: Session, marks: list[Cue]) -> None:
    """A stage's name must not be given to a play that never got there."""
    theirs = _states_at(original, [cue["frame"] for cue in marks])
    ours = _states_at(session.recording, [cue["frame"] for cue in marks])
    for cue, before, was, now in zip(marks, [{}, *theirs], theirs, ours, strict=False):
        news = [k for k, v in was.items() if isinstance(v, bool | str) and before.get(k, v) != v]
        parted = [name for name in news if now.get(name, was[name]) != was[name]]
        if len(parted) * 2 > len(news):
            raise PlaythroughFailed(
                f'The run\'s input no longer leads to "{one_line(cue["mark"])}": {parted[0]} is '
                f"{now[parted[0]]!r}, and was {was[parted[0]]!r}. The game has changed, or does "
                "not repeat; `playtest replay` tells which. Record from a newer run."
            )


def _states_at(recording: Recording, frames: list[int]) -> list[dict[str, object]]:
    """As of the first regular sample from each frame on, or else the last."""
    states: list[dict[str, object]] = []
    state: dict[str, object] = {}
    for line in recording.lines():
        state |= line.state or {}
        is_regular = line.state is not None and line.frame % (2 * FPS) == 0
        while is_regular and len(states) < len(frames) and line.frame >= frames[len(states)]:
            states.append(dict(state))
    return states


def _for_the_panel(session: Session) -> dict[str, object]:
    beats = session.beats[-_BEATS_FOR_THE_PANEL:]
    level = next((it for it in session.beats[::-1] if it.level), None)
    beats = [level, *beats] if level and level not in beats else beats
    marks = sum(beat.kind == "mark" for beat in session.beats)
    count = f"{clock(session.observation.elapsed)}  \u00b7  {counted(marks, 'milestone')}"
    return {"count": count, "steps": [one_line(action_of(it)) for it in Draft.glance(beats)]}
