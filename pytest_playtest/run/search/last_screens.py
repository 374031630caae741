"""Tells an ending from a game over and from a stall."""

import re
from dataclasses import dataclass, field

from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode, Observation, Sense, Story
from pytest_playtest.core.text import one_line
from pytest_playtest.run.search.graph import Kind
from pytest_playtest.run.search.moves import begins_anew, is_a_command

End = tuple[Kind, str]
"""With its name."""

_LONGEST_NAME = 60
# In a longer sentence, "the end" may be that of a corridor.
_MOST_CLOSING_WORDS = 5


@dataclass(frozen=True)
class Declared:
    """Stages whose kind the test has named. An ending may be a phrase on screen too."""

    endings: tuple[str, ...] = ()
    dead_ends: tuple[str, ...] = ()
    game_overs: tuple[str, ...] = ()


@dataclass
class Segment:
    """What has been seen since the last junction."""

    start: Observation
    choice: str = ""
    """The label of the move that began it."""
    stages: list[str] = field(default_factory=list)
    line: str = ""
    """The latest words on screen."""

    def see(self, now: Observation, said: tuple[str, ...] = ()) -> None:
        """Take in the game as it is."""
        if now.stage not in ("", self.start.stage, *self.stages):
            self.stages.append(now.stage)
        if now.mode is Mode.DIALOGUE or now.mode is Mode.BUSY:
            self.line = (now.mode is Mode.DIALOGUE and now.text) or " ".join(said) or self.line


def title_of(seen: Observation) -> tuple[str, ...]:
    """What a title screen is known by, whether or not it offers Continue."""
    starts = [it.label for it in seen.options if it.sense is Sense.START]
    return (seen.scene, *starts) if starts and seen.mode is Mode.MENU else ()


def is_a_last_screen(seen: Observation) -> bool:
    """Whether its buttons only quit, begin again or retry."""
    if seen.mode is Mode.WORLD or not seen.usable:
        return False
    anew = [it for it in seen.usable if begins_anew(it) or _retries(it.label)]
    rest = [it for it in seen.usable if it not in anew and it.kind != "setting"]
    has_ended = says_it_ends(seen) or _says_it_is_lost(seen)
    is_over_the_world = seen.position is not None and not (has_ended or anew)
    is_asked = seen.mode is Mode.DIALOGUE and not has_ended
    return all(map(is_a_command, rest)) and not (is_over_the_world or is_asked)


def says_it_ends(seen: Observation, line: str = "") -> bool:
    """Whether its words, or the name of its scene, folder or menu, are those of an ending."""
    sentences = re.split(r"[.!?:\n]", seen.text or line)
    short = (it for it in sentences if len(it.split()) <= _MOST_CLOSING_WORDS)
    return any(says("endings.last", it) for it in (*short, seen.stage, seen.area, seen.interface))


def name_of(seen: Observation, segment: Segment) -> str:
    """What a last screen is called: its stage if that is new, and else its words too."""
    return segment.stages[-1] if segment.stages else _page(seen, seen.text or segment.line)


class EndingJudge:
    """Takes a screen for an ending only on evidence, since a stall stays just as an ending does.

    Where the adapter names the endings, nothing else is one.
    """

    def __init__(self, story: Story, declared: Declared) -> None:
        self._game_overs = (*story.game_overs, *declared.game_overs)
        self._phrases = [it for it in declared.endings if " " in it]
        self._kinds = dict.fromkeys(declared.dead_ends, Kind.DEAD_END)
        self._kinds |= dict.fromkeys((*story.endings, *declared.endings), Kind.ENDING)
        self.guesses = not story.endings

    def at_once(
        self, stages: list[str], now: Observation, segment: Segment, title: tuple[str, ...]
    ) -> End | None:
        """What needs no waiting to be sure of. `stages` are all that this play has seen."""
        for stage in stages:
            if stage in self._kinds:
                return self._kinds[stage], stage
        for phrase in self._phrases:
            if phrase in " ".join(now.text.split()):
                return Kind.ENDING, phrase
        # A game may start past its title, which is then first seen after the ending.
        is_past_the_end = any(says("endings.last", it) for it in segment.stages[:-1])
        if title_of(now) and (title_of(now) == title or is_past_the_end):
            return self.left(segment, but=now.stage)
        is_rolling = segment.stages and says("endings.credits", now.stage)
        was_asked_for = says("endings.credits", segment.choice)
        return self.left(segment) if is_rolling and self.guesses and not was_asked_for else None

    def is_last(self, now: Observation) -> bool:
        """Whether nothing is to be pressed here before the screen has been judged."""
        return now.stage in self._game_overs or is_a_last_screen(now)

    def names_an_ending(self, segment: Segment) -> bool:
        """Whether the story has come to a scene whose name says that it is one."""
        return self.guesses and any(says("endings.last", it) for it in segment.stages[-1:])

    def left(self, segment: Segment, but: str = "") -> End:
        """The story has handed over to the title or the credits, or the game has quit."""
        stages = [it for it in segment.stages if it != but]
        is_lost = not set(stages).isdisjoint(self._game_overs)
        if is_lost or not self.guesses or says("endings.credits", segment.choice):
            return Kind.GAME_OVER, stages[-1] if stages else "back at the start"
        named = [it for it in stages if not says("endings.credits", it)]
        telling = [it for it in (segment.start.stage, *named) if says("endings.last", it)]
        return Kind.ENDING, (telling or named or stages or [_page(segment.start, segment.line)])[-1]

    def stays(self, now: Observation, segment: Segment, *, has_scripts: bool = True) -> End:
        """Nothing more comes of waiting or of any key. A scene with no script is meant to stay."""
        name, has_lost = name_of(now, segment), _says_it_is_lost(now)
        has_moved_on = now.scene != segment.start.scene and now.position is None
        is_told = says_it_ends(now, segment.line) or has_lost
        if now.stage in self._game_overs or any(
            _retries(it.label)
            or (has_lost and not is_a_command(it))
            or (says("endings.again", it.label) and not (has_moved_on or is_told))
            for it in now.usable
        ):
            return Kind.GAME_OVER, name
        earlier = {it.label for it in segment.start.options}
        offers_to_leave = is_a_last_screen(now) and any(
            begins_anew(it) or it.sense is Sense.HARMFUL
            for it in now.usable
            if it.label not in earlier
        )
        if self.guesses and (is_told or offers_to_leave or (has_moved_on and not has_scripts)):
            return Kind.ENDING, name
        is_new = segment.stages or (now.text or segment.line) not in ("", segment.start.text)
        if not (self.guesses and is_new and now.position is None):
            return Kind.STALL, name
        return Kind.LOST if segment.stages and now.mode is not Mode.DIALOGUE else Kind.PAGE, name


def _retries(label: str) -> bool:
    return says("endings.retry", label)


def _says_it_is_lost(seen: Observation) -> bool:
    return says("endings.lost", f"{seen.text} {seen.stage} {seen.interface}")


def _page(seen: Observation, words: str) -> str:
    return f"{seen.stage}: {one_line(words, _LONGEST_NAME)}" if words else seen.stage
