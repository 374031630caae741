"""Event logs for the report tests, written as a real run writes them."""

import math

from PIL import Image

from pytest_playtest.core import events
from pytest_playtest.core.failure import Category, Diagnosis, ScriptError
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import Observation
from pytest_playtest.report import RunRecord, write_reports

STORY = ("title", "gate", "mill", "bridge", "farm")
USUAL = ("stage", "periodic", "stuck", "end")
BLOCKED = Diagnosis(category=Category.STORY, kind="dead trigger", headline="stopped")
HOSTILE = (
    "</pre></title><script>x()</script><marquee>\"'&amp; | *a* _b_ ~~c~~ [d](e) ![f](g) \\"
    "\n```\n# h\r\n- i {{ 7*7 }} http://127.0.0.1/ \x1b[31m ação 你好 `"
)


def written(record, folder):
    """Write the reports, and give the content of each by its name."""
    write_reports(record, folder)
    names = ("resumo.json", "relatorio.*", "rota_*")
    return {path.name: path.read_bytes() for name in names for path in folder.glob(name)}


class Run:
    def __init__(self, folder, story=STORY, name="playthroughs/test_farm.py::test_farm"):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.record, self.log = folder, RunRecord(), EventLog(folder)
        self.log.listen(self.record.add)
        self.write(
            events.Started(
                run_id="run-1",
                name=name,
                started="2026-01-02T03:04:05Z",
                version="0.1.0",
                seed=3,
                mode="robot",
                budget_usd=0.1,
            ),
            events.Launched(
                game="Valley",
                folder="game",
                fingerprint="5eed",
                godot="4.6.3",
                display="virtual",
                stages=story,
                endings=story[-1:],
            ),
        )

    def write(self, *written):
        for event in written:
            self.log.write(event)
        return self

    def wait(self, seconds):
        self.log.elapsed += seconds
        self.log.frame += round(seconds * 60)
        return self

    def stage(self, name, chapter=""):
        return self.write(events.StageEntered(stage=name, chapter=chapter))

    def act(self, action, seconds, result="done", why="the quest asks for it", **outcome):
        self.write(events.Decided(choice=action, level="deterministic", rationale=why))
        self.wait(seconds)
        return self.write(events.Acted(action=action, result=result, seconds=seconds, **outcome))

    def line(self, title, seconds, *, passed=True, recorded=None, **outcome):
        self.write(events.StepBegan(title=title, place="story.walkthrough:4", recorded=recorded))
        self.act(f"recorded:{title}", seconds, **outcome)
        return self if passed is None else self.write(events.StepEnded(passed=passed))

    def restore(self, seconds):
        self.wait(seconds - self.log.elapsed)
        return self.write(events.Restored(steps=1, state_key=""))

    def walk(self, area, seconds):
        times = [self.log.elapsed - seconds + half / 2 for half in range(int(seconds * 2))]
        points = tuple((t, t % 900 + 9 * math.sin(t / 5), 30 * math.sin(t / 23)) for t in times)
        return self.write(events.Walked(area=area, points=points))

    def picture(self, why, image=None, **facts):
        file = f"quadro_{self.log.frame:07}{'' if why in USUAL else why}.jpg"
        (image or Image.new("RGB", (320, 180), (90, 140, 90))).save(self.folder / file)
        return self.write(events.Pictured(file=file, why=why, **facts))

    def end(self, stop="stage_reached", diagnosis=None):
        self.write(
            events.Ended(
                stop=stop,
                passed=diagnosis is None,
                gameplay_seconds=self.log.elapsed,
                wall_seconds=2.5,
                diagnosis=diagnosis,
            )
        )
        self.log.close()
        return self


def red_run(folder, text="It is locked."):
    """A failed run with every kind of event, and `text` wherever a game's words can appear."""
    run = Run(folder, story=(*STORY[:3], text, *STORY[3:]), name=f"test_farm[{text}]")
    run.write(events.Wanted(wanted=text))
    run.stage("title").act("choose:Play", 2).picture("stage")
    run.stage("gate", "Arrival").act("use:Guide", 40, slowest_frame_wall_ms=12.5)
    run.walk("valley", 40).write(events.Progressed(what=text)).picture("periodic")
    run.stage("mill", "Arrival").act("use:Miller", 20, changes={text: ((1, text), math.nan)})
    run.walk("valley", 20).stage(text, text).picture("stage")
    run.act(text, 45, "no_effect", text, detail=text, said=(text,), slowest_frame_wall_ms=80)
    error = ScriptError(message=text, file="res://mill.gd", line=12, stack=(f"{text}:3 in open",))
    run.walk(text, 45).write(
        events.Observed(observation=Observation(area=text, stage=text, digest="d1")),
        events.Stuck(signal=text, reason=text, area=text, position=(100, 0, -20)),
        events.Errored(error=error),
        events.Errored(error=ScriptError(message=f"known {text}"), allowed=True),
        *(events.Noted(topic=topic, text=text) for topic in ("finding", "warning", "stand_in")),
        events.Called(level="jev", model=text, usd=0.001, error=text),
        events.Called(level="gpt", model="m", usd=0.002, input_tokens=900, output_tokens=50),
        events.Decided(choice="use:Door", level="gpt", rationale=text),
        events.Escalated(
            level="gpt", signals=(text,), plan=(text,), usd=0.002, result=text, helped=False
        ),
    )
    run.picture("stuck").wait(5).write(events.Handled(since=107, changes={"gold": (1, text)}))
    diagnosis = Diagnosis(
        category=Category.STORY,
        kind="dead trigger",
        headline=f'wanted "farm", stopped at "{text}"',
        lines=(("tried", text), ("again", "pytest playthroughs/test_farm.py --playtest-seed 3")),
    )
    return run.picture("end").end("blocked_step", diagnosis)


def red_walkthrough(folder, text, lines):
    """Its last line fails. Each has the picture that a replay gives it."""
    run = Run(folder).stage("title").wait(1)
    for number in range(lines - 1):
        run.picture("step", moment=run.log.frame, screen=(f"page {number}",))
        run.line(f"press next {number}", 1)
    run.picture("step", Image.new("RGB", (320, 180)), moment=run.log.frame, click=((0.25, 0.5),))
    recorded = events.StepFacts(area=text, labels=(text,), values={"Door.open": True, text: text})
    played = {"played": {"differences": {"Door.open": False}}}
    run.line(f"click {text}", 2, passed=False, recorded=recorded, evidence=played)
    run.picture("step", moment=run.log.frame, said=(text,), changes={"Bag.keys": (1, 0)})
    run.picture("kept").picture("present").picture("difference")
    green = events.StepFacts(values={"Door.open": True}, said=(text,))
    run.write(events.LastPassed(run_id=text, facts=green, file="quadro_0000060step.jpg"))
    return run.end("blocked_step", BLOCKED)


def long_run(folder, hours):
    """A decision every five seconds, with ever new stages, actions and remarks."""
    run = Run(folder)
    image = Image.effect_noise((640, 360), 40).convert("RGB")
    for step in range(int(hours * 720)):
        if step % 12 == 0:
            run.stage(f"stage_{step // 12}", f"chapter {step // 600}")
            run.write(events.Noted(topic="warning", text=f"warning {step}"))
        run.act(f"use:Thing{step}", 5, slowest_frame_wall_ms=step % 97)
        area = f"area {step // 180 % 15}"
        run.walk(area, 5)
        if step % 30 == 0:
            run.write(
                events.Stuck(signal="loop", reason="again", area=area, position=(step % 900, 0))
            )
        if step % 120 == 0:
            run.picture("stage", image)
    return run.end()
