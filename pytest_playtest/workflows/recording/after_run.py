"""The options `keep` and `promote`: saves a run, or what a person played, as walkthroughs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.summary import Summary
from pytest_playtest.core.text import Printer
from pytest_playtest.model.steps import StuckPoint, Verb
from pytest_playtest.report.reader import read_events
from pytest_playtest.run.playback.plan_files import folder_of_plans
from pytest_playtest.walkthroughs.new_files import as_a_name, keep
from pytest_playtest.workflows.recording.play_watcher import watch_a_run
from pytest_playtest.workflows.recording.recorder import build_walkthrough, record


def keep_what_was_asked_for(
    run: Path, summary: Summary, settings: Settings, name: str, beside: Path, say: Printer
) -> Iterator[str]:
    """Writes what the options ask for. Yields a message for each file, or for why there is none."""
    try:
        if settings.promote and summary.assisted:
            yield from keep_plans(run, settings, say)
    except (PlaythroughFailed, SetupError) as error:
        yield f"What was played by hand in {name} was not kept: {error}"
    if settings.keep:
        try:
            yield _keep_whole_run(run, summary, settings, as_a_name(name), beside, say)
        except (PlaythroughFailed, SetupError) as error:
            yield f"No walkthrough was kept of {name}: {error}"


def _keep_whole_run(
    run: Path, summary: Summary, settings: Settings, name: str, folder: Path, say: Printer
) -> str:
    if not summary.passed:
        raise PlaythroughFailed("its run did not pass.")
    if settings.walkthrough:
        raise SetupError(f"it follows {settings.walkthrough.name} already.")
    has_stages = settings.adapter is not None
    watched = watch_a_run(run, settings, say, keeps_stages=has_stages, to_the_end=not has_stages)
    kept = record(watched, settings, name, folder, lambda _: None, None)
    use = "but it does not pass" if kept.trouble else f'for walkthrough="{kept.walkthrough.stem}"'
    return f"Kept {kept.walkthrough}, {use}."


def keep_plans(run: Path, settings: Settings, say: Printer) -> Iterator[str]:
    """Writes what a person played after F7 to the folder of plans, and yields the messages."""
    handovers = list(_handovers_in(run))
    if not handovers or settings.learned is None:
        return
    watched = watch_a_run(run, settings, say, keeps_stages=False, to_the_end=True)
    for stuck_at, first, last in handovers:
        stage = stuck_at.stage
        played = replace(watched, first=first, last=last, marks=(), has_quit=False)
        walkthrough = build_walkthrough(played, settings)
        steps = tuple(it for it in walkthrough.steps if it.verb is not Verb.MILESTONE)
        if all(it.verb is Verb.WAIT for it in steps):
            yield f'What was played at "{stage}" changed nothing, so it is not kept.'
            continue
        plan = walkthrough.but(steps=steps, stuck_at=stuck_at)
        file = keep(as_a_name(stage), folder_of_plans(settings.learned), plan)
        yield f"Kept {file}. The bot follows it when it is stuck there."


def _handovers_in(run: Path) -> Iterator[tuple[StuckPoint, int, int]]:
    """Yields each place where a person took over, and the first and last frame they played."""
    stages, areas = [(0, "")], [(0, "")]
    for event in read_events(run):
        if isinstance(event, events.StageEntered):
            stages.append((event.frame, event.stage))
        elif isinstance(event, events.Observed):
            areas.append((event.frame, event.observation.area))
        elif isinstance(event, events.Handled):
            first = round(event.since * FPS)
            stage = next(name for frame, name in reversed(stages) if frame <= first)
            area = next(name for frame, name in reversed(areas) if frame <= first)
            yield StuckPoint(stage=stage, place=area, is_an_area=True), first, event.frame
