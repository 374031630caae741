"""A walkthrough in the making: for each deed that mattered, the ways left to try."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pytest_playtest.core.beats import Beat
from pytest_playtest.core.observation import FPS, Mode
from pytest_playtest.walkthroughs.cutting.deeds import Deed
from pytest_playtest.walkthroughs.cutting.gestures import key_of
from pytest_playtest.walkthroughs.cutting.milestones import LAST, mark_milestones
from pytest_playtest.walkthroughs.cutting.pruning import joined, those_that_mattered
from pytest_playtest.walkthroughs.cutting.reader import read_play
from pytest_playtest.walkthroughs.cutting.tape import Tape
from pytest_playtest.walkthroughs.cutting.ways import waypoints, ways_to
from pytest_playtest.walkthroughs.cutting.weighing import FIRM, Weighed, weigh, worth_keeping
from pytest_playtest.walkthroughs.finding import rounded
from pytest_playtest.walkthroughs.steps import (
    OF_SCREENS,
    WALKING,
    Expected,
    Sign,
    Step,
    Verb,
)

Way = tuple[Step, ...]
"""Its last step has the effects."""

_TO_PLAY_ON = Step(verb=Verb.WAIT, effects=(Expected(sign=Sign.WORLD),))
_MOST_PUT_BACK = 12
_MOST_INSISTED = 4
_LATE_FRAMES = 3 * FPS
_LONGEST_PAUSE_SECONDS = 120


@dataclass
class Entry:
    """One deed, or a run of them that a clip stands for."""

    first: int
    last: int
    """Places among all the deeds."""
    ways: list[Way]
    """Those that have not failed. The first is the one in use."""
    effects: list[Weighed]
    marks: list[str] = field(default_factory=list)
    is_exact: bool = False
    """Whether it is part of the raw input from the launch on."""
    is_proven: bool = False
    was_doubted: bool = False
    """Whether it has just been changed for failing after it had held."""
    is_left_out: bool = False
    """Whether it could not be done again, and the rest is being tried without it."""
    must_be_done: bool = False
    ends_a_talk: bool = False
    """Whether its milestone came only when play went on."""
    pause: float = 0
    """For how many seconds before it the player did nothing that is kept."""


class Draft:
    """It begins with the plainest steps, and falls back on more of what was really done."""

    def __init__(
        self, beats: Sequence[Beat], tape: Tape, since: int = 0, *, to_the_end: bool = True
    ) -> None:
        """Play before the frame `since` is only the way there, and is given as raw input.

        Unless `to_the_end`, nothing is kept of what came after the last milestone.
        """
        self._play, self._tape, self._since = read_play(beats), tape, since
        self.deeds = joined([deed for deed in self._play.deeds if deed.start >= since])
        if not since and not any(beat.kind == "mark" for beat in beats):
            mark_milestones(self.deeds, self._play.traits)
        kept = those_that_mattered(self.deeds, self._play.traits)
        while kept and not (to_the_end or self.deeds[kept[-1]].marks):
            kept.pop()
        self.entries = self._entries_for(kept, after=-1)
        if self.entries and not (self.entries[-1].marks or since):
            self.deeds[kept[-1]].marks.append((self.deeds[kept[-1]].end, LAST))
            self.entries[-1].marks.append(LAST)
        if self.entries:
            self.entries[-1].must_be_done = True
        keys = [key_of(press) for press in self._play.page_keys]
        self.page_key = max(dict.fromkeys(keys), key=keys.count, default="")
        self._faithful_to = -1

    @staticmethod
    def glance(beats: Sequence[Beat]) -> list[Step]:
        """The steps as they look at first sight, the latest too, for the person who plays."""
        play = read_play(beats)
        deeds, steps = joined(play.deeds), []
        for index in those_that_mattered(deeds, play.traits, to_the_end=True):
            steps.append(ways_to(deeds[index], play)[0])
            steps += [Step(verb=Verb.MILESTONE, text=name) for _, name in deeds[index].marks]
        return steps

    @property
    def seconds(self) -> float:
        """How long the play was, from the launch."""
        return self.deeds[self.entries[-1].last].end / FPS if self.entries else 0

    @property
    def way_there(self) -> list[Step]:
        """The raw input up to where the draft begins."""
        clip = self._tape.clip(self._tape.first, self._since, goes_on=False)
        return [Step(verb=Verb.CLIP, clip=clip)] if self._since else []

    def steps(self) -> list[Step]:
        """The walkthrough as it stands."""
        return [step for entry in self.entries for step in self.steps_of(entry)]

    @staticmethod
    def steps_of(entry: Entry) -> list[Step]:
        """Those of one entry, with its milestones."""
        if entry.is_left_out:
            return []
        *before, last = entry.ways[0]
        effects = [with_it(effect, last) for effect in worth_keeping(entry.effects)]
        marks = (Step(verb=Verb.MILESTONE, text=name) for name in entry.marks)
        if last.verb is Verb.WAIT:
            effects = [it for it in effects if it and it.sign not in OF_SCREENS]
        last = last.but(effects=tuple(dict.fromkeys(filter(None, effects))))
        is_empty = last.verb is Verb.WAIT and not (last.effects or last.seconds)
        return [*before, *[last] * (not is_empty), *[_TO_PLAY_ON] * entry.ends_a_talk, *marks]

    def insist_on_those_before(self, index: int) -> bool:
        """Take back the last entries left out before one. Returns whether there are any."""
        left_out = [
            entry
            for entry in self.entries[:index]
            if entry.is_left_out and any(each.weight >= FIRM for each in entry.effects)
        ][-_MOST_INSISTED:]
        for entry in left_out:
            entry.is_left_out = entry.is_proven = False
            entry.must_be_done = True
        return bool(left_out)

    def put_back_what_was_left_out(self, index: int) -> bool:
        """Have every press since the milestone before an entry. Returns whether that is news."""
        last = self.entries[index].last
        start = next((n + 1 for n in range(index - 1, -1, -1) if self.entries[n].marks), 0)
        if start == index > 0:
            start = next((n + 1 for n in range(index - 2, -1, -1) if self.entries[n].marks), 0)
        while self.entries[start].is_exact and start < index:
            start += 1
        after = self.entries[start - 1].last if start else -1
        pressed = [n for n in range(after + 1, last + 1) if self.deeds[n].gesture]
        old = {entry.last: entry for entry in self.entries[start : index + 1]}
        covered = {n for entry in old.values() for n in range(entry.first, entry.last + 1)}
        more = [n for n in pressed if n not in covered]
        if last <= self._faithful_to or not 0 < len(more) <= _MOST_PUT_BACK * 3:
            return False
        self._faithful_to = last
        fresh = self._entries_for(sorted({*more, *old}), after)
        self.entries[start : index + 1] = [
            old[it.last] if it.last in old and it.last != last else it for it in fresh
        ]
        return True

    def make_a_clip(self, index: int, more: int) -> bool:
        """Have raw input for an entry and so many before it. Returns whether that can be."""
        start = index - more
        if start < 0 or self.entries[start].is_exact:
            return False
        merged = self.entries[start : index + 1]
        if any(entry.marks for entry in merged[:-1]):
            return False
        after = self.entries[start - 1].last if start else -1
        way = (self._clip(after, merged[0].first, merged[-1].last, is_short=True),)
        effects = [it for entry in merged[::-1] for it in entry.effects if _is_named(it)]
        clip = Entry(merged[0].first, merged[-1].last, [way], effects, merged[-1].marks)
        clip.must_be_done = True
        self.entries[start : index + 1] = [clip]
        return True

    def make_exact(self, index: int) -> None:
        """Have raw input from the launch on to the end of an entry, cut at the milestones."""
        merged, begin = self.entries[: index + 1], self._since or self._tape.first
        exact: list[Entry] = []
        group: list[Entry] = []
        if all(entry.is_exact for entry in merged):
            return
        for entry in merged:
            group.append(entry)
            if not (entry.marks or entry is merged[-1]):
                continue
            deed, is_last = self.deeds[entry.last], entry is merged[-1]
            end = max(deed.end + 1, begin + 1)
            clip = self._tape.clip(begin, end, goes_on=not is_last, follows=bool(exact))
            deeds = self.deeds[group[0].first : entry.last + 1]
            effects = [it for each in deeds[::-1] for it in weigh(each, self._play.traits)]
            effects = [it for it in effects if _is_named(it)][: _MOST_PUT_BACK * 3]
            if deed.position and not deed.led_to:
                effects.append(Weighed(0, Expected(sign=Sign.AT, value=rounded(deed.position))))
            way = (Step(verb=Verb.CLIP, clip=clip),)
            part = Entry(group[0].first, entry.last, [way], effects, entry.marks, is_exact=True)
            part.must_be_done = True
            exact.append(part)
            begin, group = end, []
        self.entries[: index + 1] = exact

    def _entries_for(self, kept: Sequence[int], after: int) -> list[Entry]:
        return [self._entry(before, index) for before, index in pairwise([after, *kept])]

    def _entry(self, before: int, index: int) -> Entry:
        deed, between = self.deeds[index], self.deeds[before + 1 : index]
        track = [
            beat for each in (*between, deed) if each.level == deed.level for beat in each.track
        ]
        plain = [self._timed(step, deed) for step in ways_to(deed, self._play, track)]
        ways: list[Way] = [(step,) for step in plain]
        if _may_be_idle(deed):
            ways.insert(0, (self._timed(Step(verb=Verb.WAIT), deed),))
        # An effect may have been that of an earlier press, which seemed to do nothing.
        for earlier in [it for it in between if deed.end - it.end < _LATE_FRAMES][-2:]:
            ways += [(self._timed(it, deed),) for it in ways_to(earlier, self._play)[:1]]
        presses = [it for it in between if it.gesture or it.led_to or it.put_somewhere_new]
        if deed.later_key:
            key = Step(verb=Verb.PRESS, key=key_of(deed.later_key), screen=deed.later_key.mode)
            ways.append((*plain[: plain[0].verb is not Verb.WAIT], key))
        if 0 < len(presses) <= _MOST_PUT_BACK:
            ways.append((*(self._plainly(it) for it in presses), plain[0]))
        if plain[0].verb in WALKING and (points := waypoints(track)):
            ways.append((*points, plain[0]))
        for is_short in (True, False) if before + 1 < index or track else (True,):
            ways.append((self._clip(before, index, index, is_short=is_short),))
        began = self.deeds[before].end if before >= 0 else self._since
        pause = min((deed.start - began) / FPS, _LONGEST_PAUSE_SECONDS)
        marks = [name for _, name in deed.marks]
        ways = [way for n, way in enumerate(ways) if way not in ways[:n]]
        effects, must = weigh(deed, self._play.traits), bool(marks or deed.led_to)
        entry = Entry(index, index, ways, effects, marks, must_be_done=must, pause=pause)
        entry.ends_a_talk = deed.is_marked_after_a_talk
        return entry

    def _plainly(self, deed: Deed) -> Step:
        leads = [Expected(sign=Sign.SCENE, name=deed.led_to)] * bool(deed.led_to)
        return self._timed(ways_to(deed, self._play)[0], deed).but(effects=tuple(leads))

    def _clip(self, before: int, first: int, last: int, *, is_short: bool) -> Step:
        """From the last rest before a deed, or else from the end of the deed before."""
        deed, end = self.deeds[first], self.deeds[last].end + 1
        since = self.deeds[before].end + 1 if before >= 0 else self._since or self._tape.first
        since = min(since, deed.start)
        press = deed.gesture.press if deed.gesture else None
        if deed.position and (press is None or press.mode is Mode.WORLD):
            rests = self._tape.rests_between(since, deed.start + 1)
            since = rests[-1 if is_short else 0] if rests else since
        looks = [it for each in self.deeds[before + 1 : first + 1] for it in each.track]
        at = next((it.position for it in looks[::-1] if it.frame <= since), None)
        stand = self._tape.place_at(since) or at or ()
        is_free = press is None or press.mode is Mode.WORLD
        clip = self._tape.clip(since, max(end, since + 1), goes_on=False)
        return Step(verb=Verb.CLIP, clip=clip, stand=tuple(stand) if is_free else ())

    @staticmethod
    def _timed(step: Step, deed: Deed) -> Step:
        is_slow = deed.delay > FPS * 1.5
        return step.but(within=round(deed.delay / FPS)) if is_slow else step


def _may_be_idle(deed: Deed) -> bool:
    """Whether it is a press at nothing, or one so long before its effect that it may not count."""
    gesture = deed.gesture
    if gesture is None or gesture.option or gesture.is_a_drag:
        return False
    is_at_nothing = gesture.is_by_pointer and not gesture.press.pointed
    return gesture.press.mode is not Mode.WORLD and (is_at_nothing or deed.reaction > FPS // 2)


def _is_named(each: Weighed) -> bool:
    """Whether it can be told at the end of a clip."""
    effect = each.effect
    return effect.sign not in (*OF_SCREENS, Sign.MOVED) and "@" not in effect.name


def with_it(effect: Expected, step: Step) -> Expected | None:
    """As this step can expect it. A thing with no name of its own can only be its target."""
    if effect.sign is not Sign.GONE or effect.value is None:
        return effect
    if step.target and not step.target.name and step.target.kind == effect.value:
        return Expected(sign=Sign.GONE)
    return None if "@" in effect.name else Expected(sign=Sign.GONE, name=effect.name)
