"""Says when a short walkthrough fills in for the rules, and when one no longer works."""

from pytest_playtest.assist import learned
from pytest_playtest.core import events
from pytest_playtest.core.observation import has_a_choice
from pytest_playtest.core.steps import Attempt, Decision
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.steps import Step
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback import recorded_steps
from pytest_playtest.run.playback.aiming import can_be_seen_to_fit
from pytest_playtest.run.playback.plan_files import Plan, load_plans
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.walkthroughs.writing import action_of

RULE = "promoted plan"


class Plans:
    """The promoted plans of one run.

    Each is tried once as soon as it is due, and again when all else has failed there. The first try
    may come too early, so only the last can show that it no longer works.
    """

    def __init__(self, loop: Loop) -> None:
        self.players: list[WalkthroughPlayer] = []
        """One for each try."""
        self.dropped: list[Plan] = []
        self._loop = loop
        self._usable = load_plans(loop.settings)
        self._tried: list[Plan] = []
        """The plan of each player."""
        self._on_trial: Plan | None = None
        self._joined: set[Plan] = set()
        self._missed: dict[Plan, Step] = {}
        self._proven: set[Plan] = set()
        loop.log.listen(self._notice)

    @property
    def are_left(self) -> bool:
        """Whether any is still in use."""
        return bool(self._usable)

    def go_on(self) -> Decision | None:
        """The next decision of the one under way."""
        while player := self.leader:
            if decision := player.decide():
                is_a_step = decision.rule == recorded_steps.RULE
                return decision.but(rule=RULE) if is_a_step else decision
            if not player.leads:
                self._conclude(self._tried[-1], player)
        return None

    def see(self, attempt: Attempt) -> None:
        """What came of the last decision, whoever made it."""
        if player := self.leader:
            player.see(attempt)

    def first_try(self, wanted: str = "") -> Decision | None:
        """Begin one that names what is wanted. At a stall, ask for those that name nothing."""
        for plan in list(self._usable):
            is_due = plan.stuck_at.wanted == wanted and plan not in self._tried
            if is_due and self._is_here(plan):
                start = self._start_of(plan)
                # Rules that are getting on may be in that talk for a reason of their own.
                may_begin = start is not None and not (start and wanted)
                if may_begin and (decision := self._try(plan, start or 0)):
                    return decision
        return None

    def last_try(self) -> Decision | None:
        """Begin any that was made for this place, whatever the test that it came from wanted."""
        is_settled = has_a_choice(self._loop.now)
        if self._on_trial:
            if not is_settled:
                return None
            self._drop(self._on_trial)
        for plan in [it for it in self._usable if self._is_here(it)]:
            start = self._start_of(plan)
            if start == 0:
                self._on_trial = plan
            elif start and plan not in self._joined:
                # The rules stuck halfway through its talk, which has to be finished.
                self._joined.add(plan)
            else:
                if plan in self._missed and is_settled:
                    self._drop(plan)
                continue
            if decision := self._try(plan, start):
                return decision
        return None

    def progressed(self) -> None:
        """End the trial of a plan. The one under way goes on, since its own lines are progress."""
        self._on_trial = None
        self._joined.clear()

    def interrupt(self) -> None:
        """Give up the one under way, without holding that against it."""
        if player := self.leader:
            player.give_up()
        self.progressed()

    def close(self) -> None:
        """Take a model's dropped plans out of their file, if asked. What a person played stays."""
        lessons = [it.lesson for it in self.dropped if it.lesson]
        if lessons and self._loop.settings.promote and self._loop.settings.learned:
            learned.promote(self._loop.settings.learned, (), lessons)

    @property
    def leader(self) -> WalkthroughPlayer | None:
        """The player of the one under way."""
        return self.players[-1] if self.players and self.players[-1].leads else None

    def _is_here(self, plan: Plan) -> bool:
        point, now = plan.stuck_at, self._loop.now
        if point.stage != now.stage:
            return False
        place = now.area if point.is_an_area else self._loop.session.look_up(Lookup()).level
        return point.place == place

    def _start_of(self, plan: Plan) -> int | None:
        """The first step that fits the screen. One that is not bound can always be set about."""
        steps, now, memory = plan.walkthrough.steps, self._loop.now, self._loop.memory
        fitting = (n for n, step in enumerate(steps) if can_be_seen_to_fit(step, now, memory))
        return next(fitting, None if steps and steps[0].is_bound else 0)

    def _try(self, plan: Plan, start: int) -> Decision | None:
        self._tried.append(plan)
        self.players.append(WalkthroughPlayer(self._loop, plan.file, plan.walkthrough))
        self.players[-1].leave_out(start)
        self._loop.log.note("walkthrough", f"Followed the {plan.name}.")
        return self.go_on()

    def _conclude(self, plan: Plan, player: WalkthroughPlayer) -> None:
        steps = plan.walkthrough.steps
        if not all(step.is_bound for step in steps):
            self._loop.memory.plan_afresh(self._loop.now)
        if player.missed:
            self._missed[plan] = player.missed.step
            if self._on_trial is plan:
                self._drop(plan)
            return
        self._missed.pop(plan, None)
        if any(step.checks for step in steps):
            # It is seen to have done its job, and doing that again might undo it.
            self._proven.add(plan)
            self._drop(plan)

    def _drop(self, plan: Plan) -> None:
        self._usable.remove(plan)
        self._on_trial = None
        if plan in self._proven:
            return
        self.dropped.append(plan)
        if step := self._missed.get(plan):
            why = f"line {step.line}: " * bool(step.line) + f"{action_of(step)} does not hold"
        else:
            why = f"{', '.join(map(action_of, plan.walkthrough.steps))} brought nothing new"
        self._loop.log.note("finding", f"The {plan.name} no longer works: {why}.")

    def _notice(self, event: events.Event) -> None:
        if not self._tried:
            return
        latest, lesson = self._tried[-1], self._tried[-1].lesson
        # One that has done its job is not to blame for a later stuck point nearby.
        if isinstance(event, events.Progressed) and lesson and lesson.led_to == event.what:
            self._proven.add(latest)
        is_outdated = isinstance(event, events.Wanted) and latest.stuck_at.wanted
        if is_outdated or isinstance(event, events.Handled | events.Restored):
            self.interrupt()
