"""Reads the keys that a game's on-screen prompts name, as in "Hold E to dig" or "[F] Talk"."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pytest_playtest.core.lexicon import says

_NAMES = {
    "esc": "Escape", "return": "Enter", "spacebar": "Space", "control": "Ctrl", "lmb": "mouse:1",
    "rmb": "mouse:2", "mmb": "mouse:3", "left": "mouse:1", "right": "mouse:2", "middle": "mouse:3",
    "double": "double:1",
}  # fmt: skip
_KEY = r"(?i:space(?:bar)?|enter|return|esc(?:ape)?|tab|shift|ctrl|backspace|[lrm]mb)|[A-Z0-9]"
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"(?i:\b(?P<hold>hold )?(?P<key>left|right|middle|double)[- ]?(?:click|mouse))",
        rf"(?i:\b(?:(?P<hold>hold)|press|tap|hit) (?:down )?(?:the )?)\W?(?P<key>{_KEY}|[b-z])\b",
        rf"(?P<hold>(?i:hold) )?[\[(<](?P<key>{_KEY})[\])>]",
        rf"(?P<hold>)^(?P<key>{_KEY})(?: to | ?[-:] )",
    )
)
_CLAUSES = re.compile(r"[\n.,;|·]| {2,}")


class Prompt(NamedTuple):
    """A key that the screen names, and the words around it."""

    key: str
    is_held: bool
    words: str


def prompts_in(texts: Iterable[str]) -> list[Prompt]:
    """Returns the prompts in these texts, except those about quitting, deleting or settings."""
    return [prompt for text in texts for prompt in _read(text)]


@lru_cache(maxsize=2048)
def _read(text: str) -> tuple[Prompt, ...]:
    prompts = []
    for clause in map(str.strip, _CLAUSES.split(text)):
        found = next(filter(None, (form.search(clause) for form in _FORMS)), None)
        if found and not (says("buttons.harmful", clause) or says("buttons.aside", clause)):
            name = _NAMES.get(found["key"].lower(), found["key"].capitalize())
            key = name if ":" in name else f"key:{name}"
            prompts.append(Prompt(key, bool(found["hold"]), clause))
    return tuple(prompts)
