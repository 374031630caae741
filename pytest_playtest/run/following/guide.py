"""Leads a run along a walkthrough, a decision at a time, and tells of what had to be healed."""

from collections.abc import Callable, Generator
from pathlib import Path

from pytest_playtest.agent.actions import SURVEY
from pytest_playtest.core import events
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.steps import Attempt, Decision
from pytest_playtest.core.text import counted
from pytest_playtest.diagnosis.case import quote
from pytest_playtest.run.following.doing import Doing
from pytest_playtest.run.following.follower import Follower
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.steps import Step, Verb, Walkthrough
from pytest_playtest.walkthroughs.writing import action_of, effect_of

Rescue = Callable[[str], Decision | None]
"""Asks a model what to do, given what has gone wrong."""


class Guide:
    """It keeps its place from one `reach` to the next."""

    def __init__(
        self, loop: Loop, file: Path, walkthrough: Walkthrough, rescue: Rescue | None = None
    ) -> None:
        self.file = file
        self.milestones = walkthrough.milestones
        self.passed: list[str] = []
        self.healed: dict[int, Step] = {}
        """By line, the steps as they would be written today."""
        self.missed: Doing | None = None
        self.tells_of_milestones = True
        """Whether they count as stages."""
        self.leads = True
        """Whether it has steps left that can be followed."""
        self._loop, self._rescue = loop, rescue
        self._steps = self._all_steps = walkthrough.steps
        self._fills_in = walkthrough.stuck_at is not None
        self._follower = Follower(loop, walkthrough)
        self._script = self._follow()
        self._attempt: Attempt | None = None

    def begin_after(self, milestone: str) -> None:
        """For a game that was loaded there."""
        if milestone not in self.milestones:
            raise SetupError(
                f'start_at cannot be "{milestone}": {self.file.name} has no such milestone. It '
                f"has: {', '.join(self.milestones)}."
            )
        self.passed = self.milestones[: self.milestones.index(milestone) + 1]
        places = (n for n, it in enumerate(self._steps) if it.verb is Verb.MILESTONE)
        self.leave_out(list(places)[len(self.passed) - 1] + 1)

    def leave_out(self, count: int) -> None:
        """Begin after so many steps."""
        self._steps = self._steps[count:]

    def decide(self) -> Decision | None:
        """None at a milestone, at the end, and at a step that does not hold."""
        attempt, self._attempt = self._attempt, None
        try:
            return self._script.send(attempt)  # type: ignore[arg-type]
        except StopIteration:
            self.give_up()
            return None

    def give_up(self) -> None:
        """The rules take over, as they must once the bot has gone its own way."""
        self.leads = self._loop.beliefs.knows_the_way = False

    def write_back(self) -> None:
        """Put the healed steps in the walkthrough's file."""
        # A model's plan is no walkthrough's file, and its steps have no lines.
        healed = {line: step for line, step in self.healed.items() if line}
        if not healed:
            return
        try:
            written = files.rewrite(self.file, self._all_steps, healed)
            why = "It was changed during the run. Run the test again."
        except SetupError as error:
            written, why = 0, str(error)
        if written:
            text = f"Wrote {counted(written, 'healed step')} back to {self.file}."
            self._loop.log.write(events.Noted(topic="walkthrough", text=text))
        if left := len(healed) - written:
            text = f"Did not write {counted(left, 'healed step')} back to {self.file.name}. {why}"
            self._loop.log.write(events.Noted(topic="finding", text=text))

    def see(self, attempt: Attempt) -> None:
        """What came of its last decision."""
        self._attempt = attempt

    def _follow(self) -> Generator[Decision | None, Attempt, None]:
        for index, step in enumerate(self._steps):
            if step.verb is Verb.MILESTONE:
                self.passed.append(step.text)
                story = self._loop.session.story
                if self.tells_of_milestones and step.text not in story.stages + story.endings:
                    self._loop.session.pass_milestone(step.text)
                yield None
                continue
            self._loop.beliefs.knows_the_way = not step.is_bound
            doing = self._follower.begin(step, self._steps[index + 1 :])
            if not ((yield from self._follower.do(doing)) or (yield from self._ask(doing))):
                # Nothing hangs on a step with no effects, and the rest may still get the rules on.
                if self._fills_in and step.is_bound and doing.last and not step.effects:
                    continue
                self.missed = doing
                return
            self._tell_of(doing)

    def _ask(self, doing: Doing) -> Objective[bool]:
        """A model may find a way, but the step must still have its effects."""
        loop, step = self._loop, doing.step
        if self._rescue is None or loop.session.has_ended:
            return False
        loop.beliefs.knows_the_way = False
        yield Decision(action=SURVEY, rationale="a model will be told what is about")
        effects = " and ".join(map(effect_of, step.effects))
        trouble = f"{action_of(step)} no longer works" + f"; it must bring about {effects}" * bool(
            effects
        )
        while decision := self._rescue(trouble):
            attempt = yield decision
            doing.outlook.see(attempt)
            if doing.outlook.is_met:
                break
            if attempt.effect.changes or attempt.effect.went:
                doing.done = doing.troubles = 0
                if (yield from self._follower.do(doing)):
                    break
        else:
            return False
        self._note("recovery", step, "held only with a model's help")
        return True

    def _tell_of(self, doing: Doing) -> None:
        step = doing.step
        if doing.guessed:
            self._note(
                "recovery",
                step,
                f"came after a new question, where the bot chose {quote(doing.guessed.label)}",
            )
        if doing.fell_short:
            self._note("recovery", step, "reached its count only with others of its kind")
        if doing.was_passed_over:
            self._note("healed", step, "was not asked for, and the story went on without it")
        healed = doing.aim.step if doing.aim and doing.is_renamed else step
        news = [action_of(healed)] * doing.is_renamed
        effects = [doing.outlook.healed.get(n, it) for n, it in enumerate(step.effects)]
        news += [effect_of(it) for it in doing.outlook.healed.values()] * (not doing.is_renamed)
        if news:
            self.healed[step.line] = healed.but(effects=tuple(effects))
            self._note("healed", step, f"is now {'; '.join(news)}")

    def _note(self, topic: events.Topic, step: Step, text: str) -> None:
        place = self.file.name + f":{step.line}" * bool(step.line)
        told = f"{place}: {action_of(step)} {text}."
        self._loop.log.write(events.Noted(topic=topic, text=told))
