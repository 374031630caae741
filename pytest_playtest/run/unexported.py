"""Explains the failure of an exported game, by playing the same test on the project itself."""

import re
from contextlib import suppress
from dataclasses import replace

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.failure import GIVING_UP, Category, Diagnosis, Failure, Stop
from pytest_playtest.engine.launch import Live
from pytest_playtest.run.playthrough import PROFILE_FOLDER, Playthrough
from pytest_playtest.run.side_runs import scratch_run

_MOST_NAMED = 5
_OUTPUT_LINES = 2000
_NOT_THE_GAMES = (Stop.SETUP_ERROR, Stop.USER_STOP, Stop.BUDGET)
_CURE = (
    "add a file that is left out to the preset's filters, list folders with "
    "ResourceLoader.list_directory(), and move work out of assert() and of debug-only code"
)
_CURE_IF_NOTHING_DIFFERS = (
    "no script was seen to get another answer, so a scene or resource may have lost something as "
    "it was converted; to find out, turn off editor/export/convert_text_resources_to_binary"
)


def compare_with_unexported(run: Playthrough, failure: Failure) -> Failure:
    """The failure, with how the unexported game fares and what is different in the export."""
    if run.session is None or failure.stop in _NOT_THE_GAMES:
        return failure
    found = _differences(run.session.live)
    more = [f"The report lists {len(found) - _MOST_NAMED} more."] * (len(found) > _MOST_NAMED)
    differs = ("differs", "\n".join([*found[:_MOST_NAMED], *more]))
    opening = f'played as "{run.settings.export}"; the unexported game'
    if reason := _why_not_to_compare(run, failure):
        return failure.adding(("export", f"{opening} was not played, since {reason}"), differs)
    if other := _play_unexported(run):
        if other.signature == failure.signature:
            return failure.adding(("export", f"{opening} fails in the same way"))
        fails = f"{opening} fails too, with {other.kind}: {other.headline}"
        return failure.adding(("export", fails), differs)
    if found and failure.stop in GIVING_UP and failure.category is not Category.OUTDATED:
        facts = tuple(line for line in failure.lines if line[0] not in ("unsure", "cure"))
        failure = replace(failure, category=Category.STORY, kind="broken export", lines=facts)
    passes = ("export", f"{opening} passes this point")
    return failure.adding(passes, differs, ("cure", _CURE if found else _CURE_IF_NOTHING_DIFFERS))


def _why_not_to_compare(run: Playthrough, failure: Failure) -> str:
    if run.settings.fail_fast:
        return "fail_fast is on"
    # A function of the test's that holds the test's own game would judge the wrong one.
    if failure.stop is Stop.CHECK_FAILED or any(it.has_a_closure for it in run.calls):
        return "the test's own checks cannot be repeated; run the test without `export`"
    return ""


def _play_unexported(run: Playthrough) -> Diagnosis | None:
    """Make the test's calls so far again. Gives the diagnosis, if that fails."""
    assert run.session is not None
    settings = run.settings
    same = {"start_at": settings.start_at, "walkthrough": settings.walkthrough}
    with scratch_run(settings, run.say, export="", **same) as other:
        other.settings = other.settings.but(search=settings.search)
        other.rules, other.on_pulse = run.rules, run.on_pulse
        # The checkpoint that the exported game saved may already hold the fault.
        if settings.start_at:
            profile = other.new_profile()
        else:
            profile = run.session.recording.restore_profile(other.folder / PROFILE_FOLDER)
        with suppress(PlaythroughFailed):
            game = other.launch(profile)
            players = (game, other.new_bot(game, run.rules))
            for call in run.calls:
                # A failure that the test has caught before is not the one in question.
                with suppress(*[PlaythroughFailed] * call.has_failed):
                    call.repeat(players)
                if call.has_failed:
                    other.verdict.diagnosis = None
        other.finish()
        return other.verdict.diagnosis


def _differences(live: Live) -> list[str]:
    """What the game met that only its export has. Missing files come first, and then the latest."""
    assert live.export is not None
    noted = [note.text for note in live.notes[::-1] if note.topic == "export"]
    printed, told = live.process.tail(_OUTPUT_LINES), "\n".join(noted)
    left_out = [f"res://{name}" for name in live.export.left_out]
    # The engine's own errors name what a scene, `load` or `preload` asked for in vain.
    loaded = [it for it in left_out if _names(printed, it) and not _names(told, it)]
    noted.sort(key=lambda text: not any(_names(text, path) for path in left_out))
    return [*(f"The game asks for {it}, which the export leaves out." for it in loaded), *noted]


def _names(text: str, path: str) -> bool:
    return path in text and re.search(rf"{re.escape(path)}(?!\.?\w)", text) is not None
