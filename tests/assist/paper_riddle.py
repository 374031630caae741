"""A riddle with no engine, and the least loop that uses a ladder the way the bot does."""

import tempfile
from pathlib import Path

from model_servers import SAYS

from pytest_playtest.assist.escalation import Escalation
from pytest_playtest.core.decisions import Action, Attempt, Decision, Outcome, Result, Situation
from pytest_playtest.core.events import Called, Escalated, Progressed
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import Mode, Observation, Option
from pytest_playtest.core.settings import Settings

ANSWERS = {
    "What runs but never walks?": "A river",
    "What has keys but opens no door?": "A piano",
    "What melts as it gives light?": "A candle",
}
REPLIES = ["A boot", "A candle", "A cloud", "A piano", "A fox", "A river", "A nail", "A drum"]


def wise(level, **how):
    def answer(request):
        right = ANSWERS.get(request.state.get("on_screen"))
        return SAYS[level](f"choose:{right}" if right else "use:Stone", **how)

    return answer


def foolish(level, **how):
    return lambda request: SAYS[level](request.offered[0], **how)


class Run:
    def __init__(self, root, answers=ANSWERS, waiting=lambda: None, **options):
        self.folder = Path(tempfile.mkdtemp(dir=root))
        self.log = EventLog(self.folder)
        self.events = []
        self.log.listen(self.events.append)
        settings = Settings(root=root, game=root, output=root, **options)
        self.escalation = Escalation(settings, self.log, waiting)
        self.answers = answers
        self.stage = "meadow"
        self.lines = []
        self.given = []
        self.recent = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.escalation.close()
        self.log.close()

    @property
    def calls(self):
        return [event for event in self.events if isinstance(event, Called)]

    @property
    def escalations(self):
        return [event for event in self.events if isinstance(event, Escalated)]

    @property
    def usd(self):
        return sum(call.usd for call in self.calls)

    def situation(self):
        text = self.lines[0] if self.lines else ""
        replies = REPLIES if text in self.answers else []
        seen = Observation(
            frame=len(self.recent),
            stage=self.stage,
            mode=Mode.DIALOGUE if text else Mode.WORLD,
            text=text,
            options=[Option(id=reply, text=reply) for reply in replies],
        )
        offered = [Action(skill="choose", target=reply) for reply in replies]
        if not text:
            offered = [Action(skill="use", target=name) for name in ("Stone", "Well")]
        return Situation(
            observation=seen,
            wanted="solved",
            signals=("nothing new",),
            offered=offered or [Action(skill="advance")],
            recent=self.recent,
        )

    def do(self, decision):
        before, action = self.situation().observation, decision.action
        result = Result.NO_EFFECT if action.target == "Well" else Result.DONE
        self.recent.append(
            Attempt(before=before, decision=decision, outcome=Outcome(result=result))
        )
        if action.target == "Stone":
            self.lines, self.given = ["Answer me three.", *self.answers], []
        elif self.lines and action.skill != "wait":
            self.lines.pop(0)
            self.given += [action.target] if action.target else []
        if self.given == list(self.answers.values()):
            self.stage, self.given = "solved", []
            self.log.write(Progressed(what="the door opened"))
            self.escalation.progressed()

    def by_rule(self, *ids):
        for skill, _, target in (each.partition(":") for each in ids):
            self.do(Decision(action=Action(skill=skill, target=target), rationale="a rule"))

    def play(self):
        """Whether the riddle gets solved, with rules that can only page on."""
        while self.stage != "solved":
            situation = self.situation()
            if len(situation.offered) == 1:
                self.by_rule("advance")
            elif decision := self.escalation.ask(situation):
                assert decision.action in situation.offered
                self.do(decision)
            else:
                return False
            assert len(self.recent) < 200
        return True
