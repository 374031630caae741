"""Tells an ending from a game over and from a stall."""

from dataclasses import dataclass, field

from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode, Observation, Sense, Story
from pytest_playtest.core.text import one_line
from pytest_playtest.run.search.graph import Kind
from pytest_playtest.run.search.moves import is_a_command

End = tuple[Kind, str]
"""With its name."""

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Declared:
    """Stages whose kind the test has named."""

    endings: tuple[str, ...] = ()
    dead_ends: tuple[str, ...] = ()
    game_overs: tuple[str, ...] = ()


@dataclass
class Segment:
    """What has been seen since the last junction."""

    start: Observation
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
    anew = [it for it in seen.usable if says("endings.anew", it.label) or _retries(it.label)]
    rest = [it for it in seen.usable if it not in anew and it.kind != "setting"]
    has_ended = _says_so("endings.last", seen) or _says_so("endings.lost", seen)
    is_over_the_world = seen.position is not None and not (has_ended or anew)
    is_asked = seen.mode is Mode.DIALOGUE and not has_ended
    return all(map(is_a_command, rest)) and not (is_over_the_world or is_asked)


class EndingJudge:
    """Where the adapter or the test names the endings, nothing else is one."""

    def __init__(self, story: Story, declared: Declared) -> None:
        self._kinds = dict.fromkeys((*story.game_overs, *declared.game_overs), Kind.GAME_OVER)
        self._kinds |= dict.fromkeys(declared.dead_ends, Kind.DEAD_END)
        self._kinds |= dict.fromkeys((*story.endings, *declared.endings), Kind.ENDING)
        self._guesses = not story.endings

    def at_once(
        self, stages: list[str], now: Observation, segment: Segment, title: tuple[str, ...]
    ) -> End | None:
        """What needs no waiting to be sure of. `stages` are all that this play has seen."""
        for stage in stages:
            if stage in self._kinds:
                return self._kinds[stage], stage
        if title and title_of(now) == title:
            return self.left(segment, but=now.stage)
        is_rolling = segment.stages and says("endings.credits", now.stage)
        return self.left(segment) if is_rolling and self._guesses else None

    def names_an_ending(self, segment: Segment) -> bool:
        """Whether the story has come to a scene whose name says that it is one."""
        return self._guesses and any(says("endings.last", it) for it in segment.stages[-1:])

    def left(self, segment: Segment, but: str = "") -> End:
        """The story has handed over to the title or the credits, or the game has quit."""
        stages = [it for it in segment.stages if it != but]
        if not self._guesses:
            return Kind.GAME_OVER, stages[-1] if stages else "back at the start"
        named = [it for it in stages if not says("endings.credits", it)]
        telling = [it for it in (segment.start.stage, *named) if says("endings.last", it)]
        return Kind.ENDING, (telling or named or stages or [_page(segment.start, segment.line)])[-1]

    def stays(self, now: Observation, segment: Segment) -> End:
        """Nothing more comes of waiting or of any key."""
        words = now.text or segment.line
        name = segment.stages[-1] if segment.stages else _page(now, words)
        has_lost = _says_so("endings.lost", now)
        if any(_retries(it.label) or (has_lost and not is_a_command(it)) for it in now.usable):
            return Kind.GAME_OVER, name
        has_moved_on = now.scene != segment.start.scene and now.position is None
        is_told = says("endings.last", f"{words} {' '.join(segment.stages[-1:])}") or has_lost
        restarts = any(says("endings.again", it.label) for it in now.usable)
        if restarts and not (has_moved_on or is_told):
            return Kind.GAME_OVER, name
        if self._guesses and (is_told or has_moved_on or is_a_last_screen(now)):
            return Kind.ENDING, name
        is_a_page = words not in ("", segment.start.text) and now.position is None
        if self._guesses and (is_a_page or (segment.stages and now.position is None)):
            return Kind.ENDING if segment.stages else Kind.PAGE, name
        return Kind.STALL, name


def _retries(label: str) -> bool:
    return says("endings.retry", label)


def _says_so(topic: str, seen: Observation) -> bool:
    return says(topic, f"{seen.text} {seen.stage} {seen.interface}")


def _page(seen: Observation, words: str) -> str:
    return f"{seen.stage}: {one_line(words, _LONGEST_NAME)}" if words else seen.stage
