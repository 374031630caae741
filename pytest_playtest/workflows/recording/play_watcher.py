"""Collects the input and the hooks' notes of a play session, live or by replaying a run."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from pytest_playtest.core.decisions import Action, Decision
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.skills import Arguments
from pytest_playtest.core.text import Printer, clock, one_line
from pytest_playtest.engine.recording import Line, Recording, recordings_in
from pytest_playtest.engine.session import Session, StoppedByPerson
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.steps import Check, Verb
from pytest_playtest.recording.avatars import avatars_in
from pytest_playtest.recording.insertion import merged_avatars
from pytest_playtest.recording.milestones import Milestone, TimedCheck
from pytest_playtest.recording.notes import Note
from pytest_playtest.recording.step_drafts import step_of_a_press
from pytest_playtest.recording.timeline import Press
from pytest_playtest.recording.walkthrough_builder import PlaySession
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.progress_line import ProgressLine
from pytest_playtest.run.replay.nondeterminism import find_risks, notices_speed, what_may_not_repeat
from pytest_playtest.run.replay.replayer import Instruction, ReplayOptions, instructions_for
from pytest_playtest.run.side_runs import scratch_run
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import action_of

_FRAMES_AT_A_TIME = 60 * FPS
# A run by the bot ends on the frame of its last stage, before a player could have seen that.
_EXTRA_FRAMES = 2 * FPS
# A replay may end just before a scene that came as the run was stopped.
_LAST_FRAMES = 10
# A scene may come this much earlier or later in a replay, which no player would notice.
_SCENE_LEEWAY_FRAMES = FPS // 2
_WATCH_A_PERSON = Action(skill="watch", seconds=11)
_NO_NODE = "  # only a position: it will not follow a node that is moved"


class _ReplayInput(NamedTuple):
    """The input that a walkthrough is made of, timed for the fresh game that it is given to."""

    cues: list[Instruction]
    marks: list[Instruction]
    """The milestones and checks that a person set. Each has the key "mark" or "check"."""
    last: int
    delay: int
    """How many frames later than in the recording that game got to the handover."""


def watch_a_person(
    run: Playthrough, on_handover: Callable[[], None], resumes: str, earlier: Path | None
) -> bool:
    """Lets a person play until F8 or the game's end, and returns whether they undid any steps.

    First the run's walkthrough is played fast, to the milestone `resumes`, and then what was not
    undone of an `earlier` run. All input is stored in the run's folder as it is given.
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
        original, options = recording_in(earlier), _replay_options(run.settings)
        own = _replay_input(original, options, now, is_resumed=is_resumed, keeps_stages=False)
        session.extras["for_the_tape"] += own.marks
        _watch(session, own.cues, own.last, Arguments(purpose="presses"), "Going back")
    if session.failure:
        raise PlaythroughFailed(run.verdict.fail(session.failure).text)
    on_handover()
    inputs, latest = _releases(session.recording), ""
    with suppress(StoppedByPerson):
        while not session.has_ended:
            rows = _for_the_panel(session.notes, latest)
            session.extras["recording"], latest = rows, rows[-1]["text"] if rows else latest
            session.notes.clear()
            action = _WATCH_A_PERSON.given(Arguments(seconds=10, purpose="person", inputs=inputs))
            session.step(Decision(action=action, rationale="a person plays"), "test")
            inputs = ()
    session.stopped = False
    for variable in sorted({mask[1:] for _, mask in run.settings.masks if mask.startswith("$")}):
        run.say(f"A secret field's text is not kept. The test takes it from {variable}.")
    return any(line.back_to is not None for line in session.recording.lines())


def watch_a_run(
    folder: Path,
    settings: Settings,
    say: Printer,
    *,
    keeps_stages: bool,
    to_the_end: bool,
    opening: Path | None = None,
) -> PlaySession:
    """Replays a run's input twice: to find the avatar, and then to note what each press does.

    With `keeps_stages`, its stages are milestones. Unless `to_the_end`, the recording ends at the
    last stage. `opening` is the walkthrough that handed over to a person in that run.
    """
    original = recording_in(folder)
    with _replay(settings, say, opening) as session:
        first, options = session.observation.frame, _replay_options(settings)
        own = _replay_input(
            original, options, first, is_resumed=bool(opening), keeps_stages=keeps_stages
        )
        last = own.last + (0 if to_the_end else _EXTRA_FRAMES)
        sums = _watch(session, own.cues, last, Arguments(purpose="movements"), "Replaying")
    avatars = avatars_in(sums[-1].movements, sums[-1].presses) if sums else ()
    avatars = merged_avatars(files.load(opening).constants.avatars if opening else (), avatars)
    marks = [Milestone(it["frame"], it["mark"]) for it in own.marks if "mark" in it]
    picks = [TimedCheck(it["frame"], Check(**it["check"])) for it in own.marks if "check" in it]
    with _replay(settings, say, opening) as session:
        due = _by_frame([*own.cues, *own.marks])
        known = tuple(it.model_dump() for it in avatars)
        language = session.look_up(Lookup()).language
        arguments = Arguments(purpose="changes", avatars=known)
        notes = _watch(session, due, last, arguments, "Making the steps")
        language = session.look_up(Lookup()).language or language
        has_quit = session.failure is not None and session.failure.is_a_clean_quit
        last = session.observation.frame + has_quit
        _check_that_it_repeats(original, session, marks, own.delay)
    check_its_scenes(original, notes, own.last, own.delay)
    if opening and notes:
        # What showed at the handover was caused by the earlier steps, so it is no change.
        as_before = notes[0].but(scenes=None, words={}, labels={})
        notes[:1] = notes[0].but(frame=first - 1), as_before
    marks = [mark for mark in marks if mark.frame <= last + 1]
    return PlaySession(
        own.cues, notes, first, last, avatars, marks, to_the_end, has_quit, language, picks
    )


def _begin(run: Playthrough) -> Session:
    """Launches the game, and plays the run's walkthrough if it has one."""
    game = run.launch(run.new_profile())
    if run.walkthrough:
        bot = run.new_bot(game)
        for milestone in run.walkthrough.milestones:
            bot.reach(milestone)
    run.beliefs.knows_the_way = True
    assert run.session is not None
    return run.session


@contextmanager
def _replay(settings: Settings, say: Printer, opening: Path | None) -> Iterator[Session]:
    # Only written steps may need the adapter.
    given = {"walkthrough": opening} if opening else {"adapter": None}
    with scratch_run(settings, say, allow_errors=("",), **given) as run:
        session = _begin(run)
        if session.failure:
            raise PlaythroughFailed(run.verdict.fail(session.failure).text)
        yield session
        for error in session.own_errors[:1]:
            say(f"Steps may be missing, as playtest's hooks had an error. Please report: {error}")


def _replay_options(settings: Settings) -> ReplayOptions:
    return ReplayOptions(reads_clock=notices_speed(find_risks(settings)))


def _watch(
    session: Session, cues: Sequence[Instruction], last: int, arguments: Arguments, title: str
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
    original: Recording, session: Session, marks: list[Milestone], delay: int
) -> None:
    """Fails if the replay is in another state than the run was at one of its milestones."""
    theirs = _states_at(original, [mark.frame - delay for mark in marks])
    ours = _states_at(session.recording, [mark.frame for mark in marks])
    for mark, before, was, now in zip(marks, [{}, *theirs], theirs, ours, strict=False):
        news = [k for k, v in was.items() if isinstance(v, bool | str) and before.get(k, v) != v]
        differing = [name for name in news if now.get(name, was[name]) != was[name]]
        if len(differing) * 2 > len(news):
            name = differing[0]
            raise PlaythroughFailed(
                f'The run\'s input no longer leads to "{one_line(mark.name)}": {name} is '
                f"{now[name]!r}, and was {was[name]!r}. The game has changed, or does not repeat; "
                "`playtest replay` shows which. Record from a newer run."
            )


def check_its_scenes(original: Recording, notes: Sequence[Note], last: int, delay: int) -> None:
    """Fails if the replay's `notes` show another scene than the run had at the same time.

    The replay ends on the frame `last`, and is `delay` frames behind the run.
    """
    visits = [(it.frame, Path(it.scenes[0]).stem) for it in notes if it.scenes]
    frames, scene, since = [frame for frame, _ in visits], "", 0
    for line in (it for it in original.lines() if it.state is not None):
        frame = line.frame + delay
        if line.state and "scene" in line.state:
            scene, since = line.state["scene"], frame
        if not (scene and visits and frames[0] <= frame <= last and since < last - _LAST_FRAMES):
            continue
        first = max(bisect(frames, frame - _SCENE_LEEWAY_FRAMES) - 1, 0)
        ours = [name for _, name in visits[first : bisect(frames, frame + _SCENE_LEEWAY_FRAMES)]]
        # The notes have "" if the tree has no current scene, or one that was made in code. The run
        # then names a node or the player's scene, so there is nothing to compare.
        if scene not in ours and "" not in ours:
            raise PlaythroughFailed(
                f"Played again, the input leads elsewhere: at {clock(line.frame / FPS)} the scene "
                f'was "{one_line(scene)}", and now it is "{one_line(ours[-1])}". The game has '
                f"changed, or does not repeat: `playtest replay {original.folder}` shows where "
                "the two differ."
            )


def _states_at(recording: Recording, frames: list[int]) -> list[dict[str, object]]:
    """Returns the state at the first regular sample from each frame on, while there is one."""
    states: list[dict[str, object]] = []
    state: dict[str, object] = {}
    for line in recording.lines():
        state |= line.state or {}
        is_regular = line.state is not None and line.frame % (2 * FPS) == 0
        while is_regular and len(states) < len(frames) and line.frame >= frames[len(states)]:
            states.append(dict(state))
    return states


def _for_the_panel(notes: Sequence[dict[str, Any]], latest: str) -> list[dict[str, Any]]:
    """Returns a row of the panel for each press. Repeated presses of a key share one row."""
    rows = []
    for note in (Note.model_validate(it) for it in notes if it["kind"] == "press"):
        step = step_of_a_press(Press(note))
        has_no_node = step.target is not None and step.target.is_a_point
        text = one_line(action_of(step)) + _NO_NODE * has_no_node
        if text != latest or step.verb not in (Verb.PRESS, Verb.TYPE):
            rows.append({"frame": note.frame, "text": text})
        latest = text
    return rows


def recording_in(folder: Path) -> Recording:
    """Returns the input recording of a run, which must have begun with a new game."""
    recordings = recordings_in(folder)
    if not recordings:
        name = Recording(folder=folder).file.name
        raise SetupError(f"{folder} has no {name}. Name a run's folder.")
    if recordings[0].profile.exists():
        raise SetupError(
            f"{folder} began from a save, and a walkthrough begins with a new game. Take a run "
            "that was played without start_at."
        )
    return recordings[0]


def _replay_input(
    recording: Recording, options: ReplayOptions, now: int, *, is_resumed: bool, keeps_stages: bool
) -> _ReplayInput:
    """Returns the input since the handover that was not undone, for a game at the frame `now`."""
    lines, every = list(recording.lines()), list(instructions_for(recording, options))
    start = next(n for n, it in enumerate(lines) if it.resumes) if is_resumed else 0
    began = lines[start].frame if is_resumed else 0
    delay = now - began if is_resumed else 0
    undone = next((it.back_to for it in lines if it.back_to is not None), None)
    last = every[-1]["frame"] if undone is None else undone
    cues = [_cue(it, "window") for it in lines[:start] if it.window]
    marks, named = [], {it.stage for it in lines[:start]} if keeps_stages else set()
    for line in (it for it in lines[start:] if undone is None or it.frame < undone):
        cues += [_cue(line, "input", "window")] if line.input or line.window else []
        marks += [_cue(line, "check")] if line.check else []
        if (name := line.mark or (line.stage if keeps_stages else "")) and name not in named:
            named.add(name)
            marks.append({"frame": line.frame, "mark": name})
    cues += [it for it in every if "hold_msec" in it and it["frame"] >= began]
    cues, marks = (
        _by_frame([it | {"frame": max(it["frame"] + delay, now)} for it in each])
        for each in (cues, marks)
    )
    return _ReplayInput(cues, marks, last + delay, delay)


def _by_frame(cues: Sequence[Instruction]) -> list[Instruction]:
    """Sorts replay instructions by frame."""
    return sorted(cues, key=lambda cue: cue["frame"])


def _releases(recording: Recording) -> tuple[Instruction, ...]:
    """Returns the input that releases everything that is held down at the end of a recording."""
    fields = ("kind", "keycode", "physical_keycode", "button_index", "axis")
    events = (it.input for it in recording.lines() if it.input)
    down = {tuple(map(event.get, fields)): event for event in events}
    held = (it for it in down.values() if it.get("pressed") or it.get("axis_value"))
    up = {"pressed": False, "echo": False, "axis_value": 0, "button_mask": 0}
    return tuple({"frame": 0, "input": it | up} for it in held)


def _cue(line: Line, *fields: str) -> Instruction:
    return line.model_dump(include={"frame", *fields}, exclude_unset=True)
