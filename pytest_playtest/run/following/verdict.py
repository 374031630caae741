"""Says what became of a step that no longer holds, and whose fault that is."""

from pathlib import Path

from pytest_playtest.agent.planning.pursuit import Hindrance
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.observation import Mode, Thing, prompt_of
from pytest_playtest.core.steps import Result
from pytest_playtest.core.text import counted
from pytest_playtest.diagnosis.case import quote
from pytest_playtest.diagnosis.doubts import Doubt
from pytest_playtest.run.following.doing import Doing
from pytest_playtest.run.inquest import Inquest
from pytest_playtest.run.loop import Loop
from pytest_playtest.walkthroughs.finding import option_by_words
from pytest_playtest.walkthroughs.steps import ON_OPTIONS, Verb
from pytest_playtest.walkthroughs.writing import action_of, effect_of

_IF_MEANT = "if the change is meant, edit that line or record again"
_KINDS = {
    "absent": "step cannot be done",
    "held": "control not returned",
    "out of reach": "route blocked",
    "no effect": "effect lost",
}
# These say no more than the step itself does.
_VAGUE = ("no way found", "endless wait", "prerequisite unobtainable")
_RAW = Doubt(
    "a clip is raw input, which a change of timing, seed or layout can throw off",
    "record this stretch again",
)
_HARD_WAY = Doubt(
    "the way may take more skill than the bot has", "record again, and it is kept as a clip"
)
_IN_PASSING = Doubt(
    "the thing was collected, and the recording may have had the rest of the count in passing",
    "lower the number in that line, or add a step for what else raised it",
)
_GUESSED = "the game asked something that the walkthrough does not answer"
_MOST_LISTED = 6


def failure_of(doing: Doing, file: Path, loop: Loop, inquest: Inquest, help_status: str) -> Failure:
    """That it once worked is evidence against the game, unless the bot may have fallen short."""
    step, now = doing.step, _now(doing, loop)
    finding = inquest.examine(_hindrance(doing, loop))
    if loop.session.failure:
        return loop.session.failure.adding(("step", _named(doing, file)))
    is_told = finding.kind not in _VAGUE
    doubt = _doubt(doing, is_shown=is_told and finding.doubt is None)
    lines = (
        ("step", _named(doing, file)),
        ("before", "; ".join(effect_of(it, step) for it in step.effects)),
        ("now", now),
        ("cause", finding.cause if is_told or doing.miss == "held" else ""),
        (
            "tried",
            f"{counted(doing.done + doing.troubles, 'time')}; {help_status}" * bool(doing.last),
        ),
        ("unsure", doubt.what if doubt else ""),
        ("cure", doubt.cure if doubt else _IF_MEANT),
    )
    kind = finding.kind if is_told else _KINDS[doing.miss]
    category = Category.STUCK if doubt else Category.STORY
    return Failure.of(Stop.BLOCKED, category, kind, *lines, subject=action_of(step))


def _named(doing: Doing, file: Path) -> str:
    return f"{file.name}:{doing.step.line}: {action_of(doing.step)}"


def _now(doing: Doing, loop: Loop) -> str:
    seen, target = loop.now, doing.step.target
    if doing.miss == "no effect":
        said = f"; the game said {quote(doing.said[-1])}" if doing.said else ""
        return "; ".join(doing.outlook.missing()) + said
    if doing.miss == "out of reach" and doing.last:
        return doing.last.outcome.detail or doing.last.outcome.result.replace("_", " ")
    offered = ", ".join(quote(it.label) for it in seen.usable[:_MOST_LISTED])
    shown = f"the screen offers {offered}" if offered else f"the game is in {seen.mode} mode"
    if doing.miss == "held":
        return "no direction moves the player" if seen.mode is Mode.WORLD else shown
    if not doing.step.is_for(seen):
        return f"the game is at {quote(prompt_of(seen))}" if prompt_of(seen) else shown
    if doing.step.verb is Verb.DO:
        return "it is not on offer"
    if target is None or doing.step.verb not in ON_OPTIONS:
        return f"it is not in {seen.area}" if seen.mode is Mode.WORLD else shown
    is_there = option_by_words(target, seen.options) is not None
    return f"{quote(target.name)} is {'disabled' if is_there else 'not on screen'}; {shown}"


def _hindrance(doing: Doing, loop: Loop) -> Hindrance | None:
    if doing.last is None:
        return None
    action = doing.last.action
    thing = Thing(id=action.target, name=action.label, area=loop.now.area, do=action.skill)
    is_a_thing = doing.aim is not None and doing.aim.thing is not None
    chain = (action_of(doing.step),)
    return Hindrance("failed", chain, thing=thing if is_a_thing else None, attempt=doing.last)


def _doubt(doing: Doing, *, is_shown: bool) -> Doubt | None:
    if doing.guessed:
        cure = f"add a line for it; the bot chose {quote(doing.guessed.label)}"
        return Doubt(_GUESSED, cure)
    if doing.fell_short:
        return _IN_PASSING
    if doing.step.clip and doing.miss == "no effect":
        return _RAW
    if doing.miss != "out of reach" or doing.last is None or is_shown:
        return None
    outcome = doing.last.outcome
    is_sealed = outcome.found.searched_all and not outcome.found.leaps
    return None if is_sealed or outcome.result in (Result.COVERED, Result.GONE) else _HARD_WAY
