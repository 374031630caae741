"""The story map as a picture, read back from its SVG."""

import random
from itertools import combinations
from xml.etree import ElementTree

from pytest_playtest.core.coverage import Branch, Coverage, Place
from pytest_playtest.report.story_map import draw_story_map

SVG = "{http://www.w3.org/2000/svg}"


def cards_of(*places):
    """Each card's rectangle and its rows of text."""
    picture = ElementTree.fromstring(draw_story_map(Coverage(map=places)))
    return [
        (
            [int(card.get(it)) for it in ("x", "y", "width", "height")],
            [text.text for text in card.iter(f"{SVG}text")],
        )
        for card in picture.findall(f"{SVG}svg")
    ]


def question(passage, text, **replies):
    branches = tuple(Branch(label=label, to=to) for label, to in replies.items())
    return Place(kind="junction", passage=passage, text=text, branches=branches)


def test_the_questions_of_a_passage_share_a_card_and_a_choice_names_where_it_leads():
    cards = cards_of(
        question("market", "Buy?", Yes=(1,), Run=(2,), Hide=()),
        question("market", "<b>Sure?", No=(0,)),
        question("town/gate", "Open?", Go=(3,)),
        Place(kind="ending", text="home"),
    )
    assert [" | ".join(rows) for _, rows in cards] == [
        (
            "1 · market | 1.1 Buy? | • Yes | → 1.2 | • Run | → 2 gate | ◦ Hide"
            " | 1.2 <b>Sure? | • No | → 1.1"
        ),
        "2 · town/gate | Open? | • Go | → 3 ending",
        "3 · Ending: home",
    ]


def test_a_map_of_five_hundred_places_has_them_all_and_fills_its_columns():
    dice = random.Random(1)
    places = [
        question(f"p{n}", "Well?", On=(n + 1,), Other=(dice.randrange(min(n + 9, 500)),))
        for n in range(499)
    ]
    cards = cards_of(*places, Place(kind="ending", text="home"))
    assert len({rows[0].partition("·")[2] for _, rows in cards}) == len(cards) == 500
    boxes = [box for box, _ in cards]
    for (x, y, _, height), (other_x, other_y, _, other_height) in combinations(boxes, 2):
        assert x != other_x or y + height <= other_y or other_y + other_height <= y
    assert max(y for _, y, _, _ in boxes) < sum(height for *_, height in boxes) / 2.5


def test_a_map_that_was_stored_without_passages_is_headed_by_its_questions():
    stored = (
        '{"format": 1, "lines": {"seen": 0, "total": 1,'
        ' "unseen": [{"file": "a.dtl", "line": 1, "text": "Hi"}]},'
        ' "map": [{"kind": "junction", "stage": "talk", "text": "Well?",'
        ' "branches": [{"label": "Sell", "to": [1, 9], "is_fatal": true}]},'
        ' {"kind": "dead end", "text": "shop"}]}'
    )
    cards = cards_of(*Coverage.model_validate_json(stored).map)
    assert [rows for _, rows in cards] == [
        ["1 · Well?", "• Sell (makes a dead end)", "→ 2 dead end"],
        ["2 · Dead end: shop"],
    ]
    assert cards_of() == []
