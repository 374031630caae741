"""Says when a short walkthrough fills in for the rules, and when one no longer works."""

from pytest_playtest.assist import learned
from pytest_playtest.core import events
from pytest_playtest.core.observation import has_a_choice
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.steps import Attempt, Decision
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.steps import Step
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback import recorded_steps
from pytest_playtest.run.playback.aiming import can_be_seen_to_fit
from pytest_playtest.run.playback.plan_files import Stretch, load_stretches
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.walkthroughs.writing import action_of

RULE = "promoted plan"


class Stretches:
    """Each is tried once as soon as it is due, and again when all else has failed there.

    The first try may come too early, so only the last can show that it no longer works.
    """

    def __init__(self, loop: Loop, settings: Settings) -> None:
        self.guides: list[WalkthroughPlayer] = []
        """One for each try."""
        self.dropped: list[Stretch] = []
        self._loop, self._settings = loop, settings
        self._usable = load_stretches(settings)
        self._tried: list[Stretch] = []
        """That of each guide."""
        self._on_trial: Stretch | None = None
        self._joined: set[Stretch] = set()
        self._missed: dict[Stretch, Step] = {}
        self._proven: set[Stretch] = set()
        loop.log.listen(self._notice)

    @property
    def are_left(self) -> bool:
        """Whether any is still in use."""
        return bool(self._usable)

    def go_on(self) -> Decision | None:
        """The next decision of the one under way."""
        while guide := self._leader:
            if decision := guide.decide():
                is_a_step = decision.rule == recorded_steps.RULE
                return decision.model_copy(update={"rule": RULE}) if is_a_step else decision
            if not guide.leads:
                self._conclude(self._tried[-1], guide)
        return None

    def see(self, attempt: Attempt) -> None:
        """What came of the last decision, whoever made it."""
        if guide := self._leader:
            guide.see(attempt)

    def first_try(self, wanted: str = "") -> Decision | None:
        """Begin one that names what is wanted. At a stall, ask for those that name nothing."""
        for stretch in list(self._usable):
            is_due = stretch.stuck_at.wanted == wanted and stretch not in self._tried
            if is_due and self._is_here(stretch):
                start = self._start_of(stretch)
                # Rules that are getting on may be in that talk for a reason of their own.
                may_begin = start is not None and not (start and wanted)
                if may_begin and (decision := self._try(stretch, start or 0)):
                    return decision
        return None

    def last_try(self) -> Decision | None:
        """Begin any that was made for this place, whatever the test that it came from wanted."""
        is_settled = has_a_choice(self._loop.now)
        if self._on_trial:
            if not is_settled:
                return None
            self._drop(self._on_trial)
        for stretch in [it for it in self._usable if self._is_here(it)]:
            start = self._start_of(stretch)
            if start == 0:
                self._on_trial = stretch
            elif start and stretch not in self._joined:
                # The rules stuck halfway through its talk, which has to be finished.
                self._joined.add(stretch)
            else:
                if stretch in self._missed and is_settled:
                    self._drop(stretch)
                continue
            if decision := self._try(stretch, start):
                return decision
        return None

    def progressed(self) -> None:
        """One goes on through progress, since in a fresh run all its lines are new."""
        self._on_trial = None
        self._joined.clear()

    def interrupt(self) -> None:
        """Give up the one under way, without holding that against it."""
        if guide := self._leader:
            guide.give_up()
        self.progressed()

    def close(self) -> None:
        """Take a model's dropped plans out of their file, if asked. What a person played stays."""
        lessons = [it.lesson for it in self.dropped if it.lesson]
        if lessons and self._settings.promote and self._settings.learned:
            learned.promote(self._settings.learned, (), lessons)

    @property
    def _leader(self) -> WalkthroughPlayer | None:
        return self.guides[-1] if self.guides and self.guides[-1].leads else None

    def _is_here(self, stretch: Stretch) -> bool:
        point, now = stretch.stuck_at, self._loop.now
        if point.stage != now.stage:
            return False
        place = now.area if point.is_an_area else self._loop.session.look_up(Lookup()).level
        return point.place == place

    def _start_of(self, stretch: Stretch) -> int | None:
        """The first step that fits the screen. One that is not bound can always be set about."""
        steps, now, memory = stretch.walkthrough.steps, self._loop.now, self._loop.memory
        fitting = (n for n, step in enumerate(steps) if can_be_seen_to_fit(step, now, memory))
        return next(fitting, None if steps and steps[0].is_bound else 0)

    def _try(self, stretch: Stretch, start: int) -> Decision | None:
        self._tried.append(stretch)
        self.guides.append(WalkthroughPlayer(self._loop, stretch.file, stretch.walkthrough))
        self.guides[-1].leave_out(start)
        self._note("walkthrough", f"Followed the {stretch.name}.")
        return self.go_on()

    def _conclude(self, stretch: Stretch, guide: WalkthroughPlayer) -> None:
        steps = stretch.walkthrough.steps
        if not all(step.is_bound for step in steps):
            self._loop.memory.plan_afresh(self._loop.now)
        if guide.missed:
            self._missed[stretch] = guide.missed.step
            if self._on_trial is stretch:
                self._drop(stretch)
            return
        self._missed.pop(stretch, None)
        if any(step.checks for step in steps):
            # It is seen to have done its job, and doing that again might undo it.
            self._proven.add(stretch)
            self._drop(stretch)

    def _drop(self, stretch: Stretch) -> None:
        self._usable.remove(stretch)
        self._on_trial = None
        if stretch in self._proven:
            return
        self.dropped.append(stretch)
        if step := self._missed.get(stretch):
            why = f"line {step.line}: " * bool(step.line) + f"{action_of(step)} does not hold"
        else:
            why = f"{', '.join(map(action_of, stretch.walkthrough.steps))} brought nothing new"
        self._note("finding", f"The {stretch.name} no longer works: {why}.")

    def _notice(self, event: events.Event) -> None:
        latest = self._tried[-1] if self._tried else None
        if latest is None:
            return
        # One that has done its job is not to blame for a later stuck point nearby.
        lesson = latest.lesson
        if isinstance(event, events.Progressed) and lesson and lesson.led_to == event.what:
            self._proven.add(latest)
        is_outdated = isinstance(event, events.Wanted) and latest.stuck_at.wanted
        if is_outdated or isinstance(event, events.Handled | events.Restored):
            self.interrupt()

    def _note(self, topic: events.Topic, text: str) -> None:
        self._loop.log.write(events.Noted(topic=topic, text=text))
