"""The names in the game that come nearest to one that a step did not find."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from pytest_playtest.diagnosis.case import quote
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.parts import Miss
from pytest_playtest.model.steps import OF_VALUES, ON_OPTIONS, Sign, Step, Verb
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.checks import scenes_of
from pytest_playtest.run.playback.progress import StepProgress
from pytest_playtest.walkthroughs.finding import named_by_their_end

_MOST = 3
_ALIKE = 0.6


def nearest_names(progress: StepProgress, loop: Loop) -> list[str]:
    """Of buttons, nodes, input actions, texts, scenes or variables: whichever it missed."""
    step, session, names = progress.step, loop.session, list[str]()
    game = session.look_up(Lookup(lists_names=True))
    if progress.miss is Miss.ABSENT and not step.is_bound:
        known = [it.label for it in loop.now.options] * (step.verb in (*ON_OPTIONS, Verb.CLICK))
        known += game.nodes * (step.verb not in ON_OPTIONS)
        for name in (it.name for it in (step.target, step.onto) if it):
            names += _nearest(name, known)
        for key in () if step.target else (step.key, *step.keys):
            names += _nearest(key, game.actions)
    for check, result in progress.checks.failed if progress.miss is Miss.CHECK else ():
        if check.sign is Sign.SAYS:
            names += _nearest(check.value, session.texts)
        elif check.sign in OF_VALUES and not result.exists:
            names += _nearest(check.name, session.variables(widely=True))
        elif not result.exists:
            known = scenes_of(session) if check.sign is Sign.SCENE else list(game.nodes)
            names += _nearest(check.name, known)
    return list(dict.fromkeys(names))


def told_of_its_nodes(step: Step, loop: Loop) -> str:
    """Why a name that the step has for a node fits several, or why its `onto` fits none."""
    for target in filter(None, () if step.verb in ON_OPTIONS else (step.target, step.onto)):
        found = loop.session.look_up(Lookup(id=target.name)).candidates
        if len(named := named_by_their_end(target, found)) > 1:
            paths = ", ".join(it.id for it in named[: _MOST * 2])
            return (
                f"{len(named)} nodes are named {quote(target.name)}. Name one by its path: {paths}"
            )
        if target.name and not found:
            return f"{quote(target.name)} is not there" * (target is step.onto)
    return ""


def _nearest(wanted: str, known: Iterable[str]) -> list[str]:
    """A path may be named by its end, and a long text by its beginning."""
    matcher = SequenceMatcher(b=wanted.casefold())

    def likeness(name: str) -> float:
        end = "/".join(name.split("/")[-1 - wanted.count("/") :])
        forms = {name, end, name.rpartition(".")[2], name[: len(wanted) + 1] if " " in name else ""}
        return max(ratio(it.casefold()) for it in forms)

    def ratio(text: str) -> float:
        matcher.set_seq1(text)
        return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0

    scores = {it: likeness(it) for it in known if wanted}
    if any(f"/{it}".endswith(f"/{wanted}") for it in scores):
        return [it for it in scores if it.endswith(f"/{wanted}") and it != wanted][:_MOST]
    return sorted((it for it in scores if scores[it] >= _ALIKE), key=lambda it: -scores[it])[:_MOST]
