"""Tells which labels of a play were dialogue.

They are those whose words a press moved on, while nobody could walk. Their names and the addon
that they belong to play no part.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise

from pytest_playtest.core.text import without_digits
from pytest_playtest.model.parts import Paging
from pytest_playtest.recording.timeline import BUTTON, Press, Timeline, has_words

# The avatar may slide on for a few looks after a dialogue has opened.
_SLIDING_LOOKS = 3
# A person may page with any of these in turn. Other keys may pick a reply.
_ACCEPTING = {"key:Enter", "key:Kp Enter", "key:Space", "mouse:1"}


class Dialogues:
    """The dialogue labels of one play, by role."""

    def __init__(self, timeline: Timeline, steering: Collection[str]) -> None:
        self._timeline = timeline
        presses = timeline.presses
        self._repeated = {
            id(press)
            for one, other in pairwise(presses)
            if one.aim == other.aim
            for press in (one, other)
        }
        paged, opened = defaultdict[str, list[Press]](list), Counter[str]()
        for before, press in zip([None, *presses], presses, strict=False):
            if press.note.key not in steering or not timeline.at(press.frame).place:
                for role in self._moved_on_by(press):
                    # A prompt such as "Press E" goes at the first press after a walk.
                    if before and before.note.key in steering:
                        opened[role] += 1
                    else:
                        paged[role].append(press)
        walked = Counter(role for it in timeline.moments if it.has_walked for role in it.words)
        self._ids = {k: node.id for it in timeline.moments for k, node in it.note.labels.items()}
        self._keys: dict[str, set[str]] = {}
        self.paging: dict[str, Paging] = {}
        for role, turns in paged.items():
            is_free = walked[role] > _SLIDING_LOOKS * (len(turns) + opened[role])
            if not (is_free or role in timeline.tooltips) and 2 * len(turns) >= opened[role]:
                usual = Counter(it.note.key for it in turns).most_common(1)[0][0]
                self._keys[role] = {usual} | ({it.note.key for it in turns} & _ACCEPTING)
                self.paging[role] = self._paging([it for it in turns if it.note.key == usual])

    def showing(self, frame: int) -> tuple[str, ...]:
        """Their roles."""
        return tuple(role for role in self._timeline.at(frame).words if role in self.paging)

    def is_paged_by(self, press: Press) -> bool:
        """Whether a press only turned a page, or tried to."""
        roles, target = self.showing(press.frame), press.target
        keys = {key for role in roles for key in self._keys[role]}
        if target and target.id in (self._ids.get(role) for role in self.paging):
            return press.note.key in keys | _ACCEPTING
        # Nobody walks during dialogue, so what lies in the avatar's world takes no click then.
        is_on_the_world = bool(
            press.note.spot and press.note.spot.local and self._timeline.at(press.frame).place
        )
        return press.note.key in keys and (is_on_the_world or self._may_page(press))

    def _may_page(self, press: Press) -> bool:
        """A press at a reply or a hotspot is a choice, but one at a lone Next button is not."""
        target = press.target
        if target is None:
            return True
        is_a_field = press.note.focus is not None and not target.is_button
        return id(press) in self._repeated and len(target.beside) <= 1 and not is_a_field

    def _moved_on_by(self, press: Press) -> list[str]:
        if not self._may_page(press):
            return []
        before, after = self._timeline.at(press.frame).words, self._timeline.reaction_to(press)
        return [
            role
            for role, words in before.items()
            if not role.startswith(BUTTON)
            and has_words(words)
            and any(
                role in it.news and without_digits(it.words.get(role, "")) != without_digits(words)
                for it in after
            )
        ]

    def _paging(self, turns: list[Press]) -> Paging:
        roles = (role for it in turns for role in self._timeline.at(it.frame).words)
        shown = Counter(role for role in roles if role.startswith(BUTTON))
        buttons = tuple(sorted(role for role, count in shown.items() if 2 * count > len(turns)))
        replies = tuple(sorted(shown.keys() - buttons))
        note = turns[-1].note
        press = {name: value for name, value in note.input.items() if name != "double_click"}
        return Paging(press=press, spot=note.spot, buttons=buttons, replies=replies)
