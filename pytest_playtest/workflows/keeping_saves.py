"""`playtest saves`: keeps the files that a run's game wrote, as a folder for the option `saves`."""

import re
from pathlib import Path

from pytest_playtest.core.decisions import Action
from pytest_playtest.core.errors import PlaythroughFailed, SetupError, explained
from pytest_playtest.core.events import Noted
from pytest_playtest.core.secrets import OUR_SECRETS, variables
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import Printer, counted
from pytest_playtest.core.user_files import AlreadyThere, write_files
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.typed_secrets import PREFIX
from pytest_playtest.report import RunRecord
from pytest_playtest.report.reader import read_events
from pytest_playtest.run.checkpoints.given_saves import NOTES_FILE, SaveNotes
from pytest_playtest.run.checkpoints.store import contains_a_save, saves_in
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.playthrough import PROFILE_FOLDER
from pytest_playtest.run.side_runs import scratch_run

_A_LOGIN = re.compile(rb"token|session|auth(?!or\b)|jwt|bearer|cookie|passw|secret", re.IGNORECASE)
_LOADING = {"duration": 180, "fail_fast": True, "allow_errors": ("",)}
_SETTLING = Action(skill="wait", options={"seconds": 2})


def keep_saves(
    run: Path, record: RunRecord, settings: Settings, into: Path, say: Printer, *, force: bool
) -> None:
    """Write the run's saves into a folder, with a note of the stage that loading them leads to."""
    if not force and into.is_dir() and any(into.iterdir()):
        raise AlreadyThere(f"{into} is not empty. Name a new folder, or pass --force.")
    files = _players_files(run, settings, say)
    try:
        notes = _load(files, record, settings, say)
        message = f'Loading leads to "{notes.leads_to}". Commit the folder, and name it in `saves`.'
    except PlaythroughFailed as failure:
        notes, message = SaveNotes(), f"The bot could not load them: {failure}"
    ours = {into / NOTES_FILE: notes.model_dump_json(indent=2) + "\n", into / ".gdignore": ""}
    write_files({into / name: it for name, it in files.items()} | ours, force=force)
    say(f"Kept {counted(len(files), 'file')} in {into}: {', '.join(map(Path.as_posix, files))}.")
    say(message)


def _players_files(run: Path, settings: Settings, say: Printer) -> dict[Path, bytes]:
    """Return the files in the run's `user://`, except caches, logs, links and possible secrets."""
    secrets = [
        text.encode()
        for name, text in variables(settings.root).items()
        if text and (name in OUR_SECRETS or name.startswith(PREFIX))
    ]
    has_logged_in = any(isinstance(it, Noted) and it.topic == "secret" for it in read_events(run))
    files = {}
    with explained(f"Cannot read the saves of {run}", "Check its permissions."):
        user_dir = Profile(run / PROFILE_FOLDER).user_dir(Project.open(settings.game))
        for name in saves_in(user_dir):
            if name.suffix == ".log" or (user_dir / name).is_symlink():
                continue
            content = (user_dir / name).read_bytes()
            is_a_login = has_logged_in and _A_LOGIN.search(bytes(name) + content)
            if is_a_login or any(it in content for it in secrets):
                say(f"Left out {name.as_posix()}, which may hold a secret.")
            else:
                files[name] = content
    if not files:
        raise SetupError(
            f"The game left no save in {run}. Have the test save by the game's menu, or name a run "
            "that had `start_at`."
        )
    return files


def _load(
    files: dict[Path, bytes], record: RunRecord, settings: Settings, say: Printer
) -> SaveNotes:
    """Have the bot load the files once in a side run, and return notes on where they led."""
    with scratch_folder() as folder:
        write_files({folder / name: content for name, content in files.items()})
        if not contains_a_save(folder):
            raise PlaythroughFailed("by their names they hold only settings, and no saved game.")
        with scratch_run(settings, say, saves=folder, choices=(), **_LOADING) as run:
            bot = run.new_bot(game := run.launch(run.new_profile()))
            assert run.loop is not None
            loop, played = run.loop, record.summary().stages
            bot.until(lambda _: not loop.memory.loading.is_due, "the saved game")
            game.do(_SETTLING)
            stage, shown = loop.session.stage, loop.session.stages
            before = played[: played.index(stage)] if stage in played else ()
            return SaveNotes(leads_to=stage, passed=tuple(it for it in before if it not in shown))
