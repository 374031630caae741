"""What `playtest record` and the TEST window's Record have in common."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pytest_playtest.cli import shared
from pytest_playtest.cli.destination import Destination, destination
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Category
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.shell import command_line
from pytest_playtest.engine.display import require_desktop
from pytest_playtest.recording.splicing import Source
from pytest_playtest.run.options import checked, overlaid
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.keeping import file_of_test
from pytest_playtest.workflows.recording.own_input import recording_in
from pytest_playtest.workflows.recording.recorder import Written, record
from pytest_playtest.workflows.recording.resuming import resume, resumed
from pytest_playtest.workflows.recording.watching import watch_a_person, watch_a_run
from pytest_playtest.workflows.recording.written_test import options_in

# Without these options, the game would not play as it did, so the test gets them.
_NEEDED = ("env", "allow_errors", "network")
_MARKED = {*_NEEDED, "adapter", "seed", "language", "stand_ins"}
_BY_A_PERSON = {
    "display": "window",
    "pace": "real",
    "mode": "robot",
    "assist": (),
    "strict": False,
    "start_at": "",
    "blind_replay": False,
    "keep": False,
}


def record_a_person(
    settings: Settings, typed: Mapping[str, Any], on_launch: Callable[[], None] = lambda: None
) -> Written:
    """Raises PlaythroughFailed if the test does not pass."""
    to, milestone = destination(settings, typed, "story"), typed.get("resume")
    settings = _as_its_test(settings, to, milestone)
    require_desktop("Recording", "Without one, take the input of an earlier run with --from RUN.")
    shared.say("Play the game. F7 marks a milestone, and F8 ends the recording.")
    folders: list[Path] = []

    def begin() -> None:
        shared.say(f"If anything goes wrong, nothing is lost: {_again(run.folder, typed)}")
        if not folders:
            on_launch()
        folders.append(run.folder)

    with resumed(to.file, milestone) as old:
        own, goes_back = settings.but(**_BY_A_PERSON, walkthrough=old and old.opening), True
        try:
            while goes_back:
                with shared.playing(own, "playtest record") as run:
                    run.cross_check = None
                    run.hooks |= old.for_the_hooks if old else {}
                    earlier = folders[-1] if folders else None
                    goes_back = watch_a_person(run, begin, milestone or "", earlier)
        except PlaythroughFailed as failure:
            if not folders:
                cure = _cure(own.walkthrough, run) if own.walkthrough else ""
                raise PlaythroughFailed(f"{failure}{cure}") from None
            shared.say(f"{failure}\nWhat was played until then is kept.")
    needed = [name for name in _NEEDED if typed.get(name)]
    has_stages = settings.adapter is not None
    return _keep(folders[-1], settings, to, typed, needed, has_stages, to_the_end=True)


def record_a_run(source: Path, game: Path | None, typed: Mapping[str, Any]) -> Written:
    """The same, from the input in a run's folder."""
    folder, run = shared.open_run(source)
    settings = shared.settings_like(folder, run, game, typed)
    to, milestone = destination(settings, typed, "story"), typed.get("resume")
    settings = _as_its_test(settings, to, milestone)
    if milestone not in (None, "start", *(it.resumes for it in recording_in(folder).lines())):
        raise SetupError(
            f'{folder} was not recorded with --resume "{milestone}". Take the command that its '
            "recording printed, or leave out --from."
        )
    had_an_adapter = bool(run.started.settings.get("adapter"))
    to_the_end = run.started.name == "playtest record" or not had_an_adapter
    return _keep(folder, settings, to, typed, _NEEDED, had_an_adapter, to_the_end=to_the_end)


def _as_its_test(settings: Settings, to: Destination, milestone: str | None) -> Settings:
    """For --resume, the settings with which the walkthrough's test plays the game."""
    # What a person gives is recorded as it is, whatever device the tests are limited to.
    settings = settings.but(device="any")
    if milestone is None:
        return settings
    if not to.file.is_file():
        others = shared.listed(sorted(it.stem for it in to.folder.glob(f"*{files.SUFFIX}")))
        cure = f"--name takes: {others}" if others else "Name its folder with --into, or record it"
        raise SetupError(f"There is no {to.file} to resume. {cure}.")
    source, test = Source.read(to.file), file_of_test(to.file)
    source.place_after(milestone)
    marked = options_in(test, to.name)
    given = {
        it: checked(it, marked[it], f"{it} in {test}", settings.root) for it in _MARKED & {*marked}
    }
    options = overlaid({"env": settings.env, "allow_errors": settings.allow_errors}, given)
    return settings.but(**options, old_dice=source.loaded.old_dice)


def _again(run: Path, typed: Mapping[str, Any]) -> str:
    names = ("adapter", "name", "into", "resume") if typed.get("resume") else ()
    words = (word for it in names if typed.get(it) for word in (f"--{it}", str(typed[it])))
    return command_line(["playtest", "record", "--from", str(run), *words])


def _cure(opening: Path, run: Playthrough) -> str:
    """For a walkthrough that did not get as far as the person's turn."""
    if run.verdict.diagnosis and run.verdict.diagnosis.category is Category.SETUP:
        return ""
    names, wanted = ["start", *files.load(opening).milestones], run.verdict.wanted
    passed = names[1 : names.index(wanted, 1)] if wanted in names[1:] else []
    # "end" would stand for the end of the whole file.
    last = next((it for it in reversed(passed) if it != "end"), "start")
    return (
        f"\n{opening.name} stops before you can take over, so nothing was recorded or changed. "
        f"Resume it earlier, with {command_line(['--resume', last])}"
    )


def _keep(
    run: Path,
    settings: Settings,
    to: Destination,
    typed: Mapping[str, Any],
    needed: Sequence[str],
    keeps_stages: bool,
    *,
    to_the_end: bool,
) -> Written:
    say, logged = cache(shared.say), settings.for_the_log()
    options = to.options | {name: logged[name] for name in needed if logged[name]}
    not_lost = f"The play is not lost: {_again(run, typed)}"
    try:
        with resumed(to.file, typed.get("resume")) as old:
            opening = old.opening if old else None
            play = watch_a_run(
                run,
                settings,
                say,
                keeps_stages=keeps_stages,
                to_the_end=to_the_end,
                opening=opening,
            )
        if old:
            recorded = resume(play, settings, old, run, say)
        else:
            recorded = record(play, settings, to.name, to.folder, say, options, force=to.force)
    except SetupError as error:
        raise SetupError(f"{error}\n{not_lost}") from None
    except KeyboardInterrupt:
        shared.say(not_lost)
        raise
    if recorded.trouble:
        raise PlaythroughFailed(f"The test does not pass.\n{recorded.trouble}")
    return recorded
