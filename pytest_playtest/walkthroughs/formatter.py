"""Formats steps, checks and whole walkthroughs as text."""

from pytest_playtest.core.observation import Mode
from pytest_playtest.model.steps import (
    MOST_ROUNDS,
    ON_OPTIONS,
    Check,
    CheckKind,
    Step,
    Target,
    Verb,
    Walkthrough,
)
from pytest_playtest.walkthroughs.words import literal, numbers, quoted, word

FORMAT = 2
"""The present file format. In format 1 only clips have input, and random numbers differ."""
OPENING = "playtest walkthrough"
SCREENS = {Mode.MENU: "in a menu", Mode.DIALOGUE: "in a talk", Mode.BUSY: "while waiting"}
_TIMED = {Verb.WAIT: "", Verb.HOLD: "for ", Verb.MOVE: "for "}


def text_of(walkthrough: Walkthrough, remark: str = "") -> str:
    """Returns the text of a walkthrough's file. Each milestone ends a paragraph."""
    lines = [f"{OPENING} {FORMAT if walkthrough.has_input or not walkthrough.old_dice else 1}"]
    lines += [f"# {' '.join(line.split())}" for line in remark.splitlines()]
    if point := walkthrough.stuck_at:
        place = f"{'area ' * point.is_an_area}{word(point.place)}"
        wanting = f" wanting {word(point.wanted)}" if point.wanted else ""
        lines.append(f"stuck at {word(point.stage)} in {place}{wanting}")
    if walkthrough.language:
        lines.append(f"language {word(walkthrough.language)}")
    if walkthrough.page_key:
        lines.append(f"page with {word(walkthrough.page_key)}")
    lines.append("")
    for step in walkthrough.steps:
        lines += [line_of(step), *[""] * (step.verb is Verb.MILESTONE)]
    return "\n".join(lines).rstrip() + "\n"


def line_of(step: Step) -> str:
    """Returns a step's whole line: its action, hints, limits and checks."""
    parts = [action_of(step, hints=True)]
    if step.body:
        parts += [f"at most {step.times} times"] * (step.times != MOST_ROUNDS)
        return " ".join(parts) + f" within {numbers([step.within])} s" * bool(step.within)
    if _duration(step) and step.verb not in _TIMED:
        parts.append(f"held {_duration(step)}")
    if step.stand:
        parts.append(f"from ({numbers(step.stand)})")
    if step.facing:
        parts.append(f"facing {word(step.facing)}")
    if step.times > 1:
        parts.append(f"{step.times} times")
    if step.screen in SCREENS:
        parts.append(SCREENS[step.screen])
    if step.prompt is not None:
        parts.append(f"at {quoted(step.prompt)}")
    if step.within:
        parts.append(f"within {numbers([step.within])} s")
    if step.checks:
        parts += ["=>", "; ".join(check_of(check, step) for check in step.checks)]
    return " ".join(parts)


def action_of(step: Step, *, hints: bool = False) -> str:
    """Returns a step's action, such as `choose "Yes"`. `hints` adds what finds a renamed target."""
    if step.body:
        body = " then ".join(map(line_of if hints else action_of, step.body))
        return f"repeat {body} until {'; '.join(check_of(it, step.body[-1]) for it in step.checks)}"
    is_typed = step.verb is Verb.TYPE
    parts = [step.verb.value, quoted(step.text) if is_typed else step.text and word(step.text)]
    if step.target and not (is_typed and step.target == Target()):
        parts += ["into" * is_typed, "over" * (step.verb is Verb.SCROLL)]
        text_of_target = _option_target if step.verb in ON_OPTIONS else _node_target
        parts.append(text_of_target(step.target, hints))
    if step.onto:
        parts += ["onto", _node_target(step.onto, hints)]
    parts += [" and ".join(map(word, step.keys)), f"({numbers(step.by)})" * bool(step.by)]
    if step.verb in _TIMED and (length := _duration(step) or "0 s" * bool(step.keys)):
        parts.append(_TIMED[step.verb] + length)
    if step.key:
        parts += ["with" * (step.verb is not Verb.PRESS), word(step.key)]
    return " ".join(filter(None, parts)) + " and submit" * step.submits


def counted_action_of(step: Step, *, hints: bool = False) -> str:
    """Returns a step's action and how often it is done, such as `press jump 3 times`."""
    is_counted = step.times > 1 and not step.body
    return action_of(step, hints=hints) + f" {step.times} times" * is_counted


def check_of(check: Check, step: Step | None = None) -> str:
    """Returns a check as it is written, such as `Flags.met = true`."""
    sign, name = check.sign, word(check.name)
    match sign:
        case CheckKind.IS | CheckKind.AT_LEAST | CheckKind.AT_MOST:
            return f"{name} {sign} {literal(check.value)}"
        case CheckKind.RISES | CheckKind.FALLS | CheckKind.GONE | CheckKind.SHOWS:
            own = step.target.name if step and step.target and step.verb not in ON_OPTIONS else ""
            return f"{'it' if check.name in ('', own) else name} {sign}"
        case CheckKind.SCENE:
            return f"{sign} {name}"
        case CheckKind.SAYS | CheckKind.SAYS_NOT:
            return f"{sign} {quoted(check.value)}"
        case CheckKind.LOOKS:
            without = " and ".join(map(word, check.value.without))
            percent = f"{check.value.tolerance:f}".rstrip("0").rstrip(".")
            text = f"{sign} {name}" + f" without {without}" * bool(without)
            return text + f" tolerance {percent}%" * bool(check.value.tolerance)
        case CheckKind.AT:
            return f"{sign} ({numbers(check.value)})"
    return sign.value


def _duration(step: Step) -> str:
    if step.frames:
        return f"{step.frames} frame{'s' * (step.frames > 1)}"
    return f"{numbers([step.seconds])} s" * bool(step.seconds)


def _node_target(target: Target, hints: bool) -> str:
    if target.is_a_point:
        return f"({numbers(target.at)})" + " on the screen" * target.on_screen
    details = [word(target.kind)] if target.name and target.kind else []
    details += [f"at {numbers(target.at)}"] if target.at else []
    name = word(target.name) if target.name else f"any {word(target.kind)}"
    return f"{name} ({' '.join(details)})" if details and hints else name


def _option_target(target: Target, hints: bool) -> str:
    details = [word(target.kind)] if target.kind else []
    details += ["{} of {}".format(*target.place)] if target.place else []
    name = quoted(target.name)
    return f"{name} ({', '.join(details)})" if details and hints else name
