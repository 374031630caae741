"""A plan is paid for once, and then followed as a short walkthrough, in the real engine."""

import json
from contextlib import suppress

import pytest
from model_servers import SAYS
from paper_riddle import ANSWERS

from pytest_playtest import PlaythroughFailed
from pytest_playtest.assist import learned

STEPS = [
    {"do": "use:Stone"},
    *({"mode": "dialogue", "at": at, "do": f"choose:{reply}"} for at, reply in ANSWERS.items()),
]
PLAN = {"wanted": "end", "stage": "start", "area": "yard", "steps": STEPS, "led_to": "stage end"}
AS_TEXT = [
    "stuck at start in area yard wanting end",
    "do use:Stone",
    *(f'choose "{reply}" in a talk at "{at}"' for at, reply in ANSWERS.items()),
]


@pytest.fixture
def plans(tmp_path):
    return tmp_path / "meus testes é" / "learned.json"


@pytest.fixture
def keep(plans):
    """Writes the plan, with these changes, as an editor on Windows would."""

    def keeping(**changes):
        plans.parent.mkdir(exist_ok=True)
        text = json.dumps({"format": 1, "plans": [PLAN | changes]}, indent=2)
        plans.write_text(text, encoding="utf-8-sig", newline="\r\n")
        return plans.read_bytes()

    return keeping


@pytest.fixture
def keep_as_text(plans):
    def keeping(*lines):
        file = plans.with_name("learned") / "stone.walkthrough"
        file.parent.mkdir(parents=True)
        file.write_text("\n".join(["playtest walkthrough 1", *lines]))
        return file

    return keeping


@pytest.fixture
def solve(play, plans):
    def solving(edits="", **options):
        options = {"env": {"EDIT": edits}, "learned": plans, "search": 0} | options
        with (
            play("learning/riddle", "kit/adapter.gd", **options) as run,
            suppress(PlaythroughFailed),
        ):
            run.bot.reach("end")
        run.events = list(map(json.loads, (run.folder / "eventos.jsonl").read_bytes().splitlines()))
        return run

    return solving


def story_of(run):
    """Each stuck point, and the skill of each action that a plan took."""
    return [
        "stuck" if event["kind"] == "stuck" else event["details"]["skill"]
        for event in run.events
        if event["kind"] == "stuck" or event.get("rule") == "promoted plan"
    ]


def dropped(run):
    return [finding for finding in run.summary.findings if "no longer works" in finding]


def test_a_plan_is_free_even_with_help_at_hand_and_plays_on_through_new_lines(keep, solve, servers):
    keep()
    run = solve(assist=["jev"])
    assert (run.summary.passed, run.summary.assisted, servers["jev"].requests) == (True, False, [])
    assert story_of(run) == ["use", "choose", "choose", "choose"]
    assert {it["level"] for it in run.events if it["kind"] == "decision"} == {"deterministic"}


@pytest.mark.smoke
def test_the_same_plan_can_be_written_as_a_walkthrough(keep_as_text, solve):
    keep_as_text(*AS_TEXT)
    run = solve()
    assert run.summary.passed
    assert story_of(run) == ["use", "choose", "choose", "choose"]


def test_a_test_that_wants_something_else_uses_it_only_when_stuck(keep, solve):
    keep(wanted="farm")
    run = solve()
    assert run.summary.passed
    assert story_of(run)[0] == "stuck"


@pytest.mark.parametrize("elsewhere", [{"stage": "cellar"}, {"area": "riddle"}])
def test_a_plan_for_another_place_is_left_alone(keep, solve, elsewhere):
    keep(**elsewhere)
    run = solve(fail_fast=True)
    assert (run.summary.passed, set(story_of(run)), dropped(run)) == (False, {"stuck"}, [])


def test_a_first_try_that_came_too_early_is_not_held_against_it(keep, solve, plans):
    before = keep()
    run = solve("asleep", promote=True)
    assert (run.summary.passed, dropped(run), plans.read_bytes()) == (True, [], before)
    assert story_of(run)[0] == "use"


def test_a_talk_in_which_the_rules_are_stuck_is_joined_halfway(keep, solve):
    keep()
    run = solve("ambush")
    assert run.summary.passed
    assert "use" not in story_of(run)


def test_a_step_aimed_at_an_unlisted_thing_looks_round_first(keep, solve):
    keep(steps=[STEPS[0], {"do": "use:Gong"}, *STEPS])
    run = solve("asleep")
    assert run.summary.passed
    assert story_of(run) == ["use", "survey", "use", "use", "choose", "choose", "choose"]


def test_a_step_that_is_out_of_reach_does_not_end_the_plan(keep, solve):
    keep(steps=[{"do": "use:Well"}, *STEPS])
    run = solve("walled")
    assert (run.summary.passed, dropped(run)) == (True, [])


def test_no_time_is_spent_on_an_action_that_is_not_on_offer(keep, solve):
    keep(steps=[{"do": "use:Stone"}, {"do": "use:Well"}])
    assert "wait" not in story_of(solve("asleep", fail_fast=True))


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        ("slow", ""),
        ("chatty", ""),
        ("shorter", 'choose "A piano" was not asked for'),
    ],
)
def test_a_plan_outlives_an_edit_as_a_walkthrough_does(keep, solve, edit, told):
    keep()
    run = solve(edit)
    assert run.summary.passed
    assert "stuck" not in story_of(run)
    notes = [*run.summary.recoveries, *run.summary.healed]
    assert [f"learned.json: {told}" in note for note in notes] == [True] * bool(told)


@pytest.mark.parametrize(
    ("edit", "why"),
    [("changed", "brought nothing new"), ("other", 'choose "A river" did not pass')],
)
def test_a_plan_that_no_longer_works_is_dropped_from_use(keep, solve, plans, edit, why):
    before = keep()
    run = solve(edit, fail_fast=True)
    [finding] = dropped(run)
    assert finding.startswith('The promoted plan for stage "start" no longer works: ')
    assert why in finding
    assert "a promoted plan no longer works; Jev and GPT are off" in run.summary.diagnosis
    assert plans.read_bytes() == before


def test_a_plan_that_worked_is_not_blamed_for_the_next_stuck_point(keep, solve, plans):
    before = keep(led_to="coin 1")
    run = solve("only_a_coin", promote=True, fail_fast=True)
    assert (run.summary.passed, dropped(run), plans.read_bytes()) == (False, [], before)
    assert "promoted plan" not in run.summary.diagnosis


def test_promoting_replaces_a_dropped_plan(keep, solve, plans, servers):
    answers = ANSWERS | {"What runs but never walks?": "A fox"}

    def knows_the_change(request):
        right = answers.get(request.state.get("on_screen"))
        return SAYS["jev"](f"choose:{right}" if right else "use:Stone")

    keep()
    servers["jev"].answer = knows_the_change
    assert solve("changed", assist=["jev"], promote=True, fail_fast=True).summary.passed
    [plan] = learned.load(plans)
    assert [it.do for it in plan.steps] == ["use:Stone", *(f"choose:{a}" for a in answers.values())]
    assert story_of(solve("changed")) == ["use", "choose", "choose", "choose"]


def test_a_walkthrough_that_is_dropped_is_named_with_its_line_and_never_deleted(
    keep_as_text, solve
):
    file = keep_as_text("stuck at start in riddle", "use Gong => riddle.items[coin] >= 1")
    run = solve(promote=True, fail_fast=True)
    assert dropped(run) == [
        "The promoted plan in stone.walkthrough no longer works: line 3: use Gong did not pass."
    ]
    assert file.exists()


def test_a_walkthrough_that_had_its_effects_is_not_played_again(keep_as_text, solve):
    keep_as_text(*AS_TEXT[:-1], f"{AS_TEXT[-1]} => riddle.items[coin] >= 1")
    run = solve("only_a_coin", fail_fast=True)
    assert (story_of(run).count("use"), dropped(run)) == (1, [])
