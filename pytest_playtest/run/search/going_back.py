"""For a `reach` that is stuck: goes back over its latest choices, and takes others."""

from contextlib import suppress

from pytest_playtest.core.errors import PlaythroughFailed
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.observation import FPS, Mode
from pytest_playtest.core.steps import Purpose
from pytest_playtest.core.text import one_line
from pytest_playtest.core.trace import Step, Trace
from pytest_playtest.diagnosis.ends import GAME_OVER, STORY_ENDED
from pytest_playtest.diagnosis.screens import LOCK_UP, unmet_choice
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.run.diagnoser import StuckDiagnoser
from pytest_playtest.run.loop import IsDone, Loop
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.run.search.branch_player import RULE
from pytest_playtest.run.search.graph import Kind, Way
from pytest_playtest.run.search.rollout import SearchOptions
from pytest_playtest.run.search.search import Search

_STAGES_BACK = 2
_MOST_TOLD = 8


class GoingBack:
    """Makes such searches for one run. They share its limit."""

    def __init__(self, run: Playthrough) -> None:
        self._run = run
        self._seconds_left = run.settings.search
        self._known: set[str] = set()

    def __call__(self, is_done: IsDone, since: int) -> bool:
        """Returns whether the run has been brought somewhere better. `since` steps of it stay.

        Raises:
            PlaythroughFailed: If the game had locked up, and another reply shows that it need not.
        """
        run, loop = self._run, self._run.loop
        assert loop is not None
        session, now, reply = loop.session, loop.now, loop.memory.encounters.reply
        # A game may be meant to quit on a reply, but on nothing else.
        if loop.has_quit and not (reply and reply.before.mode is Mode.DIALOGUE):
            return False
        root = _root(session.trace, since)
        if root is None or unmet_choice(now, loop.memory) or session.handovers:
            return False
        if (root[-1].frame / FPS if root else 0) * 2 >= self._seconds_left:
            return False
        is_held = loop.memory.is_held(now) and not loop.has_quit
        hold = StuckDiagnoser(loop).examine(None) if is_held else None
        # Another reply might free a frozen player or avoid a dead button, and hide the fault.
        is_frozen = now.position and now.mode is not Mode.MENU
        if hold and hold.kind not in (GAME_OVER, STORY_ENDED) and (is_frozen or not hold.doubt):
            return False
        self._known.update(session.stages)
        story, known = session.story, set(self._known)

        def is_there(other: Loop) -> bool:
            if any(it.decision.rule == RULE for it in other.memory.choices.passed_over):
                return False
            news = set(other.session.stages) - known
            return bool(is_done(other) or (news & set(story.stages)) - set(story.endings))

        search = Search(
            run, SearchOptions(tries_things=False, is_there=is_there), self._seconds_left
        )
        search.go(Way(root, run.beliefs))
        self._seconds_left -= search.seconds
        for node in search.graph.of_kind(Kind.ERROR):
            way = " > ".join(node.way.choices)
            run.log.note("finding", f"Another choice fails: {way}: {node.text}")
        if search.arrival is None:
            return False
        choices = one_line(" > ".join(search.arrival.choices[-_MOST_TOLD:]))
        if hold and hold.kind == LOCK_UP:
            failure = Failure.of(Stop.BLOCKED, Category.STORY, LOCK_UP, subject=f"{now.stage}: ")
            failure = failure.adding(("cause", hold.cause), ("passes", choices))
            raise PlaythroughFailed(run.verdict.fail(failure).text)
        with suppress(DoesNotRepeat):
            loop.restore(search.arrival.trace)
        run.log.note("recovery", f'Stuck at "{now.stage}", the bot went back and chose: {choices}')
        return True


def _root(trace: Trace, since: int) -> Trace | None:
    """Up to the first guess among several replies in the latest stages, if there was one."""
    changes = [place for place, step in enumerate(trace) if step.effect.stage]
    guesses = [place for place, step in enumerate(trace) if place >= since and _is_a_guess(step)]
    before = [place for place in changes if guesses and place < guesses[-1]]
    start = before[-_STAGES_BACK] if len(before) >= _STAGES_BACK else -1
    return next((trace[:place] for place in guesses if place > start), None)


def _is_a_guess(step: Step) -> bool:
    has_others = any(name.startswith("choose:") for name in step.alternatives)
    is_chosen = step.decision.action.skill == "choose" and step.decision.purpose is Purpose.GUESS
    return is_chosen and has_others
