"""Confirms what a search has found, and writes each find as a walkthrough with its test."""

from contextlib import suppress
from pathlib import Path

from pytest_playtest.agent import stall
from pytest_playtest.core.failure import Category, Stop
from pytest_playtest.core.observation import Mode
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.model.steps import Clip, Sign, Step, Verb, Walkthrough
from pytest_playtest.run.diagnoser import StuckDiagnoser
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.written_steps import WrittenSteps, progress_of
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.search.graph import Kind, Node, Way
from pytest_playtest.run.search.state_hasher import screen_of
from pytest_playtest.run.side_runs import fresh_play
from pytest_playtest.walkthroughs.keeping import as_a_name, keep, marker_options

FOLDER = "found"

_PATIENCE_SECONDS = 30
_SHORT_WAIT = Step(verb=Verb.WAIT, seconds=1)


def is_stuck_for_good(run: Playthrough, node: Node) -> bool:
    """Whether a stall outlasts all the rules' patience, in a way that would stop a person too."""
    with fresh_play(run, node.way.beliefs) as loop, suppress(DoesNotRepeat):
        loop.restore(node.way.trace)
        if not _stays(loop):
            return False
        now, is_after_a_reply = loop.now, bool(node.way.choices)
        if now.position is None and not (now.usable or now.things) and is_after_a_reply:
            return True
        return StuckDiagnoser(loop).failure(Stop.BLOCKED).category is Category.STORY
    return False


def walkthrough_to(run: Playthrough, node: Node, way: Way) -> Walkthrough | None:
    """Steps if they get there from a fresh start, or else raw input. None if neither does."""
    steps = way.steps + (_SHORT_WAIT,) * (node.kind is Kind.ERROR)
    if _leads_there(run, node, steps):
        return Walkthrough(steps=steps)
    with fresh_play(run, way.beliefs) as loop, suppress(DoesNotRepeat):
        first = loop.now.frame
        loop.restore(way.trace)
        inputs = loop.session.recording.inputs_between(first, way.frames + 1)
        clip = Step(verb=Verb.CLIP, clip=Clip(frames=way.frames + 1 - first, inputs=inputs))
        lasting = (
            it
            for step in steps[-1:]
            for it in step.checks
            if it.sign is Sign.SCENE or any(it.value in text for text in loop.session.texts)
        )
        steps = (clip, _SHORT_WAIT.but(checks=tuple(lasting)))
        if _leads_there(run, node, steps):
            return Walkthrough(steps=steps)
    return None


def write(run: Playthrough, walkthrough: Walkthrough, node: Node, name: str) -> str:
    """Returns the file's name from the run's folder. Its test fails until the fault is mended."""
    is_an_ending = node.kind is Kind.ENDING
    milestone = node.text if is_an_ending else "the error" if node.failure else "the dead end"
    steps = (*walkthrough.steps, Step(verb=Verb.MILESTONE, text=milestone))
    walkthrough = walkthrough.but(steps=steps)
    check = [] if is_an_ending or _is_a_breakdown(node) else ["assert bot.cover().endings"]
    label = name if is_an_ending else "error" if node.failure else f"dead end {name}"
    options = marker_options(run.settings.for_the_log())
    file = keep(as_a_name(label), run.folder / FOLDER, walkthrough, options, then=check)
    return Path(FOLDER, file.name).as_posix()


def _leads_there(run: Playthrough, node: Node, steps: tuple[Step, ...]) -> bool:
    with fresh_play(run) as loop:
        loop.beliefs.knows_the_way = True
        bot, session = WrittenSteps(loop, Walkthrough(steps=steps), _PATIENCE_SECONDS), loop.session
        holds = True
        for place, step in enumerate(steps):
            if holds:
                loop.play(bot.do(progress := progress_of(loop, step, steps[place + 1 :])))
                holds = progress.miss is None
        if _is_a_breakdown(node) or (session.failure and not session.failure.is_a_clean_quit):
            met, wanted = (it and it.signature for it in (session.failure, node.failure))
            return met == wanted
        is_a_stage = node.kind is Kind.ENDING and node.text == node.stage
        return holds and (node.text in session.stages or not is_a_stage)


def _is_a_breakdown(node: Node) -> bool:
    """Whether the game fails there by itself, and not by a check that the search made."""
    return node.failure is not None and node.failure.category is not Category.STORY


def _stays(loop: Loop) -> bool:
    screen = screen_of(loop.now)
    while (decision := loop.by_rule()) and not stall.overdue(loop.now, loop.memory):
        attempt = loop.take(decision)
        has_moved = attempt.before.position != loop.now.position and not loop.memory.immobile
        if loop.session.has_ended or screen_of(loop.now) != screen:
            return False
        if has_moved and loop.now.mode is Mode.WORLD:
            return False
    return True
