"""Lines of text as steps."""

from difflib import get_close_matches
from typing import Any

from pytest_playtest.core.observation import Mode
from pytest_playtest.model.steps import (
    ON_OPTIONS,
    Check,
    Sign,
    Step,
    StuckPoint,
    Target,
    Verb,
)
from pytest_playtest.walkthroughs.words import Mistake, Words
from pytest_playtest.walkthroughs.writing import SCREENS

_MOST_TIMES = 1000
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
    verb = next((verb for verb in Verb if words.take(verb)), None)
    if verb is None:
        verbs = [verb.value for verb in Verb]
        close = get_close_matches(words.first().lower(), verbs, n=1, cutoff=0.5)
        cure = f'Did you mean "{close[0]}"?' if close else f"Begin it with: {', '.join(verbs)}."
        raise Mistake(f"no step begins with {words.first()}. {cure}")
    fields: dict[str, Any] = {"verb": verb, **_objects(verb, words)}
    while verb is not Verb.MILESTONE and (manner := _manner(words)):
        fields |= manner
    checks: list[Check] = []
    while verb is not Verb.MILESTONE and words.take(";" if checks else "=>"):
        checks.append(_check(words))
    if words:
        more = "" if verb is Verb.MILESTONE else '";" or ' if checks else '"=>" or '
        raise words.mistake(f"{more}the end of the line (a name with spaces needs quotes)")
    return _with_its_own(Step(**fields), checks)


def _stuck_point(words: Words) -> StuckPoint:
    stage = words.name("a stage")
    words.need("in")
    is_an_area = words.take("area")
    place = words.name("an area" if is_an_area else "a scene")
    wanted = words.name("the stage that a test wants") if words.take("wanting") else ""
    return StuckPoint(stage=stage, place=place, is_an_area=is_an_area, wanted=wanted)


def _with_its_own(step: Step, checks: list[Check]) -> Step:
    """With "it" standing for the step's target."""
    target = step.target if step.verb not in ON_OPTIONS else None
    for index, check in enumerate(checks):
        if check.sign in (Sign.GONE, Sign.SHOWS) and not check.name:
            if target is None or target.is_a_point:
                raise Mistake('this step is aimed at no thing that "it" could stand for')
            checks[index] = check.but(name=target.name)
    return step.but(checks=tuple(checks))


def _objects(verb: Verb, words: Words) -> dict[str, Any]:
    match verb:
        case Verb.MILESTONE | Verb.CLIP:
            return {"text": words.name(f"the {verb}'s name")}
        case Verb.DO:
            return {"text": words.name("an action's id, such as use:Chest")}
        case Verb.PRESS:
            return {"key": words.name("an input action, or a key such as key:E")}
        case Verb.WAIT:
            return {"seconds": _seconds(words)} if words.sees_a_number() else {}
        case Verb.CHOOSE:
            return {"target": _option(words)}
        case Verb.TYPE:
            text = words.name("the text to type")
            words.need("into")
            return {"text": text, "target": _option(words), "submits": words.take("and submit")}
        case Verb.DRAG:
            target = _thing(words)
            words.need("onto")
            return {"target": target, "onto": _thing(words)}
    return {"target": _thing(words)}


def _manner(words: Words) -> dict[str, Any]:
    if words.take("with"):
        return {"key": words.name("an input action, or a key such as key:E")}
    if words.take("held"):
        return {"seconds": _seconds(words)}
    if words.take("within"):
        return {"within": _seconds(words)}
    if words.take("from"):
        return {"stand": _point(words)}
    if words.take("facing"):
        return {"facing": words.name("a direction's input action, or a key such as key:W")}
    if words.sees_a_number():
        if (times := int(words.number(least=1))) > _MOST_TIMES:
            raise Mistake(f"a step can be done {_MOST_TIMES} times at most")
        words.need("times")
        return {"times": times}
    return _screen(words)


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
    if words.take(Sign.SAYS):
        return Check(sign=Sign.SAYS, value=words.name("the words on screen"))
    if words.take(Sign.SCENE):
        return Check(sign=Sign.SCENE, name=words.name("a scene"))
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
