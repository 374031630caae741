"""Watches somebody play: a person in a window, or the input of an earlier run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import Arguments
from pytest_playtest.core.steps import Action, Decision
from pytest_playtest.core.text import clock, one_line
from pytest_playtest.engine.cache import Say
from pytest_playtest.engine.recording import Recording
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.steps import Check, Verb
from pytest_playtest.recording.avatars import avatars_in
from pytest_playtest.recording.drafting import Play
from pytest_playtest.recording.lines import step_of_a_press
from pytest_playtest.recording.milestones import Mark, Seen
from pytest_playtest.recording.notes import Note
from pytest_playtest.recording.splicing import merged_avatars
from pytest_playtest.recording.timeline import Press
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.progress_line import ProgressLine
from pytest_playtest.run.replay.cues import Cue, Staging
from pytest_playtest.run.replay.suspects import find_suspects, tells_time, what_may_not_repeat
from pytest_playtest.run.side_runs import scratch_run
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.writing import action_of
from pytest_playtest.workflows.recording.own_input import (
    in_order,
    own_input,
    recording_in,
    releases,
)

_FRAMES_AT_A_TIME = 60 * FPS
# A run by the bot ends on the frame of its last stage, before a player could have seen that.
_AFTERMATH_FRAMES = 2 * FPS
# A replay may end just before a scene that came as the run was stopped.
_LAST_FRAMES = 10
_BY_A_PERSON = Action(skill="watch", seconds=11)
_BARE = "  # no node there: it will not follow a move"


def watch_a_person(
    run: Playthrough, on_handover: Callable[[], None], resumes: str, earlier: Path | None
) -> bool:
    """Until F8, or until the game ends. The run's folder has all the input as it is given.

    First the run's walkthrough is played fast, to the milestone `resumes`, and then what was not
    taken back of an `earlier` run. Returns whether the person has taken steps back.
    """
    is_resumed = run.settings.walkthrough is not None
    run.hooks |= {"records": True, "only_stages": not is_resumed}
    run.hooks["catches_up"] = is_resumed or earlier is not None
    for source in () if earlier else what_may_not_repeat(run.settings):
        run.say(f"This game may not repeat, and a recording may go astray: it uses {source}.")
    session = _begin(run)
    now = session.observation.frame
    session.extras["for_the_tape"] = [{"frame": now, "resumes": resumes}] * is_resumed
    if earlier:
        original, staging = recording_in(earlier), _staging_for(run.settings)
        own = own_input(original, staging, now, is_resumed=is_resumed, keeps_stages=False)
        session.extras["for_the_tape"] += own.asides
        _watch(session, own.cues, own.last, Arguments(purpose="presses"), "Going back")
    if session.failure:
        raise PlaythroughFailed(run.verdict.fail(session.failure).text)
    on_handover()
    inputs, latest = releases(session.recording), ""
    with suppress(StoppedByPerson):
        while not session.has_ended:
            rows = _for_the_panel(session.notes, latest)
            session.extras["recording"], latest = rows, rows[-1]["text"] if rows else latest
            session.notes.clear()
            action = _BY_A_PERSON.given(Arguments(seconds=10, purpose="person", inputs=inputs))
            session.step(Decision(action=action, rationale="a person plays"), "test")
            inputs = ()
    session.stopped = False
    for variable in sorted({mask[1:] for _, mask in run.settings.masks if mask.startswith("$")}):
        run.say(f"A secret field's text is not kept. The test takes it from {variable}.")
    return any(line.back_to is not None for line in session.recording.lines())


def watch_a_run(
    folder: Path,
    settings: Settings,
    say: Say,
    *,
    keeps_stages: bool,
    to_the_end: bool,
    opening: Path | None = None,
) -> Play:
    """Give a run's input to a fresh game. Its stages may serve as milestones.

    It is played once before that, to see what the input moves. Unless `to_the_end`, the last stage
    is where the play ends. `opening` is the walkthrough that handed over to a person in that run.
    """
    original = recording_in(folder)
    with _replay(settings, say, opening) as session:
        first, staging = session.observation.frame, _staging_for(settings)
        own = own_input(
            original, staging, first, is_resumed=bool(opening), keeps_stages=keeps_stages
        )
        last = own.last + (0 if to_the_end else _AFTERMATH_FRAMES)
        sums = _watch(session, own.cues, last, Arguments(purpose="movements"), "Finding the player")
    avatars = avatars_in(sums[-1].movements, sums[-1].presses) if sums else ()
    avatars = merged_avatars(files.load(opening).constants.avatars if opening else (), avatars)
    marks = [Mark(it["frame"], it["mark"]) for it in own.asides if "mark" in it]
    picks = [Seen(it["frame"], Check(**it["check"])) for it in own.asides if "check" in it]
    with _replay(settings, say, opening) as session:
        due = in_order([*own.cues, *own.asides])
        known = tuple(it.model_dump() for it in avatars)
        language = session.look_up(Lookup()).language
        notes = _watch(
            session, due, last, Arguments(purpose="changes", avatars=known), "Cutting steps"
        )
        language = session.look_up(Lookup()).language or language
        has_quit = session.failure is not None and session.failure.is_a_clean_quit
        last = session.observation.frame + has_quit
        _check_that_it_repeats(original, session, marks, own.delay)
        if not keeps_stages:
            _check_its_scenes(original, session, settings.game, own.last - own.delay)
    if opening and notes:
        # What showed at the handover is the doing of the earlier steps, and is no news.
        as_before = notes[0].but(scenes=None, words={}, labels={})
        notes[:1] = notes[0].but(frame=first - 1), as_before
    marks = [mark for mark in marks if mark.frame <= last + 1]
    return Play(own.cues, notes, first, last, avatars, marks, to_the_end, has_quit, language, picks)


def _begin(run: Playthrough) -> Session:
    """Launch the game, and play the run's walkthrough if it has one."""
    game = run.launch(run.new_profile())
    if run.walkthrough:
        bot = run.new_bot(game)
        for milestone in run.walkthrough.milestones:
            bot.reach(milestone)
    run.beliefs.knows_the_way = True
    assert run.session is not None
    return run.session


@contextmanager
def _replay(settings: Settings, say: Say, opening: Path | None) -> Iterator[Session]:
    # Only written steps may need the adapter.
    given = {"walkthrough": opening} if opening else {"adapter": None}
    with scratch_run(settings, say, allow_errors=("",), **given) as run:
        session = _begin(run)
        if session.failure:
            raise PlaythroughFailed(run.verdict.fail(session.failure).text)
        yield session


def _staging_for(settings: Settings) -> Staging:
    return Staging(keeps_time=tells_time(find_suspects(settings)))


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


def _check_that_it_repeats(
    original: Recording, session: Session, marks: list[Mark], delay: int
) -> None:
    """A milestone's name must not be given to a play that never got there."""
    theirs = _states_at(original, [mark.frame - delay for mark in marks])
    ours = _states_at(session.recording, [mark.frame for mark in marks])
    for mark, before, was, now in zip(marks, [{}, *theirs], theirs, ours, strict=False):
        news = [k for k, v in was.items() if isinstance(v, bool | str) and before.get(k, v) != v]
        parted = [name for name in news if now.get(name, was[name]) != was[name]]
        if len(parted) * 2 > len(news):
            raise PlaythroughFailed(
                f'The run\'s input no longer leads to "{one_line(mark.name)}": {parted[0]} is '
                f"{now[parted[0]]!r}, and was {was[parted[0]]!r}. The game has changed, or does "
                "not repeat; `playtest replay` tells which. Record from a newer run."
            )


def _check_its_scenes(original: Recording, session: Session, game: Path, last: int) -> None:
    """With no adapter a run's stages are its scenes, and the replay must go through the same."""
    names = {file.stem for file in game.rglob("*.tscn")}
    ours = (line.stage for line in session.recording.lines())
    for line in original.lines():
        is_in_time = line.frame < last - _LAST_FRAMES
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


def _for_the_panel(notes: Sequence[dict[str, Any]], latest: str) -> list[dict[str, Any]]:
    """A row for each press. A key that is pressed again and again, as in paging, has only one."""
    rows = []
    for note in (Note.model_validate(it) for it in notes if it["kind"] == "press"):
        step = step_of_a_press(Press(note))
        is_bare = step.target is not None and step.target.is_a_point
        text = one_line(action_of(step)) + _BARE * is_bare
        if text != latest or step.verb not in (Verb.PRESS, Verb.TYPE):
            rows.append({"frame": note.frame, "text": text})
        latest = text
    return rows
