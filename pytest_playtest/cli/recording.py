"""Records a walkthrough and its test, for `playtest record` and the TEST window's Record."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pytest_playtest.cli.destination import Destination, destination
from pytest_playtest.cli.parameters import open_run, settings_like
from pytest_playtest.cli.terminal import listed, playing, say
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Category
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.shell import command_line
from pytest_playtest.engine.display import require_desktop
from pytest_playtest.recording.insertion import WalkthroughText
from pytest_playtest.run.options import checked, overlaid
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.new_files import file_of_test
from pytest_playtest.workflows.recording.play_watcher import (
    recording_in,
    watch_a_person,
    watch_a_run,
)
from pytest_playtest.workflows.recording.recorder import WrittenFiles, record
from pytest_playtest.workflows.recording.resume import resume, resumed
from pytest_playtest.workflows.recording.written_test import options_in

# The game plays differently without these options, so they are copied into the test's marker.
_COPIED_TO_TEST = ("env", "allow_errors", "network")
_READ_FROM_TEST = {*_COPIED_TO_TEST, "adapter", "seed", "language", "stand_ins"}
_WINDOW_SETTINGS = {
    "display": "window",
    "pace": "real",
    "mode": "robot",
    "assist": (),
    "strict": False,
    "start_at": "",
    "blind_replay": False,
    "keep": False,
}


def record_in_window(
    settings: Settings, typed: Mapping[str, Any], on_launch: Callable[[], None] = lambda: None
) -> WrittenFiles:
    """Make a test from what a person plays now. Raises PlaythroughFailed if that test fails."""
    to, milestone = destination(settings, typed, "story"), typed.get("resume")
    settings = _recording_settings(settings, to, milestone)
    require_desktop("Recording", "Without one, take the input of an earlier run with --from RUN.")
    say("Play the game. F7 marks a milestone, and F8 ends the recording.")
    folders: list[Path] = []

    def on_start() -> None:
        say(f"If anything goes wrong, nothing is lost: {_recovery_command(run.folder, typed)}")
        if not folders:
            on_launch()
        folders.append(run.folder)

    with resumed(to.file, milestone) as old:
        own, goes_back = settings.but(**_WINDOW_SETTINGS, walkthrough=old and old.opening), True
        try:
            while goes_back:
                with playing(own, "playtest record") as run:
                    run.cross_check = None
                    run.hooks |= old.for_the_hooks if old else {}
                    earlier = folders[-1] if folders else None
                    goes_back = watch_a_person(run, on_start, milestone or "", earlier)
        except PlaythroughFailed as failure:
            if not folders:
                cure = _resume_advice(own.walkthrough, run) if own.walkthrough else ""
                raise PlaythroughFailed(f"{failure}{cure}") from None
            say(f"{failure}\nWhat was played until then is kept.")
    needed = [name for name in _COPIED_TO_TEST if typed.get(name)]
    has_stages = settings.adapter is not None
    return _write_test(folders[-1], settings, to, typed, needed, has_stages, to_the_end=True)


def record_from_run(source: Path, game: Path | None, typed: Mapping[str, Any]) -> WrittenFiles:
    """Make a test from an earlier run's input. Raises PlaythroughFailed if that test fails."""
    folder, run = open_run(source)
    settings = settings_like(folder, run, game, typed)
    to, milestone = destination(settings, typed, "story"), typed.get("resume")
    settings = _recording_settings(settings, to, milestone)
    if milestone not in (None, "start", *(it.resumes for it in recording_in(folder).lines())):
        raise SetupError(
            f'{folder} was not recorded with --resume "{milestone}". Take the command that its '
            "recording printed, or leave out --from."
        )
    had_an_adapter = bool(run.started.settings.get("adapter"))
    to_the_end = run.started.name == "playtest record" or not had_an_adapter
    return _write_test(
        folder, settings, to, typed, _COPIED_TO_TEST, had_an_adapter, to_the_end=to_the_end
    )


def _recording_settings(settings: Settings, to: Destination, milestone: str | None) -> Settings:
    """Return the settings to record with. With --resume, those of the existing test apply."""
    # A person may record with any device, even if the tests are limited to one.
    settings = settings.but(device="any")
    if milestone is None:
        return settings
    if not to.file.is_file():
        others = listed(sorted(it.stem for it in to.folder.glob(f"*{files.SUFFIX}")))
        cure = f"--name takes: {others}" if others else "Name its folder with --into, or record it"
        raise SetupError(f"There is no {to.file} to resume. {cure}.")
    source, test = WalkthroughText.read(to.file), file_of_test(to.file)
    source.place_after(milestone)
    marked = options_in(test, to.name)
    names = _READ_FROM_TEST & {*marked}
    given = {it: checked(it, marked[it], f"{it} in {test}", settings.root) for it in names}
    options = overlaid({"env": settings.env, "allow_errors": settings.allow_errors}, given)
    return settings.but(**options, old_dice=source.loaded.old_dice)


def _recovery_command(run: Path, typed: Mapping[str, Any]) -> str:
    names = ("adapter", "name", "into", "resume") if typed.get("resume") else ()
    words = (word for it in names if typed.get(it) for word in (f"--{it}", str(typed[it])))
    return command_line(["playtest", "record", "--from", str(run), *words])


def _resume_advice(opening: Path, run: Playthrough) -> str:
    """Return what to try when a resumed walkthrough stops before the person can take over."""
    diagnosis = run.verdict.diagnosis
    if diagnosis and diagnosis.category in (Category.SETUP, Category.INTERRUPTED):
        return ""
    names, wanted = ["start", *files.load(opening).milestones], run.verdict.wanted
    passed = names[1 : names.index(wanted, 1)] if wanted in names[1:] else []
    # A milestone named "end" is no use here, since `--resume end` means the end of the file.
    last = next((it for it in reversed(passed) if it != "end"), "start")
    return (
        f"\n{opening.name} stops before you can take over, so nothing was recorded or changed. "
        f"Resume it earlier, with {command_line(['--resume', last])}"
    )


def _write_test(
    run: Path,
    settings: Settings,
    to: Destination,
    typed: Mapping[str, Any],
    needed: Sequence[str],
    keeps_stages: bool,
    *,
    to_the_end: bool,
) -> WrittenFiles:
    say_once, logged = cache(say), settings.for_the_log()
    options = to.options | {name: logged[name] for name in needed if logged[name]}
    not_lost = f"The recording is not lost: {_recovery_command(run, typed)}"
    try:
        with resumed(to.file, typed.get("resume")) as old:
            play = watch_a_run(
                run,
                settings,
                say_once,
                keeps_stages=keeps_stages,
                to_the_end=to_the_end,
                opening=old.opening if old else None,
            )
        if old:
            recorded = resume(play, settings, old, run, say_once)
        else:
            recorded = record(play, settings, to.name, to.folder, say_once, options, force=to.force)
    except SetupError as error:
        raise SetupError(f"{error}\n{not_lost}") from None
    except KeyboardInterrupt:
        say(not_lost)
        raise
    if recorded.trouble:
        raise PlaythroughFailed(f"The test does not pass.\n{recorded.trouble}")
    return recorded
