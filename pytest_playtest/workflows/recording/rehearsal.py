"""Plays a draft back until it holds, falling back on more of the raw input where it must."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from pytest_playtest.core.settings import Settings
from pytest_playtest.core.steps import Result
from pytest_playtest.engine.cache import Say
from pytest_playtest.run.following.doing import Doing
from pytest_playtest.run.following.follower import Follower
from pytest_playtest.run.following.outlook import Outlook
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.walkthroughs.cutting.draft import Draft, Entry, Way, with_it
from pytest_playtest.walkthroughs.cutting.weighing import FIRM, Weighed
from pytest_playtest.walkthroughs.steps import Sign, Verb, Walkthrough
from pytest_playtest.walkthroughs.writing import action_of
from pytest_playtest.workflows.scratch import scratch_run

_MOST_ROUNDS = 10
_WIDER_CLIPS = (1, 3)
_MOST_EXACT_PARTS = 2
_WAYS_TO_A_LESSER_END = 3
_MOST_LEFT_OUT_IN_A_ROW = 4
# In game seconds: so many, and so many times the length of what was played.
_ONE_PLAY = 120, 2
_ALL_PLAYS = 400, 3
_PATIENCE_SECONDS = 10


@dataclass
class Outcome:
    """What the rehearsals came to."""

    walkthrough: Walkthrough
    holds: bool
    holds_on_another_seed: bool


class _Hopeful(Outlook):
    """Not all that changed for the person is the step's doing, so most of it will do."""

    _may_heal = False
    """The game is the one that was played, so nothing in it has another name."""

    def __init__(self, weighed: Sequence[Weighed], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._weighed = weighed

    @property
    def held(self) -> list[Weighed]:
        """Each as exactly as it came about."""
        self.look()
        looser = iter(range(len(self._weighed), len(self.effects)))
        held = []
        for index, each in enumerate(self._weighed):
            went_that_way = each.looser and next(looser) in self.seen
            if index in self.seen:
                held.append(each)
            elif went_that_way and each.looser:
                held.append(each._replace(effect=each.looser, looser=None))
        return held

    @property
    def is_met(self) -> bool:
        return bool(self._weighed) and len(self.held) == len(self._weighed)

    @property
    def will_do(self) -> bool:
        held = {each.effect.name or each.effect.sign for each in self.held}

        def holds(each: Weighed) -> bool:
            return (each.effect.name or each.effect.sign) in held

        firm = [it for it in self._weighed if it.weight >= FIRM]
        musts = [it for it in firm if it.effect.sign is Sign.SCENE]
        marked = [it for it in firm if it.is_the_milestone]
        # A flag that rose with the milestone may be all that tells of it.
        musts += [it for it in marked[:1] if it.effect.value is True and it.effect.name[0] != "$"]
        if not all(map(holds, musts)) or (marked and not any(map(holds, marked))):
            return False
        if firm:
            enough = sum(it.weight for it in firm if holds(it)) * 3 >= sum(it.weight for it in firm)
            return enough or bool(musts)
        return bool(held) or all(it.weight < FIRM - 5 for it in self._weighed)


class Rehearsal:
    """All plays are headless, with no adapter."""

    def __init__(self, draft: Draft, language: str, settings: Settings, say: Say) -> None:
        self._draft, self._language, self._settings, self._say = draft, language, settings, say
        self._tried_at: dict[int, int] = {}
        self._exact_parts = 0
        self._is_broken = False
        self._seconds_left = _ALL_PLAYS[0] + _ALL_PLAYS[1] * draft.seconds

    def run(self, other_seed: int | None) -> Outcome:
        """Until the walkthrough holds as it is written, or nothing is left to fall back on."""
        holds_elsewhere = None if other_seed is not None else False
        for round_number in range(_MOST_ROUNDS + 1):
            if round_number == _MOST_ROUNDS or self._seconds_left <= 0:
                self._draft.make_exact(len(self._draft.entries) - 1)
            failed = self._find_the_ways()
            if failed is None and holds_elsewhere is None and other_seed is not None:
                holds_elsewhere = self._hold_against(other_seed)
            if failed is None and (failed := self._follow_as_written()) is None:
                return Outcome(self._walkthrough(), True, bool(holds_elsewhere))
            if self._is_broken or not self._fall_back(failed):
                break
            holds_elsewhere = holds_elsewhere and None
        return Outcome(self._walkthrough(), False, False)

    def _walkthrough(self) -> Walkthrough:
        draft = self._draft
        steps = tuple(draft.steps())
        return Walkthrough(steps=steps, language=self._language, page_key=draft.page_key)

    @contextmanager
    def _playing(self, **changes: Any) -> Iterator[tuple[Loop, Follower]]:
        with scratch_run(self._settings, self._say, adapter=None, learned=None, **changes) as run:
            run.beliefs.knows_the_way = True
            run.new_bot(run.launch(run.new_profile()))
            assert run.loop is not None
            run.loop.deadline = _ONE_PLAY[0] + _ONE_PLAY[1] * self._draft.seconds
            follower = Follower(run.loop, self._walkthrough())
            for step in self._draft.way_there:
                run.loop.play(follower.do(follower.begin(step, ())))
            try:
                yield run.loop, follower
            finally:
                self._seconds_left -= run.loop.now.elapsed

    def _find_the_ways(self) -> int | None:
        """Returns the place of the entry for which none works."""
        entries = self._draft.entries
        if all(entry.is_proven for entry in entries):
            return None
        with self._playing() as (loop, follower):
            follower.most_troubles = 2
            for index, entry in enumerate(entries):
                if not loop.play(self._try_each_way(loop, follower, index)):
                    self._is_broken = loop.session.failure is not None and entry.is_exact
                    return index
        return None

    def _try_each_way(self, loop: Loop, follower: Follower, index: int) -> Objective[bool]:
        entry, unreachable = self._draft.entries[index], 0
        if entry.is_left_out:
            return True
        most = 1 if entry.is_proven else None if entry.must_be_done else _WAYS_TO_A_LESSER_END
        for place, way in enumerate(entry.ways[:most]):
            if way[-1].clip and not (entry.must_be_done or entry.is_proven):
                break
            if unreachable >= 2 and len(way) == 1 and not way[0].clip:
                continue
            doing, held = yield from self._try(follower, index, way, patient=place == 0)
            if not doing.miss or (entry.is_exact and not loop.session.failure):
                if not entry.is_proven:
                    entry.ways = [self._timed(way, doing), *entry.ways[place + 1 :]]
                entry.effects, entry.is_proven = held, True
                return True
            if loop.session.has_ended or loop.now.elapsed >= loop.deadline:
                return False
            unreachable += bool(doing.last and doing.last.outcome.result is Result.UNREACHABLE)
        # It may have been a coincidence, or a chance meeting. The milestones will tell.
        left_out = self._draft.entries[max(index - _MOST_LEFT_OUT_IN_A_ROW, 0) : index]
        is_lost = len(left_out) == _MOST_LEFT_OUT_IN_A_ROW and all(
            it.is_left_out for it in left_out
        )
        entry.is_left_out = entry.is_proven = not (entry.must_be_done or is_lost)
        return entry.is_left_out

    def _try(
        self, follower: Follower, index: int, way: Way, *, patient: bool
    ) -> Objective[tuple[Doing, list[Weighed]]]:
        entries = self._draft.entries
        follower.patience = _PATIENCE_SECONDS + entries[index].pause * 1.5
        ahead = [step for later in entries[index + 1 : index + 7] for step in Draft.steps_of(later)]
        for place, step in enumerate(way[:-1]):
            doing = follower.begin(step, [*way[place + 1 :], *ahead])
            if not (yield from follower.do(doing)):
                return doing, []
        step, entry = way[-1], entries[index]
        own = ((with_it(it.effect, step), it) for it in entry.effects)
        weighed = [it._replace(effect=effect) for effect, it in own if effect]
        effects = [it.effect for it in weighed] + [it.looser for it in weighed if it.looser]
        if step.verb is Verb.WAIT and not step.within and patient:
            step = step.but(within=round(entry.pause))
        doing = follower.begin(step.but(effects=tuple(effects)), ahead, partial(_Hopeful, weighed))
        doing.is_exact = entry.is_exact
        if not (yield from follower.do(doing)) and patient and self._may_need_time(entry, doing):
            doing.step = doing.step.but(within=round(entry.pause))
            doing.done = doing.troubles = 0
            yield from follower.do(doing)
        assert isinstance(doing.outlook, _Hopeful)
        return doing, doing.outlook.held

    @staticmethod
    def _may_need_time(entry: Entry, doing: Doing) -> bool:
        """The person may have waited for something, such as a crop."""
        return entry.pause > 10 and doing.miss in ("absent", "no effect") and not doing.step.clip

    @staticmethod
    def _timed(way: Way, doing: Doing) -> Way:
        return (*way[:-1], way[-1].but(within=doing.step.within))

    def _hold_against(self, seed: int) -> bool:
        """Whether it holds on another seed too. If so, what depends on the seed is left out."""
        entries = self._draft.entries
        shared: list[list[Weighed] | None] = []
        with self._playing(seed=seed) as (loop, follower):
            for index, entry in enumerate(entries):
                if entry.is_left_out:
                    shared.append(None)
                    continue
                doing, held = loop.play(self._try(follower, index, entry.ways[0], patient=False))
                if doing.miss and not entry.must_be_done and shared[-2:] != [None, None]:
                    shared.append(None)
                    continue
                if doing.miss or (entry.is_exact and len(held) < min(len(entry.effects), 1)):
                    return False
                shared.append(held)
        for entry, both in zip(entries, shared, strict=True):
            entry.effects, entry.is_left_out = entry.effects if both is None else both, both is None
        return True

    def _follow_as_written(self) -> int | None:
        """Returns the place of the entry that does not hold."""
        written = [
            (n, it) for n, entry in enumerate(self._draft.entries) for it in Draft.steps_of(entry)
        ]
        steps = [step for _, step in written]
        with self._playing() as (loop, follower):
            for place, (index, step) in enumerate(written):
                if step.verb is Verb.MILESTONE:
                    continue
                doing = follower.begin(step, steps[place + 1 :])
                if not loop.play(follower.do(doing)):
                    self._doubt(self._draft.entries[index], doing)
                    return index
        return None

    @staticmethod
    def _doubt(entry: Entry, doing: Doing) -> None:
        """It held once, so either an effect was a coincidence, or the way is unsteady."""
        lost = [it for n, it in enumerate(doing.step.effects) if n not in doing.outlook.seen]
        rest = [it for it in entry.effects if it.effect not in lost]
        if doing.miss == "no effect" and doing.outlook.seen and len(rest) < len(entry.effects):
            entry.effects, entry.was_doubted = rest, True
        elif len(entry.ways) > 1:
            entry.ways, entry.is_proven, entry.was_doubted = entry.ways[1:], False, True

    def _fall_back(self, index: int) -> bool:
        """Returns whether there is anything left to try."""
        draft, entry = self._draft, self._draft.entries[index]
        if entry.was_doubted:
            entry.was_doubted = False
            return True
        if entry.is_exact:
            return False
        self._say(f"  No step does {action_of(entry.ways[0][-1])} again. Trying more of the input.")
        tries = self._tried_at[entry.last] = self._tried_at.get(entry.last, -1) + 1
        fallbacks = [
            partial(draft.insist_on_those_before, index),
            partial(draft.put_back_what_was_left_out, index),
            *(partial(draft.make_a_clip, index, more) for more in _WIDER_CLIPS),
        ]
        for fallback in fallbacks[tries:]:
            if fallback():
                return True
            self._tried_at[entry.last] += 1
        self._exact_parts += 1
        draft.make_exact(
            index if self._exact_parts <= _MOST_EXACT_PARTS else len(draft.entries) - 1
        )
        return True
