"""Dialogue boxes are read and answered with no word about them in the adapter."""

import json

import pytest

LINES = ["Hello there, traveller.", "It is a dark night.", "What do you need?", "Take it with you."]


@pytest.fixture
def talk(play):
    """Gets the lamp from Mira. Gives the actions with their results, and all that was seen."""

    def talking(quirks, **options):
        seen = []
        with play("talk/yard", "talk/adapter.gd", env={"TALK": quirks}, **options) as run:
            run.bot.always("listens", lambda now: seen.append(now) or True)
            run.bot.reach("end")
        log = (run.folder / "eventos.jsonl").read_text(encoding="utf-8").splitlines()
        outcomes = [event for event in map(json.loads, log) if event["kind"] == "outcome"]
        return [(event["action"], event["result"]) for event in outcomes], seen

    return talking


def chosen(actions):
    return [action.removeprefix("choose:") for action, _ in actions if action.startswith("choose")]


@pytest.mark.parametrize(
    "quirks",
    [
        "reveal rich history",
        "append interact paused",
        "reveal click prompt",
        "reveal release list",
        "reveal mark",
        "reveal colour interact",
        "reveal pointer",
        "reveal numbers",
        "reveal links",
        "reveal rows",
        "dialogic history",
        "manager reveal",
    ],
)
def test_each_line_is_read_whole_and_the_wanted_reply_is_given(talk, quirks):
    actions, seen = talk(quirks, choices=["The lamp"])

    assert {(now.speaker, now.text) for now in seen} >= {("Mira", line) for line in LINES}
    assert chosen(actions) == ["The lamp"]
    assert {action.partition(":")[0] for action, _ in actions} <= {
        "use",
        "advance",
        "choose",
        "wait",
    }
    assert {result for _, result in actions} <= {"done", "interrupted"}


@pytest.mark.parametrize(("quirks", "first"), [("reveal", "Nothing"), ("manager", "Exit")])
@pytest.mark.smoke
def test_each_reply_is_tried_once_when_none_is_named(talk, quirks, first):
    actions, _ = talk(quirks)

    assert chosen(actions) == [first, "A map", "The lamp"]


def test_a_box_that_only_its_button_pages(talk):
    actions, _ = talk("button", choices=["The lamp"])

    assert chosen(actions) == ["Next", "Next", "Next", "The lamp", "Next"]


@pytest.mark.parametrize("quirks", ["unnamed reveal", "unnamed chronicle"])
def test_a_box_with_no_telling_name_is_known_by_its_typing_or_by_being_paged(talk, quirks):
    _, seen = talk(quirks, choices=["The lamp"])

    assert ("dialogue", "Mira", LINES[-1]) in {(now.mode, now.speaker, now.text) for now in seen}


@pytest.mark.smoke
def test_a_question_gets_a_typed_answer(talk):
    _, seen = talk("question", choices=["The lamp"])

    assert seen[-1].facts["guest"] == "Robin"


@pytest.mark.parametrize("quirks", ["free reveal", "free dialogic"])
def test_the_talk_is_not_started_again_while_it_goes_on(talk, quirks):
    _, seen = talk(quirks, choices=["The lamp"])

    assert seen[-1].facts["talks"] == 1
