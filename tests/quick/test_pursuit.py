"""The next action toward a goal, and what counts as progress, from observations on paper."""

from pathlib import Path

from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.planning.goal_solver import pursue, shut_doors
from pytest_playtest.core.decisions import Action, Attempt, Decision, Outcome, Result
from pytest_playtest.core.observation import Goal, Mode, Observation, Thing
from pytest_playtest.core.settings import Settings


def thing(area, name, **offer):
    return Thing(id=name, name=name, area=area, **offer)


def door(area, to, **offer):
    return thing(area, f"{area}-{to}", to=to, **offer)


def standing(area, things, **state):
    """The observation in an area, and a memory of every area that has things."""
    memory = Memory(Settings(root=Path(), game=Path(), output=Path()))
    for seen in (*dict.fromkeys(it.area for it in things), area):
        local = [it for it in things if it.area == seen]
        now = Observation(area=seen, mode=Mode.WORLD, position=(0, 0), things=local, **state)
        memory.see(now)
    return now, memory


def next_action(goal, area, things, **state):
    return pursue(goal, *standing(area, things, **state)).action


def test_fetches_the_key_to_a_far_door_before_setting_out():
    things = [door("a", "b"), door("b", "a"), door("b", "c", costs={"key": 1})]
    things.append(thing("a", "chest", gives={"key": 1}))
    assert next_action(Goal(kind="at", area="c"), "a", things).target == "chest"


def test_sums_the_tolls_on_the_way():
    things = [door("a", "b", costs={"coin": 1}), door("b", "c", costs={"coin": 1})]
    things.append(thing("a", "well", gives={"coin": 1}))
    goal = Goal(kind="at", area="c")
    assert next_action(goal, "a", things, items={"coin": 1}).target == "well"
    assert next_action(goal, "a", things, items={"coin": 2}).target == "a-b"


def test_prefers_a_long_open_way_to_a_short_locked_one():
    things = [door("a", "c", needs={"key": 1}), door("a", "b"), door("b", "c")]
    things.append(thing("a", "chest", gives={"key": 1}))
    assert next_action(Goal(kind="at", area="c"), "a", things).target == "a-b"


def test_two_areas_do_not_send_the_bot_to_each_other():
    things = [door("a", "b"), door("b", "a")]
    things += [thing("a", "kiln", costs={"clay": 1}, gives={"pot": 1})]
    things += [thing("b", "forge", costs={"ore": 1}, gives={"pot": 1})]
    things += [thing("a", "mine", gives={"ore": 1}), thing("b", "pit", gives={"clay": 1})]
    goal = Goal(kind="have", needs={"pot": 1})
    assert [next_action(goal, area, things).target for area in "ab"] == ["a-b", "pit"]


def test_waits_for_an_hour_only_on_the_spot():
    goal = Goal(kind="use", area="b", needs={"hour": 20})
    things = [door("a", "b"), door("b", "a")]
    assert next_action(goal, "a", things, clock={"hour": 9}).target == "a-b"
    assert next_action(goal, "b", things, clock={"hour": 9}).arguments.until == {"hour": 20}


def steps_toward(goal, things, clock, **items):
    """The things that are used and the times that are waited for, until the goal is met."""
    steps = []
    while answer := pursue(goal, *standing("a", things, clock=clock, items=items)):
        steps.append(answer.action.target or answer.action.arguments.until)
        clock = clock | answer.action.arguments.until
        for used in (it for it in things if it.id == answer.action.target):
            for name, amount in [*used.gives.items(), *((k, -v) for k, v in used.costs.items())]:
                if name == "day":
                    clock = {"day": clock["day"] + amount, "hour": 0}
                else:
                    items = items | {name: items.get(name, 0) + amount}
        assert len(steps) < 20
    return steps


BED = thing("a", "bed", gives={"day": 1})
EVENING = {"day": 1, "hour": 20}


def test_sleeps_for_days_and_then_waits_for_the_hour():
    goal = Goal(kind="time", needs={"hour": 18, "day": 3})
    assert steps_toward(goal, [BED], EVENING) == ["bed", "bed", {"hour": 18}]
    assert steps_toward(goal, [], {"day": 1, "hour": 0}) == [{"day": 3}, {"hour": 18}]


def test_an_offer_of_a_later_day_is_got_ready_for_and_then_slept_for():
    stall = thing("a", "stall", needs={"day": 3, "hour": 9}, costs={"coin": 1}, gives={"gem": 1})
    things = [BED, stall, thing("a", "well", gives={"coin": 1})]
    goal = Goal(kind="have", needs={"gem": 1})
    assert steps_toward(goal, things, EVENING) == ["well", "bed", "bed", {"hour": 9}, "stall"]


def test_a_day_is_waited_for_if_the_inn_would_cost_what_is_needed_then():
    inn = thing("a", "inn", costs={"coin": 1}, gives={"day": 1})
    goal = Goal(kind="have", needs={"day": 2, "coin": 1})
    assert steps_toward(goal, [inn], EVENING, coin=2) == ["inn"]
    assert steps_toward(goal, [inn], EVENING, coin=1) == [{"day": 2}]


def test_passes_the_hours_on_a_bench_but_not_past_midnight():
    goal = Goal(kind="time", needs={"hour": 22})
    things = [thing("a", "bench", gives={"hour": 4})]
    assert next_action(goal, "a", things, clock={"hour": 9}).target == "bench"
    assert next_action(goal, "a", things, clock={"hour": 21}).skill == "wait"


def test_fills_a_meter_that_it_has_never_seen_full():
    goal = Goal(kind="have", needs={"stamina": 50})
    things = [thing("a", "bed", gives={"stamina": 100})]
    assert next_action(goal, "a", things, meters={"stamina": 10}).target == "bed"


def test_says_why_a_door_to_an_unseen_area_stays_shut():
    things = [door("a", "b", needs={"key": 1})]
    things.append(thing("a", "forge", costs={"ore": 2}, gives={"key": 1}))
    [shut] = shut_doors(*standing("a", things))
    assert (shut.kind, shut.name) == ("missing", "ore")
    assert shut.chain == ("open a-b", "key 0/1 <- ore 0/2")


def gains_from_a_tree(needs):
    """The amounts of wood that count as progress, when the bot tries a tree of its own accord."""
    now, memory = standing("a", [], goals=[Goal(kind="have", needs=needs)])
    decision = Decision(action=Action(skill="use", target="tree"), rationale="")
    counted = []
    for wood in range(1, 100):
        attempt = Attempt(before=now, decision=decision, outcome=Outcome(result=Result.DONE))
        now = now.model_copy(update={"items": {"wood": wood}})
        counted += [wood] * bool(memory.see(now, attempt))
    return counted


def test_an_endless_source_is_progress_only_while_it_is_needed():
    assert gains_from_a_tree({"gem": 1}) == [1]
    assert gains_from_a_tree({"wood": 4}) == [1, 2, 3, 4, 5]
