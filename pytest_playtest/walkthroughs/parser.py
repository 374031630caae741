"""Parses the text of a walkthrough into steps and checks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.observation import Mode
from pytest_playtest.core.text import one_line
from pytest_playtest.model.steps import (
    MOST_ROUNDS,
    ON_OPTIONS,
    RAW,
    WHEEL,
    Check,
    CheckKind,
    PictureOptions,
    Step,
    StuckPoint,
    Target,
    Verb,
    Walkthrough,
)
from pytest_playtest.walkthroughs.formatter import FORMAT, OPENING, SCREENS, line_of
from pytest_playtest.walkthroughs.words import LineError, Words

_MOST_TIMES = 1000
_A_KEY = "an input action, or a key such as key:E"
_CLICKS = {"double click": "double:1", "right click": "mouse:2"}
_ONLY_A_NAME = (Verb.MILESTONE, Verb.INCLUDE)
_A_FILES_NAME = re.compile(r"\w[\w .-]{0,99}")
_COMPARISONS = '"=", ">=", "<=", "rises", "falls", "is gone" or "shows"'


def parse(lines: Iterable[tuple[int, str]], path: Path) -> Walkthrough:
    """Parses a file's numbered lines. Recorded input and included files are not loaded.

    A repeat of several lines gets the line number of its "until".
    """
    fields: dict[str, Any] = {}
    steps: list[Step] = []
    body: list[Step] = []
    opened: int | None = None
    for number, line in lines:
        with at_line(path, number, line):
            if not (words := Words(line)):
                continue
            if not fields:
                fields["old_dice"] = _read_opening(words) == 1
            elif setting := read_setting(words):
                fields |= setting
                if words:
                    raise words.mistake("the end of the line")
            elif opened is not None and words.sees("until"):
                steps.append(_read_until(words, body).but(line=number))
                opened, body = None, []
            elif opened is not None:
                body.append(_at_line_end(words, _action(words, is_repeated=True)).but(line=number))
            elif words.is_only("repeat") or words.is_only("repeat:"):
                opened = number
            else:
                step = read_step(words)
                inner = tuple(it.but(line=number) for it in step.body)
                steps.append(step.but(line=number, body=inner))
    if opened is not None:
        with at_line(path, opened, "repeat"):
            cure = 'Put a line such as "until scene cave" after it'
            raise LineError(f"this repeat has no end. {cure}")
    if not fields:
        raise SetupError(f"{path} is empty. Make a walkthrough with `playtest record`.")
    return Walkthrough(steps=tuple(steps), **fields)


@contextmanager
def at_line(path: Path, number: int, line: str | Step) -> Iterator[None]:
    """Turns a LineError into the SetupError that a user sees, which names and shows the line."""
    try:
        yield
    except LineError as mistake:
        message = f"{path}{f':{number}' * bool(number)}: {str(mistake).removesuffix('.')}"
        shown = one_line(line if isinstance(line, str) else line_of(line))
        raise SetupError(f"{message}{'.' * (message[-1] != '?')}\n    {shown}") from None


def _read_opening(words: Words) -> float:
    if not words.take(OPENING):
        raise LineError(f'a walkthrough begins with the line "{OPENING} {FORMAT}"')
    if (version := words.number(least=1)) > FORMAT:
        raise LineError(
            f"it is in format {version:g}, and this release reads up to format {FORMAT}. "
            "Upgrade pytest-playtest"
        )
    return version


def read_setting(words: Words) -> dict[str, Any]:
    """Reads a setting, and returns the walkthrough's fields that it sets. A step sets none."""
    if words.take("language"):
        return {"language": words.name("a language such as en")}
    if words.take("page with"):
        return {"page_key": words.name("a key")}
    if words.take("stuck at"):
        return {"stuck_at": _stuck_point(words)}
    return {}


def read_step(words: Words) -> Step:
    """Reads the step on a line. Raises LineError if the line is not a valid step."""
    if words.take(Verb.REPEAT):
        body = [_action(words, is_repeated=True)]
        while words.take("then"):
            body.append(_action(words, is_repeated=True))
        return _read_until(words, body)
    return _at_line_end(words, _action(words))


def _read_until(words: Words, body: Sequence[Step]) -> Step:
    """Reads the end of a repeat, from the word "until" on, and returns the whole repeat."""
    if not body:
        raise LineError('there is no step to repeat. Put one between "repeat" and "until"')
    if not words.take("until"):
        raise words.mistake('"then", or "until" and a check')
    checks = _checks(words, body[-1])
    step = Step(verb=Verb.REPEAT, body=tuple(body), checks=checks, times=MOST_ROUNDS)
    if any(it.compares_pictures for it in (step, *body)):
        raise LineError('"looks like" cannot be in a repeat. Put it on a "wait" after the repeat')
    while words.sees("at most") or words.sees("within"):
        words.take("at most")
        step = step.but(**_limit(words))
    return _at_line_end(words, step)


def _action(words: Words, *, is_repeated: bool = False) -> Step:
    key = next((key for phrase, key in _CLICKS.items() if words.take(phrase)), "")
    verb = Verb.CLICK if key else next((verb for verb in Verb if words.take(verb)), None)
    if not (verb or words):
        raise words.mistake("a step")
    if verb is None:
        verbs = [verb.value for verb in Verb]
        close = get_close_matches(words.first().lower(), verbs, n=1, cutoff=0.5)
        close = [it for it in verbs if it.startswith(f"{words.first().lower()} ")] or close
        cure = f'Did you mean "{close[0]}"?' if close else f"Begin it with: {', '.join(verbs)}."
        raise LineError(f"no step begins with {words.first()}. {cure}")
    if is_repeated and verb in (*_ONLY_A_NAME, Verb.CLIP, Verb.REPEAT):
        raise LineError(f'"{verb}" cannot be repeated. End the repeat with "until" before it')
    fields: dict[str, Any] = {"verb": verb, "key": key, **_arguments(verb, words)}
    if verb in _ONLY_A_NAME:
        return Step(**fields)
    while modifier := _modifier(words):
        fields |= modifier
    step = Step(**fields)
    if verb in RAW and (step.stand or step.facing):
        raise LineError(f'"{verb}" is done where the player is. Put a "go to" before it')
    return step.but(checks=_checks(words, step)) if words.take("=>") else step


def _at_line_end(words: Words, step: Step) -> Step:
    if words:
        more = "" if step.verb in _ONLY_A_NAME else '";" or ' if step.checks else '"=>" or '
        raise words.mistake(f"{more}the end of the line (a name with spaces needs quotes)")
    return step


def _stuck_point(words: Words) -> StuckPoint:
    stage = words.name("a stage")
    words.need("in")
    is_an_area = words.take("area")
    place = words.name("an area" if is_an_area else "a scene")
    wanted = words.name("the stage that a test wants") if words.take("wanting") else ""
    return StuckPoint(stage=stage, place=place, is_an_area=is_an_area, wanted=wanted)


def _checks(words: Words, step: Step) -> tuple[Check, ...]:
    """Reads a list of checks, in which "it" stands for the step's target."""
    target = step.target if step.verb not in ON_OPTIONS else None
    checks: list[Check] = []
    while not checks or words.take(";"):
        check = _check(words)
        if check.sign in (CheckKind.GONE, CheckKind.SHOWS) and not check.name:
            if target is None or target.is_a_point:
                raise LineError('this step acts on no node that "it" could stand for')
            check = check.but(name=target.name)
        checks.append(check)
    return tuple(checks)


def _arguments(verb: Verb, words: Words) -> dict[str, Any]:
    match verb:
        case Verb.MILESTONE | Verb.CLIP | Verb.INCLUDE | Verb.DO:
            what = "an action's id, such as use:Chest" if verb is Verb.DO else f"the {verb}'s name"
            return {"text": words.name(what)}
        case Verb.PRESS:
            return {"key": words.name(_A_KEY)}
        case Verb.HOLD | Verb.MOVE | Verb.SCROLL:
            return _raw_input(verb, words)
        case Verb.WAIT:
            return _duration(words) if words.take("for") or words.sees_a_number() else {}
        case Verb.CHOOSE:
            return {"target": _option_target(words)}
        case Verb.TYPE:
            text = words.name("the text to type")
            field = _option_target(words) if words.take("into") else Target()
            return {"text": text, "target": field, "submits": words.take("and submit")}
        case Verb.DRAG:
            target = _node_target(words)
            words.need("onto")
            return {"target": target, "onto": _node_target(words)}
    return {"target": _node_target(words)}


def _raw_input(verb: Verb, words: Words) -> dict[str, Any]:
    if verb is Verb.SCROLL:
        if not (direction := next(filter(words.take, WHEEL), "")):
            raise words.mistake("up, down, left or right")
        return {"text": direction, "target": _node_target(words) if words.take("over") else None}
    if verb is Verb.MOVE:
        return {"by": _point(words)[:2], **(_duration(words) if words.take("for") else {})}
    keys = [words.name(_A_KEY)]
    while words.take("and") or words.take(","):
        keys.append(words.name(_A_KEY))
    if not words.take("for"):
        raise words.mistake('"and", or how long, such as "for 30 frames" or "for 2 s"')
    return {"keys": tuple(keys), **_duration(words)}


def _modifier(words: Words) -> dict[str, Any]:
    """Reads one modifier of a step, such as "with E" or "3 times", if one comes next."""
    if words.take("with"):
        return {"key": words.name(_A_KEY)}
    if words.take("held"):
        return _duration(words)
    if words.take("from"):
        return {"stand": _point(words)}
    if words.take("facing"):
        return {"facing": words.name("a direction's input action, or a key such as key:W")}
    return _limit(words) if words.sees("within") or words.sees_a_number() else _screen(words)


def _limit(words: Words) -> dict[str, Any]:
    if words.take("within"):
        return {"within": _seconds(words)}
    if (times := words.count()) > _MOST_TIMES:
        raise LineError(f"a step can be done {_MOST_TIMES} times at most")
    if not words.take("time"):
        words.need("times")
    return {"times": times}


def _duration(words: Words) -> dict[str, Any]:
    if not any(words.sees(it, ahead=1) for it in ("frames", "frame")):
        return {"seconds": _seconds(words)}
    frames = words.count()
    words.name("frames")
    return {"frames": frames}


def _screen(words: Words) -> dict[str, Any]:
    mode = next((mode for mode, text in SCREENS.items() if words.take(text)), None)
    if mode in (Mode.DIALOGUE, Mode.MENU) and words.take("at"):
        return {"screen": mode, "prompt": words.name("the line of dialogue, or the menu's name")}
    return {"screen": mode} if mode else {}


def _seconds(words: Words) -> float:
    seconds = words.number(least=0)
    if not any(map(words.take, ("s", "second", "seconds"))):
        raise words.mistake('"s"')
    return seconds


def _point(words: Words) -> tuple[float, ...]:
    words.need("(")
    point = words.position()
    words.need(")")
    return point


def _node_target(words: Words) -> Target:
    if words.sees("("):
        return Target(at=_point(words), on_screen=words.take("on the screen"))
    known_by = "kind" if words.take("any") else "name"
    fields: dict[str, Any] = {known_by: words.name("a node's path, or a place")}
    if not any(fields.values()):
        raise LineError("the node's name is empty")
    if words.take("("):
        if not words.sees("at"):
            fields["kind"] = words.name("the node's kind")
        fields["at"] = words.position() if words.take("at") else ()
        words.need(")")
    return Target(**fields)


def _option_target(words: Words) -> Target:
    fields: dict[str, Any] = {"name": words.name("the words on a button")}
    if words.take("("):
        if not words.sees_a_number():
            fields["kind"] = words.name("the name of the button's node")
        if words.take(",") or words.sees_a_number():
            place = words.count()
            words.need("of")
            fields["place"] = place, int(words.number(least=place))
        words.need(")")
    return Target(**fields)


def _check(words: Words) -> Check:
    for sign in (CheckKind.TALK, CheckKind.MENU, CheckKind.WORLD, CheckKind.MOVED, CheckKind.QUITS):
        if words.take(sign):
            return Check(sign=sign)
    if words.take(CheckKind.AT):
        return Check(sign=CheckKind.AT, value=_point(words))
    if says := next((it for it in (CheckKind.SAYS, CheckKind.SAYS_NOT) if words.take(it)), None):
        if not (text := words.name("the words on screen")).strip():
            raise LineError("the words on screen are empty, so the check would say nothing")
        return Check(sign=says, value=text)
    if words.take(CheckKind.SCENE):
        return Check(sign=CheckKind.SCENE, name=words.name("a scene"))
    return _picture(words) if words.take(CheckKind.LOOKS) else _check_of_a_name(words)


def _picture(words: Words) -> Check:
    if not _A_FILES_NAME.fullmatch(name := words.name("the picture's name")):
        raise LineError('the name of a picture can have only letters, digits, spaces and "_.-"')
    without, tolerance = tuple[str, ...](), 0.0
    while words.take("and" if without else "without"):
        without += (words.name("a node to leave out"),)
    if words.take("tolerance"):
        percent = re.fullmatch(r"(\d\d?(?:\.\d+)?)%", words.first(), re.ASCII)
        if not percent:
            raise words.mistake('a share of the pixels below 100%, such as "0.5%"')
        words.need(percent[0])
        tolerance = float(percent[1])
    options = PictureOptions(without=without, tolerance=tolerance)
    return Check(sign=CheckKind.LOOKS, name=name, value=options)


def _check_of_a_name(words: Words) -> Check:
    name = "" if words.take("it") else words.name("a check, such as Flags.met = true")
    for sign in (CheckKind.GONE, CheckKind.SHOWS, *[CheckKind.RISES, CheckKind.FALLS] * bool(name)):
        if words.take(sign):
            return Check(sign=sign, name=name)
    if name and words.take(CheckKind.IS):
        return Check(sign=CheckKind.IS, name=name, value=words.value())
    for sign in (CheckKind.AT_LEAST, CheckKind.AT_MOST) if name else ():
        if words.take(sign):
            if not words.sees_a_number():
                raise words.mistake("a number")
            return Check(sign=sign, name=name, value=words.value())
    raise words.mistake(_COMPARISONS if name else '"is gone" or "shows"')
