"""Short walkthroughs that fill in where the rules are stuck, such as what a person once played."""

from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.beats import Lookup
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.steps import Attempt, Decision
from pytest_playtest.run.following.guide import Guide
from pytest_playtest.run.loop import Loop
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.writing import action_of


def folder_of_stretches(learned: Path) -> Path:
    """It lies beside the file of learned plans, and has its name."""
    return learned.with_name(learned.stem if learned.suffix else f"{learned.name}.d")


def stretch_files(settings: Settings) -> list[Path]:
    """Those that a run with these settings may follow."""
    folder = folder_of_stretches(settings.learned) if settings.learned else None
    return sorted(folder.glob(f"*{files.SUFFIX}")) if folder else []


class Stretches:
    """Each is followed once, when the rules are stuck in its stage and its scene."""

    def __init__(self, loop: Loop, settings: Settings) -> None:
        self.guides: list[Guide] = []
        self._loop = loop
        self._unplayed = {file: files.load(file) for file in stretch_files(settings)}
        for file, stretch in self._unplayed.items():
            if stretch.stuck_at is None:
                raise SetupError(f'{file} needs a line such as "stuck at STAGE in SCENE". Add one.')

    def go_on(self) -> Decision | None:
        """The next decision of the stretch that is under way."""
        while self.guides and (guide := self.guides[-1]).leads:
            if decision := guide.decide():
                return decision
            if guide.missed:
                step = guide.missed.step
                text = f"{guide.file.name}:{step.line}: {action_of(step)} no longer works."
                self._loop.log.write(events.Noted(topic="finding", text=text))
            self._loop.memory.plan_afresh(self._loop.now)
        return None

    def begin(self) -> Decision | None:
        """The first decision of one that was made for this place."""
        session = self._loop.session
        for file, stretch in self._unplayed.items():
            stage, scene = stretch.stuck_at or ("", "")
            if stage == session.stage and scene == session.look_up(Lookup()).level:
                self.guides.append(Guide(self._loop, file, self._unplayed.pop(file)))
                self._loop.log.write(
                    events.Noted(topic="walkthrough", text=f"Followed {file.name}.")
                )
                return self.go_on()
        return None

    def see(self, attempt: Attempt) -> None:
        """What came of the last decision, whoever made it."""
        if self.guides and self.guides[-1].leads:
            self.guides[-1].see(attempt)
