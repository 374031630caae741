"""How a run stands, and the diagnosis that says where it stopped and how to see that again."""

import difflib
import shlex
from collections.abc import Callable

from pytest_playtest import events
from pytest_playtest.errors import SetupError
from pytest_playtest.godot.lockstep import Lockstep
from pytest_playtest.godot.mishaps import Mishap
from pytest_playtest.log import EventLog
from pytest_playtest.model import Category, Diagnosis, Stop
from pytest_playtest.policy.memory import Memory
from pytest_playtest.policy.words import without_digits
from pytest_playtest.report.text import clock
from pytest_playtest.settings import Settings

_TYPO = 0.75
_LONGEST_WARNING = 200
# All that the headless renderer says when it is asked for a picture.
_NO_PICTURE = 'Parameter "t" is null'


class Verdict:
    """The outcome so far. The first failure stands."""

    def __init__(self, settings: Settings, log: EventLog, again: str) -> None:
        self.stop = Stop.STAGE_REACHED
        self.diagnosis: Diagnosis | None = None
        self.wanted = ""
        self.game: Lockstep | None = None
        self.cross_check: Callable[[str, Mishap, Memory], Mishap] = lambda _, mishap, __: mishap
        """May learn more of a blocked story from other runs to the same stage."""
        self._wants_a_stage = False
        self._settings = settings
        self._folder = log.folder
        self._again = again
        self._picture = ""
        self._at_stuck_point = False
        self._last_action = self._last_choice = self._warning = ""
        log.listen(self._follow)

    def want(self, wanted: str, *, is_stage: bool) -> None:
        """Note what the test asks for next."""
        self.wanted = wanted
        self._wants_a_stage = is_stage

    def check_stage(self, stage: str) -> None:
        """Refuse a misspelt stage at once. Any other may be one that `stages()` leaves out."""
        known = self._known_stages()
        if self.game is None or stage in known or self.game.mishap:
            return
        close = difflib.get_close_matches(stage.lower(), known, n=1, cutoff=_TYPO)
        if close and not (_is_like(stage, known) or self._is_written_anywhere(stage)):
            raise SetupError(
                f'There is no stage "{stage}". Did you mean "{close[0]}"? The adapter lists: '
                f"{', '.join(known)}."
            )

    def succeed(self, stop: Stop) -> None:
        """The test has what it asked for."""
        if self.diagnosis is None:
            self.stop = stop

    def fail(self, mishap: Mishap, memory: Memory | None = None) -> Diagnosis:
        """Make a mishap the run's diagnosis."""
        if self.diagnosis is None:
            headline = self._headline()
            if memory and self._wants_a_stage and mishap.stop is Stop.BLOCKED:
                mishap = self.cross_check(self.wanted, mishap, memory)
            self.stop = mishap.stop
            self.diagnosis = Diagnosis(
                category=mishap.category,
                kind=mishap.kind,
                headline=headline,
                lines=(("fault", mishap.kind), *mishap.lines, *self._pointers(mishap)),
            )
        return self.diagnosis

    def _known_stages(self) -> list[str]:
        story = self.game.story if self.game else None
        return list(dict.fromkeys((*story.stages, *story.endings))) if story else []

    def _is_written_anywhere(self, stage: str) -> bool:
        adapter = self._settings.adapter
        if adapter and adapter.is_file() and f'"{stage}"'.encode() in adapter.read_bytes():
            return True
        return self.game is not None and self.game.live.copy.mentions(stage)

    def _headline(self) -> str:
        wanted = f'wanted "{self.wanted}", ' if self._wants_a_stage else f"wanted {self.wanted}, "
        words = (wanted if self.wanted else "") + "stopped "
        if self.game is None or not self.game.stages:
            return f"{words}before the game's first stage, seed {self._settings.seed}"
        stage, stages = self.game.stage, self.game.story.stages
        words += f'at "{stage}"'
        if stage in stages:
            words += f" ({stages.index(stage) + 1} of {len(stages)})"
        return f"{words} after {clock(self.game.elapsed)} of game time, seed {self._settings.seed}"

    def _pointers(self, mishap: Mishap) -> list[tuple[str, str]]:
        lines = []
        if self._warning and mishap.stop is Stop.BLOCKED:
            lines.append(("engine", self._warning))
        if _NO_PICTURE in self._warning and mishap.stop is Stop.SCRIPT_ERROR:
            cure = "the game reads its own screen, and headless there is none; use another display"
            lines.append(("cure", cure))
        if self.game and self.game.missing_files:
            lines.append(("file", self.game.missing_files[-1]))
        if self.game and (now := self.game.observation).scene:
            area = f", area {now.area}" if now.area != now.scene else ""
            position = f", at ({', '.join(f'{v:g}' for v in now.position)})" if now.position else ""
            is_stale = mishap.stop in (Stop.HANG, Stop.CRASH)
            lines.append(("scene", f"{now.scene}{area}{'' if is_stale else position}"))
        if self._last_action and mishap.stop not in (Stop.BLOCKED, Stop.DURATION, Stop.BUDGET):
            lines.append(("input", self._last_action))
        known = self._known_stages()
        others = known or (self.game.stages if self.game else [])
        doubtful = self._wants_a_stage and not _is_like(self.wanted, others)
        if (
            doubtful
            and mishap.category is Category.STORY
            and not self._is_written_anywhere(self.wanted)
        ):
            source = "the adapter lists" if known else "seen"
            note = f'check that "{self.wanted}" is a stage; {source}: {", ".join(others)}'
            lines.append(("stages", note))
        if self._picture:
            lines.append(("see", str(self._folder / self._picture)))
        if self._again:
            seed = f"--playtest-seed {self._settings.seed}"
            lines.append(("again", f"{self._again} {seed} --playtest-display window"))
        if self.game and self.game.stages:
            lines.append(("replay", f"playtest replay {shlex.quote(str(self._folder))} --watch"))
        return lines

    def _follow(self, event: events.Event) -> None:
        if isinstance(event, events.Acted):
            self._last_action = f"{event.action} at {clock(event.elapsed)}"
        elif isinstance(event, events.Noted) and event.topic == "warning" and self._last_choice:
            self._warning = f"{event.text[:_LONGEST_WARNING]}, during {self._last_choice}"
        elif isinstance(event, events.Decided):
            self._last_choice = event.choice
        elif isinstance(event, events.StageEntered):
            self._at_stuck_point, self._warning = False, ""
        # The bot wanders off to look for another way, so later pictures show less.
        elif isinstance(event, events.Pictured) and (
            event.why == "stuck" or not self._at_stuck_point
        ):
            self._picture = event.file
            self._at_stuck_point = event.why == "stuck"


def _is_like(stage: str, others: list[str]) -> bool:
    """Whether it is one of them, or differs from one only in a number."""
    return without_digits(stage) in map(without_digits, others)
