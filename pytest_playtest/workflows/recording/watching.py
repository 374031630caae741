"""Watches somebody play: a person in a window, or the input of an earlier run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import Arguments
from pytest_playtest.core.steps import Action, Decision
from pytest_playtest.core.text import clock, one_line
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.recording import Recording, recordings_in
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.steps import Verb
from pytest_playtest.recording.avatars import avatars_in
from pytest_playtest.recording.drafting import Play
from pytest_playtest.recording.lines import step_of_a_press
from pytest_playtest.recording.milestones import Mark
from pytest_playtest.recording.notes import Note
from pytest_playtest.recording.timeline import Press
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.progress_line import ProgressLine
from pytest_playtest.run.replay.cues import Cue, Staging, cues_for
from pytest_playtest.run.replay.suspects import find_suspects, tells_time, what_may_not_repeat
from pytest_playtest.run.side_runs import scratch_run
from pytest_playtest.walkthroughs.writing import action_of

_FRAMES_AT_A_TIME = 60 * FPS
# A run by the bot ends on the frame of its last stage, before a player could have seen that.
_AFTERMATH_FRAMES = 2 * FPS
# A replay may end just before a scene that came as the run was stopped.
_LAST_FRAMES = 10
_BY_A_PERSON = Action(skill="watch", seconds=11).given(Arguments(seconds=10, purpose="person"))
_BARE = "  # no node there: it will not follow a move"


def watch_a_person(run: Playthrough, on_launch: Callable[[], None]) -> None:
    """Until F8, or until the game ends. The run's folder has all the input as it is given."""
    run.hooks |= {"records": True, "only_stages": True}
    for source in what_may_not_repeat(run.settings):
        run.say(f"This game may not repeat, and a recording may go astray: it uses {source}.")
    run.launch(run.new_profile())
    on_launch()
    session = run.session
    assert session is not None
    run.beliefs.knows_the_way = True
    with suppress(StoppedByPerson):
        while not session.has_ended:
            session.extras["recording"] = list(_for_the_panel(session.notes))
            session.notes.clear()
            session.step(Decision(action=_BY_A_PERSON, rationale="a person plays"), "test")
    session.stopped = False
    for variable in sorted({mask[1:] for _, mask in run.settings.masks if mask.startswith("$")}):
        run.say(f"A secret field's text is not kept. The test takes it from {variable}.")


def watch_a_run(
    folder: Path, settings: Settings, say: Say, *, keeps_stages: bool, to_the_end: bool
) -> Play:
    """Give a run's input to a fresh game with no adapter. Its stages may serve as milestones.

    It is played once before that, to see what the input moves. Unless `to_the_end`, the
    last stage is where the play ends.
    """
    original = _recording_in(folder)
    staging = Staging(keeps_time=tells_time(find_suspects(settings)))
    every = list(cues_for(original, staging))
    cues = [cue for cue in every if {"input", "window", "hold_msec"} & {*cue}]
    marks = _marks_in(original, keeps_stages=keeps_stages)
    last = every[-1]["frame"] + (0 if to_the_end else _AFTERMATH_FRAMES)
    with _replay(settings, say) as session:
        sums = _watch(session, cues, last, Arguments(purpose="movements"), "Finding the player")
    avatars = avatars_in(sums[-1].movements, sums[-1].presses) if sums else ()
    with _replay(settings, say) as session:
        first = session.observation.frame
        cues = [cue | {"frame": max(cue["frame"], first)} for cue in cues]
        marks = [mark._replace(frame=max(mark.frame, first)) for mark in marks]
        due = sorted([*cues, *({"frame": it.frame, "mark": True} for it in marks)], key=_frame)
        known = tuple(it.model_dump() for it in avatars)
        language = session.look_up(Lookup()).language
        notes = _watch(
            session, due, last, Arguments(purpose="changes", avatars=known), "Cutting steps"
        )
        language = session.look_up(Lookup()).language or language
        has_quit = session.failure is not None and session.failure.is_a_clean_quit
        last = session.observation.frame + has_quit
        _check_that_it_repeats(original, session, marks)
        if not keeps_stages:
            _check_its_scenes(original, session, settings.game)
    marks = [mark for mark in marks if mark.frame <= last + 1]
    return Play(cues, notes, first, last, avatars, marks, to_the_end, has_quit, language)


@contextmanager
def _replay(settings: Settings, say: Say) -> Iterator[Session]:
    with scratch_run(settings, say, adapter=None, allow_errors=("",)) as run:
        run.beliefs.knows_the_way = True
        run.launch(run.new_profile())
        assert run.session is not None
        if run.session.failure:
            raise PlaythroughFailed(run.verdict.fail(run.session.failure).text)
        yield run.session


def _watch(
    session: Session, cues: Sequence[Cue], last: int, arguments: Arguments, title: str
) -> list[Note]:
    given, progress = 0, ProgressLine()
    while (now := session.observation.frame) < last and not session.has_ended:
        end, start = min(now + _FRAMES_AT_A_TIME, last), given
        while given < len(cues) and cues[given]["frame"] < end:
            given += 1
        inputs = tuple(cue | {"frame": max(cue["frame"] - now, 0)} for cue in cues[start:given])
        own = arguments.but(inputs=inputs, seconds=(end - now) / FPS)
        action = Action(skill="watch", seconds=own.seconds + 1).given(own)
        if progress.is_due(session.wall_seconds):
            progress.show(f"{title}: {clock(now / FPS)} of {clock(last / FPS)}")
        session.step(Decision(action=action, rationale="the run's input"), "test")
    progress.clear()
    return [Note.model_validate(note) for note in session.notes]


def _frame(cue: Cue) -> int:
    return int(cue["frame"])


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


def _marks_in(recording: Recording, *, keeps_stages: bool) -> list[Mark]:
    """Each name where it first comes."""
    first: dict[str, int] = {}
    for line in recording.lines():
        if name := line.mark or (line.stage if keeps_stages else ""):
            first.setdefault(name, line.frame)
    return [Mark(frame, name) for name, frame in first.items()]


def _check_that_it_repeats(original: Recording, session: Session, marks: list[Mark]) -> None:
    """A milestone's name must not be given to a play that never got there."""
    frames = [mark.frame for mark in marks]
    theirs, ours = _states_at(original, frames), _states_at(session.recording, frames)
    for mark, before, was, now in zip(marks, [{}, *theirs], theirs, ours, strict=False):
        news = [k for k, v in was.items() if isinstance(v, bool | str) and before.get(k, v) != v]
        parted = [name for name in news if now.get(name, was[name]) != was[name]]
        if len(parted) * 2 > len(news):
            raise PlaythroughFailed(
                f'The run\'s input no longer leads to "{one_line(mark.name)}": {parted[0]} is '
                f"{now[parted[0]]!r}, and was {was[parted[0]]!r}. The game has changed, or does "
                "not repeat; `playtest replay` tells which. Record from a newer run."
            )


def _check_its_scenes(original: Recording, session: Session, game: Path) -> None:
    """With no adapter a run's stages are its scenes, and the replay must go through the same."""
    names = {file.stem for file in game.rglob("*.tscn")}
    theirs = list(original.lines())
    ours = (line.stage for line in session.recording.lines())
    for line in theirs:
        is_in_time = line.frame < theirs[-1].frame - _LAST_FRAMES
        if line.stage in names and is_in_time and line.stage not in ours:
            raise PlaythroughFailed(
                f'Played again, the input does not lead to the scene "{line.stage}", which it '
                f"reached at {clock(line.frame / FPS)}. The game has changed, or does not repeat: "
                f"`playtest replay {original.folder}` tells where it goes another way."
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


def _for_the_panel(notes: Sequence[dict[str, Any]]) -> Iterator[str]:
    """The clicks and choices. Whether a key walks, pages or does more shows only afterwards."""
    for note in map(Note.model_validate, notes):
        step = step_of_a_press(Press(note))
        if note.kind == "press" and step.target and step.verb is not Verb.TYPE:
            yield one_line(action_of(step)) + _BARE * step.target.is_a_point
