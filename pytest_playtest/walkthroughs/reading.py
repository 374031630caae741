"""Lines of text as steps."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from pytest_playtest.core.observation import Mode
from pytest_playtest.model.steps import (
    MOST_ROUNDS,
    ON_OPTIONS,
    RAW,
    WHEEL,
    Check,
    Likeness,
    Sign,
    Step,
    StuckPoint,
    Target,
    Verb,
)
from pytest_playtest.walkthroughs.words import Mistake, Words
from pytest_playtest.walkthroughs.writing import SCREENS

_MOST_TIMES = 1000
_A_KEY = "an input action, or a key such as key:E"
_CLICKS = {"double click": "double:1", "right click": "mouse:2"}
_ONLY_A_NAME = (Verb.MILESTONE, Verb.INCLUDE)
_A_FILES_NAME = re.compile(r"\w[\w .-]{0,99}")
_A_SIGN = '"=", ">=", "<=", "rises", "falls", "is gone" or "shows"'


def read_setting(words: Words) -> dict[str, Any]:
    """The fields of a walkthrough that this line sets. There are none if it is a step."""
    if words.take("language"):
        return {"language": words.name("a language such as en")}
    if words.take("page with"):
        return {"page_key": words.name("a key")}
    if words.take("stuck at"):
        return {"stuck_at": _stuck_point(words)}
    return {}


def read_step(words: Words) -> Step:
    """The step on a line.

    Raises:
        Mistake: If it is none.
    """
    if words.take(Verb.REPEAT):
        body = [_action(words, is_repeated=True)]
        while words.take("then"):
            body.append(_action(words, is_repeated=True))
        return read_until(words, body)
    return _to_the_end(words, _action(words))


def read_repeated(words: Words) -> Step:
    """The step on a line between "repeat" and "until"."""
    return _to_the_end(words, _action(words, is_repeated=True))


def read_until(words: Words, body: Sequence[Step]) -> Step:
    """The repeat of these steps, from the word "until" on."""
    if not body:
        raise Mistake('there is no step to repeat. Put one between "repeat" and "until"')
    if not words.take("until"):
        raise words.mistake('"then", or "until" and a check')
    checks = _checks(words, body[-1])
    step = Step(verb=Verb.REPEAT, body=tuple(body), checks=checks, times=MOST_ROUNDS)
    if any(it.compares_pictures for it in (step, *body)):
        raise Mistake(f'"{Sign.LOOKS}" cannot be in a repeat. Put it on a "wait" after the repeat')
    while words.sees("at most") or words.sees("within"):
        words.take("at most")
        step = step.but(**_limit(words))
    return _to_the_end(words, step)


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
        raise Mistake(f"no step begins with {words.first()}. {cure}")
    if is_repeated and verb in (*_ONLY_A_NAME, Verb.CLIP, Verb.REPEAT):
        raise Mistake(f'"{verb}" cannot be repeated. End the repeat with "until" before it')
    fields: dict[str, Any] = {"verb": verb, "key": key, **_objects(verb, words)}
    if verb in _ONLY_A_NAME:
        return Step(**fields)
    while manner := _manner(words):
        fields |= manner
    step = Step(**fields)
    if verb in RAW and (step.stand or step.facing):
        raise Mistake(f'"{verb}" is done where the player is. Put a "go to" before it')
    return step.but(checks=_checks(words, step)) if words.take("=>") else step


def _to_the_end(words: Words, step: Step) -> Step:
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
    """With "it" standing for the step's target."""
    target = step.target if step.verb not in ON_OPTIONS else None
    checks: list[Check] = []
    while not checks or words.take(";"):
        check = _check(words)
        if check.sign in (Sign.GONE, Sign.SHOWS) and not check.name:
            if target is None or target.is_a_point:
                raise Mistake('this step is aimed at no thing that "it" could stand for')
            check = check.but(name=target.name)
        checks.append(check)
    return tuple(checks)


def _objects(verb: Verb, words: Words) -> dict[str, Any]:
    match verb:
        case Verb.MILESTONE | Verb.CLIP | Verb.INCLUDE | Verb.DO:
            what = "an action's id, such as use:Chest" if verb is Verb.DO else f"the {verb}'s name"
            return {"text": words.name(what)}
        case Verb.PRESS:
            return {"key": words.name(_A_KEY)}
        case Verb.HOLD | Verb.MOVE | Verb.SCROLL:
            return _raw_input(verb, words)
        case Verb.WAIT:
            return _length(words) if words.take("for") or words.sees_a_number() else {}
        case Verb.CHOOSE:
            return {"target": _option(words)}
        case Verb.TYPE:
            text = words.name("the text to type")
            field = _option(words) if words.take("into") else Target()
            return {"text": text, "target": field, "submits": words.take("and submit")}
        case Verb.DRAG:
            target = _thing(words)
            words.need("onto")
            return {"target": target, "onto": _thing(words)}
    return {"target": _thing(words)}


def _raw_input(verb: Verb, words: Words) -> dict[str, Any]:
    if verb is Verb.SCROLL:
        if not (way := next(filter(words.take, WHEEL), "")):
            raise words.mistake("up, down, left or right")
        return {"text": way, "target": _thing(words) if words.take("over") else None}
    if verb is Verb.MOVE:
        return {"by": _point(words)[:2], **(_length(words) if words.take("for") else {})}
    keys = [words.name(_A_KEY)]
    while words.take("and") or words.take(","):
        keys.append(words.name(_A_KEY))
    if not words.take("for"):
        raise words.mistake('"and", or how long, such as "for 30 frames" or "for 2 s"')
    return {"keys": tuple(keys), **_length(words)}


def _manner(words: Words) -> dict[str, Any]:
    if words.take("with"):
        return {"key": words.name(_A_KEY)}
    if words.take("held"):
        return _length(words)
    if words.take("from"):
        return {"stand": _point(words)}
    if words.take("facing"):
        return {"facing": words.name("a direction's input action, or a key such as key:W")}
    return _limit(words) if words.sees("within") or words.sees_a_number() else _screen(words)


def _limit(words: Words) -> dict[str, Any]:
    if words.take("within"):
        return {"within": _seconds(words)}
    if (times := words.count()) > _MOST_TIMES:
        raise Mistake(f"a step can be done {_MOST_TIMES} times at most")
    if not words.take("time"):
        words.need("times")
    return {"times": times}


def _length(words: Words) -> dict[str, Any]:
    if not any(words.sees(it, ahead=1) for it in ("frames", "frame")):
        return {"seconds": _seconds(words)}
    frames = words.count()
    words.name("frames")
    return {"frames": frames}


def _screen(words: Words) -> dict[str, Any]:
    mode = next((mode for mode, text in SCREENS.items() if words.take(text)), None)
    if mode in (Mode.DIALOGUE, Mode.MENU) and words.take("at"):
        return {"screen": mode, "prompt": words.name("the line of the talk, or the menu's name")}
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


def _thing(words: Words) -> Target:
    if words.sees("("):
        return Target(at=_point(words), on_screen=words.take("on the screen"))
    known_by = "kind" if words.take("any") else "name"
    fields: dict[str, Any] = {known_by: words.name("a node's path, or a place")}
    if not any(fields.values()):
        raise Mistake("the thing's name is empty")
    if words.take("("):
        if not words.sees("at"):
            fields["kind"] = words.name("the thing's kind")
        fields["at"] = words.position() if words.take("at") else ()
        words.need(")")
    return Target(**fields)


def _option(words: Words) -> Target:
    fields: dict[str, Any] = {"name": words.name("the words on a button")}
    if words.take("("):
        if not words.sees_a_number():
            fields["kind"] = words.name("the name of the button's node")
        if words.take(",") or words.sees_a_number():
            place = int(words.number(least=1))
            words.need("of")
            fields["place"] = place, int(words.number(least=place))
        words.need(")")
    return Target(**fields)


def _check(words: Words) -> Check:
    for sign in (Sign.TALK, Sign.MENU, Sign.WORLD, Sign.MOVED, Sign.QUITS):
        if words.take(sign):
            return Check(sign=sign)
    if words.take(Sign.AT):
        return Check(sign=Sign.AT, value=_point(words))
    if says := next((it for it in (Sign.SAYS, Sign.SAYS_NOT) if words.take(it)), None):
        if not (text := words.name("the words on screen")).strip():
            raise Mistake("the words on screen are empty, so the check would say nothing")
        return Check(sign=says, value=text)
    if words.take(Sign.SCENE):
        return Check(sign=Sign.SCENE, name=words.name("a scene"))
    return _picture(words) if words.take(Sign.LOOKS) else _check_of_a_name(words)


def _picture(words: Words) -> Check:
    if not _A_FILES_NAME.fullmatch(name := words.name("the picture's name")):
        raise Mistake('the name of a picture can have only letters, digits, spaces and "_.-"')
    without, tolerance = tuple[str, ...](), 0.0
    while words.take("and" if without else "without"):
        without += (words.name("a node to leave out"),)
    if words.take("tolerance"):
        percent = re.fullmatch(r"(\d\d?(?:\.\d+)?)%", words.first(), re.ASCII)
        if not percent:
            raise words.mistake('a share of the pixels below 100%, such as "0.5%"')
        words.need(percent[0])
        tolerance = float(percent[1])
    return Check(sign=Sign.LOOKS, name=name, value=Likeness(without=without, tolerance=tolerance))


def _check_of_a_name(words: Words) -> Check:
    name = "" if words.take("it") else words.name("a check, such as Flags.met = true")
    for sign in (Sign.GONE, Sign.SHOWS, *[Sign.RISES, Sign.FALLS] * bool(name)):
        if words.take(sign):
            return Check(sign=sign, name=name)
    if name and words.take(Sign.IS):
        return Check(sign=Sign.IS, name=name, value=words.value())
    for sign in (Sign.AT_LEAST, Sign.AT_MOST) if name else ():
        if words.take(sign):
            if not words.sees_a_number():
                raise words.mistake("a number")
            return Check(sign=sign, name=name, value=words.value())
    raise words.mistake(_A_SIGN if name else '"is gone" or "shows"')
