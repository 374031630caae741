"""Makes a walkthrough of a watched play."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pytest_playtest.model.parts import Avatar, Constants, Part, Recorded
from pytest_playtest.model.steps import Check, Sign, Step, Verb, Walkthrough
from pytest_playtest.recording.cutting import Cut, Cutter
from pytest_playtest.recording.lines import Group, groups_of
from pytest_playtest.recording.milestones import Mark, Milestones, Seen
from pytest_playtest.recording.notes import Note
from pytest_playtest.recording.timeline import BUTTON, Timeline


@dataclass(frozen=True)
class Play:
    """A play's input, and all that was seen of it."""

    cues: Sequence[dict[str, Any]]
    notes: Sequence[Note]
    first: int
    last: int
    avatars: tuple[Avatar, ...] = ()
    marks: Sequence[Mark] = ()
    to_the_end: bool = True
    """Whether what was played after the last mark is a milestone too."""
    has_quit: bool = False
    language: str = ""
    picks: Sequence[Seen] = ()
    """The checks that a person picked."""


def walkthrough_of(play: Play) -> Walkthrough:
    """Every press of the play is in one of its steps, and every milestone has a check."""
    timeline, span = Timeline(play.notes), (play.first, play.last)
    frames = [mark.frame for mark in play.marks]
    cutter = Cutter(timeline, play.avatars, play.cues, span, set(frames))
    parts = _with_a_last_walk_optional(cutter.cuts, [cutter.part_of(cut) for cut in cutter.cuts])
    groups = groups_of(cutter.cuts, parts, frames)
    kept = [part for group in groups for part in group.parts]
    milestones = Milestones(timeline, cutter.dialogues.paging, kept, span)
    marks = milestones.completed(play.marks, to_the_end=play.to_the_end)
    checks = milestones.checks(marks)
    checks += [Seen(play.last, Check(sign=Sign.QUITS))] * play.has_quit
    buttons = {
        line
        for moment in timeline.moments
        for role, words in moment.note.words.items()
        if role.startswith(BUTTON)
        for line in (words or "").split("\n")
    }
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
    had = defaultdict[str, set[tuple[str, ...]]](set)
    for press in timeline.presses:
        had[press.note.key].add(press.note.actions)
    lasting = {key: found.pop() for key, found in had.items() if len(found) == 1}
    return {key: actions for key, actions in lasting.items() if actions and key.startswith("key:")}


def _closing_step(seen: Seen) -> Step:
    idle = Part(kind="idle", frame=seen.frame, frames=0, is_optional=True)
    recorded = Recorded(parts=(idle,), uids={seen.check.name: seen.uid})
    return Step(verb=Verb.WAIT, checks=(seen.check,), recorded=recorded)


def _with_a_last_walk_optional(cuts: Sequence[Cut], parts: list[Part]) -> list[Part]:
    """A walk about the closing scene that led to nothing is no step."""
    needed = [n for n, part in enumerate(parts) if not part.is_optional]
    acts = [n for n in needed if parts[n].kind != "walk" or cuts[n].has_arrived]
    if not acts or parts[acts[-1]].scenes == parts[needed[-1]].scenes:
        return parts
    rest = [part.but(is_optional=True) for part in parts[acts[-1] + 1 :]]
    return parts[: acts[-1] + 1] + rest


def _steps(
    groups: list[Group], checks: list[Seen], marks: list[Mark], timeline: Timeline
) -> tuple[Step, ...]:
    ends = [group.last for group in groups]

    def place_of(frame: int) -> int:
        return min(bisect_left(ends, frame), len(groups) - 1)

    seen_in: list[list[Seen]] = [[] for _ in groups]
    marks_in: list[list[Mark]] = [[] for _ in groups]
    for seen in checks:
        seen_in[place_of(seen.frame)].append(seen)
    for mark in marks:
        marks_in[place_of(mark.frame)].append(mark)
    steps, clips = [], 0
    for group, seen_here, marks_here in zip(groups, seen_in, marks_in, strict=True):
        step = group.finished(timeline)
        assert step.recorded is not None
        known = {
            "nodes": {it.node.id: it.node for it in seen_here if it.node},
            "uids": {it.check.name: it.uid for it in seen_here if it.uid},
        }
        own = list({repr(it.check): it.check for it in seen_here}.values())
        step = step.but(checks=tuple(own), recorded=step.recorded.but(**known))
        clips += step.verb is Verb.CLIP
        steps.append(step.but(text=str(clips)) if step.verb is Verb.CLIP else step)
        steps += [Step(verb=Verb.MILESTONE, text=mark.name) for mark in marks_here]
    return tuple(steps)
