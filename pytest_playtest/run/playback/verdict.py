"""Says what became of a step that failed, and whose fault that is."""

import re
from pathlib import Path
from typing import NamedTuple

from pytest_playtest.agent.planning.pursuit import Hindrance
from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.observation import Mode, Thing, prompt_of
from pytest_playtest.core.shell import command_line
from pytest_playtest.core.steps import Result
from pytest_playtest.core.text import counted
from pytest_playtest.diagnosis.case import Finding, quote
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.parts import Miss
from pytest_playtest.model.steps import ON_OPTIONS, Check, CheckResult, Sign, Step, Target, Verb
from pytest_playtest.run.device import explain_a_step
from pytest_playtest.run.diagnoser import StuckDiagnoser
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.options import PLAYTHROUGHS
from pytest_playtest.run.playback.nearest import nearest_names, told_of_its_nodes
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.run.playback.progress import StepProgress
from pytest_playtest.walkthroughs.finding import beginning_of, option_by_words
from pytest_playtest.walkthroughs.writing import action_of, check_of

_KINDS = {
    Miss.ABSENT: "step cannot be done",
    Miss.HIDDEN: "step cannot be done",
    Miss.DISABLED: "interface cannot be used",
    Miss.COVERED: "interface cannot be used",
    Miss.MOVING: "interface cannot be used",
    Miss.UNFOCUSED: "interface cannot be used",
    Miss.ELSEWHERE: "broken exit",
    Miss.DIALOGUE: "endless wait",
    Miss.HELD: "control not returned",
    Miss.BLOCKED: "route blocked",
    Miss.NO_EFFECT: "dead trigger",
    Miss.CHECK: "effect lost",
}
# The bot's findings of these kinds say no more than the step itself does.
_VAGUE = ("no way found", "endless wait", "prerequisite unobtainable", "interface cannot be used")
_CAME_TO_NOTHING = (Miss.CHECK, Miss.NO_EFFECT)
_MOST_LISTED = 12


class _Blame(NamedTuple):
    category: Category
    cure: str
    kind: str = ""
    unsure: str = ""


_THE_GAMES = _Blame(Category.STORY, "if the change is meant, edit that line or record again")
_OUR_OWN = _Blame(Category.STUCK, "please report it", unsure="playtest's own hooks raised an error")


def failure_of(player: WalkthroughPlayer, loop: Loop) -> Failure:
    """A step that once passed counts against the game, unless the test or the bot is at fault."""
    progress = player.missed
    assert progress is not None
    assert progress.miss is not None
    if player.unlike:
        return player.unlike.adding(("step", player.place_of(progress.step)))
    loop.look_closely()
    step, now, nearest = progress.step, _now(progress, loop), nearest_names(progress, loop)
    texts = [it for it in dict.fromkeys(loop.session.texts) if it and quote(it) not in now]
    blame = _OUR_OWN if loop.session.own_errors else _out_of_date(progress, player, loop)
    finding = None if blame else _finding(progress, loop)
    if loop.session.failure and not loop.session.failure.is_a_clean_quit:
        return loop.session.failure.adding(("step", player.place_of(step)))
    blame = blame or _doubt(progress, player, loop.settings.seed, finding) or _THE_GAMES
    is_scripted = player.walkthrough.is_scripted and not step.file
    if blame is _THE_GAMES and step.body:
        blame = blame._replace(cure='if it only takes longer, raise its "at most" or its "within"')
    elif blame is _THE_GAMES and is_scripted:
        blame = blame._replace(cure="if the change is meant, edit that line")
    can_be_recorded = blame.category is Category.OUTDATED and not is_scripted
    checks = () if step.body else step.checks
    lines = (
        ("first", "".join(player.differences[:1])),
        ("step", player.place_of(step)),
        ("wanted" if is_scripted else "before", "; ".join(check_of(it, step) for it in checks)),
        ("now", now),
        ("screen", ", ".join(map(quote, texts[-_MOST_LISTED:]))),
        ("nearest", ", ".join(map(quote, nearest))),
        ("cause", finding.cause if finding else ""),
        ("unsure", blame.unsure),
        ("cure", blame.cure),
        ("mend", _command_to_mend(player, step, loop) if can_be_recorded else ""),
    )
    kind = blame.kind or (finding.kind if finding else _kind(progress))
    failure = Failure.of(Stop.BLOCKED, blame.category, kind, *lines, subject=action_of(step))
    return explain_a_step(failure, progress, loop)


def _command_to_mend(player: WalkthroughPlayer, step: Step, loop: Loop) -> str:
    """An included file can be recorded by itself only if it begins with a new game."""
    walkthrough, settings = player.walkthrough, loop.settings
    is_an_opening = step.file and walkthrough.included[step.file] == 0
    file = step.file if step.file and is_an_opening else player.file
    if walkthrough.is_scripted and file is player.file:
        return ""
    words = ["playtest", "record", _from_here(settings.game), "--name", file.stem]
    # To `--resume`, "end" means the file's end, whatever milestone has that name.
    words += ["--resume", ["start", *(it for it in player.passed if it != "end")][-1]]
    is_usual = file.parent == settings.root / PLAYTHROUGHS and Path.cwd().is_relative_to(
        settings.root
    )
    return command_line(words if is_usual else [*words, "--into", _from_here(file.parent)])


def _from_here(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _kind(progress: StepProgress) -> str:
    assert progress.miss is not None
    is_an_exit = any(check.sign is Sign.SCENE for check, _ in progress.checks.failed)
    return "broken exit" if is_an_exit and progress.miss is Miss.CHECK else _KINDS[progress.miss]


def _out_of_date(progress: StepProgress, player: WalkthroughPlayer, loop: Loop) -> _Blame | None:
    step, known = progress.step, player.walkthrough.constants
    line = f"line {step.line} of {(step.file or player.file).name}"
    failed = progress.checks.failed
    if progress.miss is Miss.CHECK and failed and all(_is_gone(*it, step, loop) for it in failed):
        is_there = any(it.sign is Sign.SHOWS and _is_in_the_game(it.name, loop) for it, _ in failed)
        if not (is_there and step.recorded):
            return _Blame(
                Category.OUTDATED, f"change the check on {line}", "check names what is gone"
            )
    names = [it.name for it in (step.target, step.onto) if it]
    lacks_a_key = progress.last and not step.target and step.verb is not Verb.DO
    if progress.miss is Miss.ABSENT and (
        lacks_a_key or not all(_is_in_the_game(beginning_of(it) or it, loop) for it in names)
    ):
        return _Blame(Category.OUTDATED, f"change or delete {line}", "step names what is gone")
    if progress.miss in (Miss.HIDDEN, Miss.DISABLED, Miss.BLOCKED) or player.differences:
        return None
    level = loop.session.look_up(Lookup()).level
    is_in_a_new_scene = bool(known.scenes) and level not in known.scenes
    is_in_a_new_scene &= (loop.session.live.copy.folder / f"{level}.tscn").exists()
    has_strayed = progress.miss is Miss.ELSEWHERE or any(it.sign is Sign.SCENE for it, _ in failed)
    is_where_it_was = not step.recorded or _was_in(step, level)
    first = next((it for it in player.walkthrough.steps if _was_in(it, level)), step)
    order = [(it.file, it.line) for it in player.walkthrough.all_steps]
    if has_strayed and (step.file, step.line) in order[: order.index((first.file, first.line))]:
        place = f"line {first.line}" + (f" of {first.file.name}" if first.file else "")
        cure = f"if that is meant, take out what comes before {place}"
        return _Blame(Category.OUTDATED, cure, "game is further on")
    opens_elsewhere = step.recorded and step is player.walkthrough.steps[0] and not is_where_it_was
    asks_more = _new_question(progress, player, loop) and (is_where_it_was or not has_strayed)
    if is_in_a_new_scene or asks_more or (opens_elsewhere and has_strayed):
        side = "after" if progress.miss is Miss.CHECK else "before"
        return _Blame(Category.OUTDATED, f"add a step for that {side} {line}", "step is missing")
    return None


def _is_gone(check: Check, result: CheckResult, step: Step, loop: Loop) -> bool:
    """A game may piece its texts together, so written words are gone only if one is in no file."""
    if check.sign is Sign.SAYS and not step.recorded:
        words = re.findall(r"[A-Za-z]{3,}", check.value)[:_MOST_LISTED]
        return not all(_is_in_the_game(it, loop) for it in words)
    return not result.exists


def _was_in(step: Step, level: str) -> bool:
    parts = step.recorded.parts if step.recorded else ()
    return any(f"res://{level}.tscn" in part.scenes for part in parts)


def _new_question(progress: StepProgress, player: WalkthroughPlayer, loop: Loop) -> bool:
    """Whether the game waits for a choice that the walkthrough has never met."""
    now, walkthrough = loop.now, player.walkthrough
    known = {*walkthrough.constants.buttons}
    known |= {it.target.name for it in walkthrough.all_steps if it.target and it.verb in ON_OPTIONS}
    offered = [it for it in now.usable if not it.hud and it.text]
    if progress.step.recorded:
        return any(it.text not in known for it in offered)
    # A written walkthrough knows only the buttons that it presses.
    is_asking = now.mode is Mode.DIALOGUE and len(offered) > 1
    return is_asking and not any(option_by_words(Target(name=it), offered) for it in known)


def _is_in_the_game(name: str, loop: Loop) -> bool:
    """Whether a button's words or a node's name still stand in one of the game's files."""
    return not name or loop.session.live.copy.has_the_text(name.rpartition("/")[2])


def _finding(progress: StepProgress, loop: Loop) -> Finding | None:
    """What the bot can see to be wrong with the way, the player or the node that it tried."""
    attempt, is_at_a_node = (
        progress.last,
        progress.aim is not None and progress.aim.thing is not None,
    )
    is_halted = progress.miss in (Miss.HELD, Miss.BLOCKED) or (
        loop.now.paused and not loop.now.usable
    )
    if loop.session.has_ended or progress.is_late or not (is_at_a_node or is_halted):
        return None
    hindrance = None
    if attempt:
        action = attempt.action
        thing = Thing(id=action.target, name=action.label, area=loop.now.area, do=action.skill)
        chain = (action_of(progress.step),)
        hindrance = Hindrance(
            "failed", chain, thing=thing if is_at_a_node else None, attempt=attempt
        )
    finding = StuckDiagnoser(loop).examine(hindrance)
    return None if finding.kind in _VAGUE else finding


def _doubt(
    progress: StepProgress, player: WalkthroughPlayer, seed: int, finding: Finding | None
) -> _Blame | None:
    step, again = progress.step, "record this part" + " again" * bool(progress.step.recorded)
    if step.recorded and seed != (recorded := player.walkthrough.constants.seed):
        unsure = f"it was recorded with seed {recorded}, and this seed may bring other luck"
        return _Blame(Category.STUCK, f"play it with seed {recorded}", unsure=unsure)
    if progress.is_late and progress.miss in (Miss.BLOCKED, Miss.HELD):
        unsure = "the step was still under way when its time ran out"
        return _Blame(Category.STUCK, 'raise its "within"', "out of time", unsure)
    # No recorded walk takes the player into a wall, as the bot's own tries might.
    is_shown = finding is not None and (finding.doubt is None or finding.kind == "bad placement")
    if progress.miss is Miss.BLOCKED and not is_shown:
        found = progress.last.outcome.found if progress.last else None
        is_gone = progress.last is not None and progress.last.outcome.result is Result.GONE
        if not (is_gone or (found and found.searched_all and not found.leaps)):
            return _Blame(
                Category.STUCK, again, unsure="the way may take more skill than the bot has"
            )
    if player.has_drifted or (step.verb is Verb.CLIP and progress.miss in _CAME_TO_NOTHING):
        unsure = "input with no target, such as a jump or a fight, is thrown off by any change"
        unsure += ", also of the frame rate"
        return _Blame(Category.STUCK, again, unsure=unsure)
    pointed = (it.target for it in (step, *step.body) if it.verb in (Verb.CLICK, Verb.DRAG))
    if any(it and it.is_a_point for it in pointed):
        return _Blame(Category.STUCK, again, unsure="the step is tied to a bare position")
    return None


def _now(progress: StepProgress, loop: Loop) -> str:
    seen, step, played = loop.now, progress.step, progress.played
    offered = ", ".join(quote(it.label) for it in seen.usable[:_MOST_LISTED])
    screen = f"the screen offers {offered}" if offered else ""
    screen = screen or (f"the screen says {quote(seen.text)}" if seen.text else "")
    name = quote(step.target.name) if step.target and step.target.name else "its target"
    said = f"the game said {quote(progress.said[-1])}" if progress.said else ""
    cover = played.cover if played else progress.last and progress.last.outcome.found.taken_by
    detail = progress.last.outcome.detail if progress.last else ""
    told = {
        Miss.CHECK: (progress.checks.told(), said),
        Miss.NO_EFFECT: ("it was done, and nothing came of it", progress.checks.told()),
        Miss.BLOCKED: (detail or "the player gets no further along the recorded path",),
        Miss.HELD: ("no direction moves the player", screen),
        Miss.DIALOGUE: ("paging does not end the dialogue", screen),
        Miss.ELSEWHERE: (
            f"the game is in {seen.area}, and the step was recorded elsewhere",
            screen,
        ),
        Miss.ABSENT: (detail if detail and not step.target else f"{name} is not there", screen),
        Miss.COVERED: (f"{name} is covered by {cover or 'something that takes the click'}",),
        Miss.MOVING: (f"{name} does not come to rest",),
        Miss.UNFOCUSED: (f"the keys do not bring the focus to {name}",),
    }
    if progress.miss is Miss.ABSENT and not step.is_for(seen) and prompt_of(seen):
        return f"the game is at {quote(prompt_of(seen))}"
    assert progress.miss is not None
    if step.body:
        return f"after {counted(progress.done, 'round')}, {progress.checks.told()}"
    if loop.has_quit and not step.recorded:
        return "the game has quit"
    if progress.miss is Miss.ABSENT and (unfound := told_of_its_nodes(step, loop)):
        return unfound
    return "; ".join(filter(None, told.get(progress.miss, (f"{name} is {progress.miss}", screen))))
