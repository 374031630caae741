"""Names the milestones of a play in which nobody marked any."""

import re
from collections.abc import Sequence

from pytest_playtest.walkthroughs.cutting.deeds import Deed
from pytest_playtest.walkthroughs.cutting.traits import Traits
from pytest_playtest.walkthroughs.cutting.weighing import FIRM, weigh
from pytest_playtest.walkthroughs.steps import Sign

LAST = "end of recording"
_MOST = 24


def mark_milestones(deeds: Sequence[Deed], traits: Traits) -> None:
    """A new scene is one. So is a flag that is raised, or a word that a variable moves on to."""
    taken = {deed.level for deed in deeds[:1]}
    found: list[tuple[Deed, str, bool]] = []
    for deed in deeds:
        if deed.led_to and deed.led_to not in taken:
            taken.add(deed.led_to)
            found.append((deed, deed.led_to.rpartition("/")[2], True))
        elif name := _story_word(deed, traits):
            found.append((deed, name, False))
    if len(found) > _MOST:
        every = len(found) // _MOST + 1
        found = [it for n, it in enumerate(found[::-1]) if it[2] or not n % every][::-1]
    names: set[str] = set()
    for deed, name, _ in found:
        if name not in names:
            names.add(name)
            deed.marks.append((deed.end, name))


def _story_word(deed: Deed, traits: Traits) -> str:
    for each in weigh(deed, traits):
        effect = each.effect
        if each.weight < FIRM or effect.sign is not Sign.IS or effect.name.startswith("$"):
            continue
        if isinstance(effect.value, str):
            return effect.value
        if effect.value is True:
            return str(re.findall(r"[^.\[\]]+", effect.name)[-1])
    return ""
