"""Builds a walkthrough, with its steps, checks and milestones, from a recorded play session."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pytest_playtest.model.parts import Avatar, Constants, Part, Recorded
from pytest_playtest.model.steps import Check, CheckKind, Step, Verb, Walkthrough
from pytest_playtest.recording.milestones import Milestone, MilestoneChooser, TimedCheck
from pytest_playtest.recording.notes import Note
from pytest_playtest.recording.part_cutter import PartCutter, PartDraft
from pytest_playtest.recording.step_drafts import StepDraft, groups_of
from pytest_playtest.recording.timeline import BUTTON, Timeline


@dataclass(frozen=True)
class PlaySession:
    """The input of one play session, and everything that the hooks noted while it was played."""

    cues: Sequence[dict[str, Any]]
    notes: Sequence[Note]
    first: int
    last: int
    avatars: tuple[Avatar, ...] = ()
    marks: Sequence[Milestone] = ()
    to_the_end: bool = True
    """Whether what was played after the last marked milestone ends in a milestone too."""
    has_quit: bool = False
    language: str = ""
    picks: Sequence[TimedCheck] = ()
    """The checks that a person picked."""


def walkthrough_of(play: PlaySession) -> Walkthrough:
    """Returns a walkthrough in which every press is in a step, and every milestone has a check."""
    timeline, span = Timeline(play.notes), (play.first, play.last)
    frames = [mark.frame for mark in play.marks]
    cutter = PartCutter(timeline, play.avatars, play.cues, span, set(frames))
    parts = _with_last_walk_optional(cutter.cuts, [cutter.part_of(cut) for cut in cutter.cuts])
    groups = groups_of(cutter.cuts, parts, frames)
    kept = [part for group in groups for part in group.parts]
    milestones = MilestoneChooser(timeline, cutter.dialogues.paging, kept, span)
    marks = milestones.completed(play.marks, to_the_end=play.to_the_end)
    checks = milestones.checks(marks)
    checks += [TimedCheck(play.last, Check(sign=CheckKind.QUITS))] if play.has_quit else []
    texts = (pair for moment in timeline.moments for pair in moment.note.words.items())
    on_buttons = (words or "" for role, words in texts if role.startswith(BUTTON))
    buttons = {line for words in on_buttons for line in words.split("\n")}
    constants = Constants(
        avatars=play.avatars,
        dialogues=cutter.dialogues.paging,
        actions=_actions_by_key(timeline),
        buttons=tuple(sorted(buttons)),
    )
    checks += play.picks
    steps = _steps(groups, checks, marks, timeline)
    since = marks[-2].frame if len(marks) > 1 else play.first - 1
    if closing := milestones.closing_scene(checks, since):
        steps = (*steps[:-1], _closing_step(closing), steps[-1])
    return Walkthrough(steps=steps, language=play.language, constants=constants)


def _actions_by_key(timeline: Timeline) -> dict[str, tuple[str, ...]]:
    """Returns the input actions of each key that bindings the same ones at every press."""
    bindings = defaultdict[str, set[tuple[str, ...]]](set)
    for press in timeline.presses:
        bindings[press.note.key].add(press.note.actions)
    lasting = {key: found.pop() for key, found in bindings.items() if len(found) == 1}
    return {key: actions for key, actions in lasting.items() if actions and key.startswith("key:")}


def _closing_step(closing: TimedCheck) -> Step:
    idle = Part(kind="idle", frame=closing.frame, frames=0, is_optional=True)
    recorded = Recorded(parts=(idle,), uids={closing.check.name: closing.uid})
    return Step(verb=Verb.WAIT, checks=(closing.check,), recorded=recorded)


def _with_last_walk_optional(cuts: Sequence[PartDraft], parts: list[Part]) -> list[Part]:
    """Returns the parts, with an aimless walk in the closing scene made optional."""
    needed = [n for n, part in enumerate(parts) if not part.is_optional]
    acts = [n for n in needed if parts[n].kind != "walk" or cuts[n].has_arrived]
    if not acts or parts[acts[-1]].scenes == parts[needed[-1]].scenes:
        return parts
    rest = [part.but(is_optional=True) for part in parts[acts[-1] + 1 :]]
    return parts[: acts[-1] + 1] + rest


def _steps(
    groups: list[StepDraft], checks: list[TimedCheck], marks: list[Milestone], timeline: Timeline
) -> tuple[Step, ...]:
    """Returns the finished steps, with each check and milestone at the step where it came."""
    ends = [group.last for group in groups]

    def index_at(frame: int) -> int:
        return min(bisect_left(ends, frame), len(groups) - 1)

    steps, clips = [], 0
    for index, group in enumerate(groups):
        checks_here = [it for it in checks if index_at(it.frame) == index]
        marks_here = [it for it in marks if index_at(it.frame) == index]
        step = group.finished(timeline)
        assert step.recorded is not None
        known = {
            "nodes": {it.node.id: it.node for it in checks_here if it.node},
            "uids": {it.check.name: it.uid for it in checks_here if it.uid},
        }
        own = list({repr(it.check): it.check for it in checks_here}.values())
        step = step.but(checks=tuple(own), recorded=step.recorded.but(**known))
        clips += step.verb is Verb.CLIP
        steps.append(step.but(text=str(clips)) if step.verb is Verb.CLIP else step)
        steps += [Step(verb=Verb.MILESTONE, text=mark.name) for mark in marks_here]
    return tuple(steps)
