"""Chooses a play's milestones, and for each the few checks that a player could make too."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from pytest_playtest.core.observation import FPS
from pytest_playtest.model.parts import Node, Part
from pytest_playtest.model.steps import Check, Sign
from pytest_playtest.recording.timeline import BUTTON, TYPING, Moment, Timeline, has_words
from pytest_playtest.walkthroughs.finding import rounded

END = "end of recording"

# A scene that shows for less time than this may be only a loading screen.
_LEAST_STAY = 2 * FPS
_LONGEST_WORDS = 48
# The ending is what these bring about. The very last may only open a menu.
_LAST_ACTS = 3
_OF_THE_SCREEN = (Sign.SCENE, Sign.SHOWS, Sign.SAYS, Sign.QUITS)


class Mark(NamedTuple):
    """A milestone, at the frame by which it was reached."""

    frame: int
    name: str


class Seen(NamedTuple):
    """A check, and the frame on which it first passed."""

    frame: int
    check: Check
    node: Node | None = None
    uid: str = ""


class Milestones:
    """Those of one play, which is made of `parts`."""

    def __init__(
        self,
        timeline: Timeline,
        dialogues: Collection[str],
        parts: Sequence[Part],
        span: tuple[int, int],
    ) -> None:
        self._timeline, self._dialogues = timeline, dialogues
        self._acted = [it.frame for it in parts if not it.is_optional]
        self._played = [it.frame for it in parts if _is_play(it)]
        self._first, self._last = span
        self._lately = min(self._acted[-_LAST_ACTS:], default=self._first)
        self._first_shown = {
            role: it.frame for it in reversed(timeline.moments) for role in it.note.labels
        }
        self._first_said = {
            line: it.frame
            for it in reversed(timeline.moments)
            for role in it.note.words
            for line in _lines_of(it, role)
        }
        self._scenes = list(self._scenes_that_count())

    def completed(self, marks: Sequence[Mark], *, to_the_end: bool) -> list[Mark]:
        """With none given, scenes serve. The last one is always at the play's end."""
        if not marks:
            names = {PurePosixPath(it.check.name).name: it.frame for it in reversed(self._scenes)}
            marks = sorted(Mark(frame, name) for name, frame in names.items())
        is_done = (
            not to_the_end or all(frame < marks[-1].frame for frame in self._acted)
            if marks
            else False
        )
        if is_done:
            return [*marks[:-1], marks[-1]._replace(frame=self._last)]
        since = marks[-1].frame if marks else self._first
        moments = self._timeline.between(since, self._last)
        flag = None if self._closing_label(moments) else self._last_flag(moments)
        name = _last_word(flag.check.name) if flag else END
        return [*marks, Mark(self._last, END if name in (it.name for it in marks) else name)]

    def checks(self, marks: Sequence[Mark]) -> list[Seen]:
        """Those of all milestones, and of the scenes on the way."""
        found = list(self._scenes)
        for since, mark in zip([self._first - 1, *(it.frame for it in marks)], marks, strict=False):
            moments = self._timeline.between(since, mark.frame)
            scenes = [it for it in self._scenes if since < it.frame <= mark.frame]
            own = [*self._named_flag(mark.name, moments)]
            if mark is marks[-1]:
                own += self._ending(moments, scenes)
            elif not scenes:
                own += self._newest_label(moments)[-1:]
            found += own or ([] if scenes else self._anything(moments))
        return sorted(found, key=lambda it: it.frame)

    def closing_scene(self, checks: Sequence[Seen], since: int) -> Seen | None:
        """For a play in which no scene, picture or words came after that frame, to end on."""
        if any(it.frame > since and it.check.sign in _OF_THE_SCREEN for it in checks):
            return None
        entered = (it for it in reversed(self._timeline.moments) if it.note.scenes is not None)
        moment = next(entered, None)
        if moment is None or not moment.scenes[0]:
            return None
        return _scene_check(self._last, moment.scenes[0], moment.note.uids[0])

    def _scenes_that_count(self) -> Iterator[Seen]:
        """Those in which something was done, and those of the ending. Others may come and go."""
        changes = [
            it for it in self._timeline.between(self._first - 1, self._last) if it.note.scenes
        ]
        before: tuple[str, ...] = ()
        for moment, end in zip(
            changes, [*(it.frame for it in changes[1:]), self._last + 1], strict=False
        ):
            new = [
                pair
                for pair in zip(moment.scenes, moment.note.uids, strict=False)
                if pair[0] and pair[0] not in before
            ]
            is_played = any(moment.frame <= frame < end for frame in self._played)
            is_ending = all(frame < moment.frame for frame in self._acted)
            is_ending &= end > self._last or end - moment.frame >= _LEAST_STAY
            if new and (is_played or is_ending):
                yield _scene_check(moment.frame, *new[-1])
            if is_played or is_ending:
                before = moment.scenes

    def _ending(self, moments: Sequence[Moment], scenes: Sequence[Seen]) -> list[Seen]:
        """The last words of each closing scene, or else its picture."""
        last_act = max(self._acted, default=self._first)
        starts = [it.frame for it in scenes if it.frame > last_act] or [
            it.frame for it in scenes[-1:]
        ]
        found: list[Seen] = []
        for start, end in zip(starts, [*starts[1:], self._last + 1], strict=False):
            found += self._newest_label([it for it in moments if start <= it.frame < end])[-1:]
        picture, before = (self._timeline.at(it).note.picture for it in (self._last, last_act))
        pictures = [
            Seen(self._last, Check(sign=Sign.SHOWS, name=it.id), it)
            for it in (picture,)
            if it and "@" not in it.id
        ]
        if starts and not any(it.frame >= starts[-1] for it in found):
            found += pictures
        if starts and starts[-1] > last_act:
            return found
        # With no scene to tell how the story came out, something else must.
        if label := self._closing_label(moments):
            return [label]
        words = self._last_words([it for it in moments if it.frame >= self._lately], most=2)
        if pictures and picture and before and before.id != picture.id:
            return words + pictures
        flag = self._last_flag(moments)
        return (words or self._last_words(moments) or self._newest_label(moments)[-1:]) + (
            [flag] if flag else []
        )

    def _closing_label(self, moments: Sequence[Moment]) -> Seen | None:
        """One that came after the last act, and is no dialogue."""
        last_act = max(self._acted, default=self._first)
        newest = self._newest_label(moments)[-1:]
        return next(
            (it for it in newest if it.frame > last_act and not self._is_dialogue(it)), None
        )

    def _is_dialogue(self, seen: Seen) -> bool:
        labels = self._timeline.at(seen.frame).note.labels
        return any(node is seen.node and role in self._dialogues for role, node in labels.items())

    def _newest_label(self, moments: Sequence[Moment]) -> list[Seen]:
        """The labels that came to show, in order. Of those that came together, the longest last."""
        found = []
        for moment in moments:
            by_length = sorted(
                moment.note.labels.items(),
                key=lambda it: (not it[0].startswith(BUTTON), len(it[1].words)),
            )
            for role, node in by_length:
                is_news = role not in self._timeline.ambient and not self._is_back(role, moment)
                is_news |= bool(moment.note.scenes)
                is_read = has_words(node.words) or role in self._dialogues
                if is_news and is_read and "@" not in node.id:
                    found.append(
                        (role, Seen(moment.frame, Check(sign=Sign.SHOWS, name=node.id), node))
                    )
        labels = [seen for role, seen in found if not role.startswith(BUTTON)]
        return labels or [seen for _, seen in found]

    def _is_back(self, role: str, moment: Moment) -> bool:
        """Whether it only comes to show again, as the HUD does after each talk."""
        return role not in self._dialogues and self._first_shown[role] < moment.frame

    def _last_words(self, moments: Sequence[Moment], most: int = 1) -> list[Seen]:
        """The last lines that the play had not shown before, each of another label."""
        found: dict[str, Seen] = {}
        for moment in reversed(moments):
            lines = [
                (line, role)
                for role in moment.note.words.keys() - found.keys()
                if role in self._dialogues or role not in self._timeline.ambient
                for line in _lines_of(moment, role)
                if self._first_said[line] == moment.frame and has_words(line)
            ]
            if lines and len(found) < most:
                line, role = max(lines, key=lambda it: (len(it[0]), it))
                found[role] = Seen(moment.frame, Check(sign=Sign.SAYS, value=line))
        return [*found.values()]

    def _named_flag(self, name: str, moments: Sequence[Moment]) -> list[Seen]:
        named = (
            it
            for it in self._variables(moments)
            if _plain(name) in (_plain(_last_word(it.check.name)), _plain(str(it.check.value)))
        )
        return [*named][-1:]

    def _last_flag(self, moments: Sequence[Moment]) -> Seen | None:
        """One that was raised only once in the whole play."""
        raised = (it for it in self._variables(moments) if it.check.value is True)
        once = [it for it in raised if self._timeline.changes_of[it.check.name] == 1]
        return next(reversed(once), None)

    def _anything(self, moments: Sequence[Moment]) -> list[Seen]:
        """For a milestone at which no scene or label came."""
        lasting = {node.id for it in moments for node in it.near if not node.is_spawned}
        went = [
            Seen(it.frame, Check(sign=Sign.GONE, name=name))
            for it in moments
            for name in it.note.went
            if name in lasting and "@" not in name and not (it.note.scenes or it.has_leapt)
        ]
        places = [
            Seen(it.frame, Check(sign=Sign.AT, value=list(rounded(it.place))))
            for it in moments[-1:]
            if it.place and it.place != moments[0].place
        ]
        counts = [
            it for it in self._variables(moments, private=True) if it.check.sign is Sign.AT_LEAST
        ]
        variables = [*counts, *self._variables(moments)]
        latest = sorted([*variables[-1:], *went[-1:]], key=lambda it: it.frame)
        return self._last_words(moments) or latest[-1:] or places

    def _variables(self, moments: Sequence[Moment], *, private: bool = False) -> Iterator[Seen]:
        final, first = self._timeline.variables(moments), dict[str, Any]()
        for moment in moments:
            for name, (before, now) in (moment.note.variables or {}).items():
                was = first.setdefault(name, before)
                is_wanted = ("._" in name) is private
                if name in final and now == final[name] and now is not None and is_wanted:
                    rises = type(now) in (int, float) and type(was) in (int, float) and now > was
                    sign = Sign.AT_LEAST if rises else Sign.IS
                    yield Seen(moment.frame, Check(sign=sign, name=name, value=now))


def _scene_check(frame: int, file: str, uid: str) -> Seen:
    name = str(PurePosixPath(file.removeprefix("res://")).with_suffix(""))
    return Seen(frame, Check(sign=Sign.SCENE, name=name), uid=uid)


def _is_play(part: Part) -> bool:
    """A key that was pressed to no plain effect, as while slides pass, is not."""
    is_aimed = part.kind == "walk" or part.node or (part.spot and part.spot.node)
    is_answered = part.effect is not None and part.effect.is_plain
    return part.kind == "page" or (not part.is_optional and bool(is_aimed or is_answered))


def _lines_of(moment: Moment, role: str) -> list[str]:
    """The opening words of each line of a label."""
    text = "" if role.startswith(BUTTON) else moment.words.get(role, "").removesuffix(TYPING)
    # The game shows a secret itself, where the notes have its variable.
    lines = (line.partition("$PLAYTEST_SECRET")[0].strip() for line in text.split("\n"))
    return [
        it[:_LONGEST_WORDS].rpartition(" ")[0] or it[:_LONGEST_WORDS]
        if len(it) > _LONGEST_WORDS
        else it
        for it in lines
    ]


def _last_word(variable: str) -> str:
    return str(re.findall(r"[^.\[\]]+", variable)[-1])


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()
