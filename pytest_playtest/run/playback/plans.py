"""Decides when the bot follows a promoted plan, and when a plan no longer works."""

from pytest_playtest.assist import learned
from pytest_playtest.core import events
from pytest_playtest.core.decisions import Attempt, Decision
from pytest_playtest.core.observation import has_a_choice
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.steps import Step
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback import recorded_steps
from pytest_playtest.run.playback.plan_files import Plan, load_plans
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.run.playback.step_actions import is_on_screen
from pytest_playtest.walkthroughs.formatter import action_of

RULE = "promoted plan"


class Plans:
    """The promoted plans of one run.

    Each plan is tried once as soon as it is due, and again when all else has failed there. The
    first try may come too early, so only the last can show that the plan no longer works.
    """

    def __init__(self, loop: Loop) -> None:
        self.players: list[WalkthroughPlayer] = []
        """The player of each try of a plan."""
        self.dropped: list[Plan] = []
        self._loop = loop
        self._usable = load_plans(loop.settings)
        self._tried: list[Plan] = []
        """The plan of each player."""
        self._on_trial: Plan | None = None
        self._joined: set[Plan] = set()
        self._failed_step: dict[Plan, Step] = {}
        self._proven: set[Plan] = set()
        loop.log.listen(self._notice)

    @property
    def are_left(self) -> bool:
        """Whether any plan is still usable."""
        return bool(self._usable)

    def go_on(self) -> Decision | None:
        """Returns the next decision of the plan that is being followed, if there is one."""
        while player := self.leader:
            if decision := player.decide():
                is_a_step = decision.rule == recorded_steps.RULE
                return decision.but(rule=RULE) if is_a_step else decision
            if not player.leads:
                self._conclude(self._tried[-1], player)
        return None

    def see(self, attempt: Attempt) -> None:
        """Passes the result of the last decision to the plan that is being followed."""
        if player := self.leader:
            player.see(attempt)

    def first_try(self, wanted: str = "") -> Decision | None:
        """Begins an untried plan for the stage `wanted`. At a stall, pass "" for the others."""
        for plan in list(self._usable):
            is_due = plan.stuck_at.wanted == wanted and plan not in self._tried
            if is_due and self._is_here(plan):
                start = self._start_of(plan)
                # While the rules make progress, a plan does not join a dialogue that they began.
                may_begin = start is not None and not (start and wanted)
                if may_begin and (decision := self._try(plan, start or 0)):
                    return decision
        return None

    def last_try(self) -> Decision | None:
        """Begins any plan that was made for this place, whichever stage its test wanted."""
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
                # The rules got stuck halfway through the plan's dialogue, which must be finished.
                self._joined.add(plan)
            else:
                if plan in self._failed_step and is_settled:
                    self._drop(plan)
                continue
            if decision := self._try(plan, start):
                return decision
        return None

    def progressed(self) -> None:
        """Ends a plan's trial, since the story has moved on. A plan that is under way continues."""
        self._on_trial = None
        self._joined.clear()

    def interrupt(self) -> None:
        """Stops following the present plan, without counting that as its failure."""
        if player := self.leader:
            player.give_up()
        self.progressed()

    def close(self) -> None:
        """With `promote`, removes a model's dropped plans from their file. A person's stay."""
        lessons = [it.lesson for it in self.dropped if it.lesson]
        if lessons and self._loop.settings.promote and self._loop.settings.learned:
            learned.promote(self._loop.settings.learned, (), lessons)

    @property
    def leader(self) -> WalkthroughPlayer | None:
        """The player of the plan that is being followed, if there is one."""
        return self.players[-1] if self.players and self.players[-1].leads else None

    def _is_here(self, plan: Plan) -> bool:
        point, now = plan.stuck_at, self._loop.now
        if point.stage != now.stage:
            return False
        place = now.area if point.is_an_area else self._loop.session.look_up(Lookup()).level
        return point.place == place

    def _start_of(self, plan: Plan) -> int | None:
        """Returns the index of the first step that fits the screen. An unbound plan starts at 0."""
        steps, now, memory = plan.walkthrough.steps, self._loop.now, self._loop.memory
        fitting = (n for n, step in enumerate(steps) if is_on_screen(step, now, memory))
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
            self._failed_step[plan] = player.missed.step
            if self._on_trial is plan:
                self._drop(plan)
            return
        self._failed_step.pop(plan, None)
        if any(step.checks for step in steps):
            # The checks show that the plan has done its job, and a second try might undo that.
            self._proven.add(plan)
            self._drop(plan)

    def _drop(self, plan: Plan) -> None:
        self._usable.remove(plan)
        self._on_trial = None
        if plan in self._proven:
            return
        self.dropped.append(plan)
        if step := self._failed_step.get(plan):
            why = f"line {step.line}: " * bool(step.line) + f"{action_of(step)} did not pass"
        else:
            why = f"{', '.join(map(action_of, plan.walkthrough.steps))} brought nothing new"
        self._loop.log.note("finding", f"The {plan.name} no longer works: {why}.")

    def _notice(self, event: events.Event) -> None:
        if not self._tried:
            return
        latest, lesson = self._tried[-1], self._tried[-1].lesson
        # A plan that has done its job is not to blame for a later stuck point nearby.
        if isinstance(event, events.Progressed) and lesson and lesson.led_to == event.what:
            self._proven.add(latest)
        is_outdated = isinstance(event, events.Wanted) and latest.stuck_at.wanted
        if is_outdated or isinstance(event, events.Handled | events.Restored):
            self.interrupt()
