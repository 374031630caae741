"""The planner, against examples and against a brute-force search written from the rules alone."""

from functools import cache
from itertools import groupby

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_playtest.agent.planning.planner import Link, Plan, plan
from pytest_playtest.core.observation import Thing

TREE = Thing(id="tree", hand="axe", costs={"stamina": 2}, gives={"wood": 1})
BENCH = Thing(id="bench", costs={"wood": 2}, gives={"planks": 1})
CHEST = Thing(id="chest", gives={"axe": 1}, once=True)
BED = Thing(id="bed", gives={"stamina": 10, "day": 1})
METERS = {"stamina": 10}


def has(stock, amounts):
    return all(stock.get(name, 0) >= amount - 1e-9 for name, amount in amounts.items())


def can_take(offer, stock):
    hand = {offer.hand: 1} if offer.hand else {}
    needs = {name: amount for name, amount in offer.needs.items() if name not in ("day", "hour")}
    return has(stock, needs) and has(stock, offer.costs) and has(stock, hand)


def take(offer, stock, offers, meters):
    """The stock and the offers after one step, which must be allowed."""
    assert offer in offers
    assert can_take(offer, stock)
    stock = dict(stock)
    for name, amount in offer.costs.items():
        stock[name] -= amount
    for name, amount in offer.gives.items():
        stock[name] = min(stock.get(name, 0) + amount, meters.get(name, float("inf")))
    return stock, [other for other in offers if not (other is offer and offer.once)]


def solvable(want, stock, offers, meters, depth=6):
    states = [(stock, offers)]
    for _ in range(depth):
        following = [
            take(offer, now, left, meters)
            for now, left in states
            for offer in left
            if can_take(offer, now)
        ]
        unique = {
            (frozenset(now.items()), *(offer.id for offer in left)): (now, left)
            for now, left in states + following
        }
        states = list(unique.values())
    return any(has(now, want) for now, _ in states)


def follow(want, stock, offers, meters, limit=300):
    """Take only the first step of each plan, as the bot does."""
    taken = []
    while not has(stock, want):
        step = plan(want, stock, offers, meters=meters).steps[0]
        stock, offers = take(step, stock, offers, meters)
        taken.append(step.id)
        assert len(taken) < limit
    return taken


def batches(want, stock, offers, meters=METERS):
    return [(key, len(list(run))) for key, run in groupby(follow(want, stock, offers, meters))]


def test_a_met_want_needs_no_steps():
    assert plan({"wood": 2}, {"wood": 2}, [TREE]) == Plan()


def test_chains_through_tool_stamina_and_sleep():
    offers = [BED, BENCH, TREE, CHEST]
    assert batches({"planks": 4}, {"stamina": 4}, offers) == [
        ("chest", 1), ("tree", 2), ("bed", 1), ("tree", 5), ("bed", 1), ("tree", 1), ("bench", 4),
    ]  # fmt: skip
    chain = plan({"planks": 4}, {"planks": 2, "stamina": 4}, offers, meters=METERS).chain
    assert chain == "planks 2/4 <- wood 0/4 <- axe in hand"


def test_sums_an_ingredient_over_all_its_uses():
    tree = Thing(id="tree", gives={"wood": 1})
    handle = Thing(id="lathe", costs={"wood": 3}, gives={"handle": 1})
    want, offers = {"planks": 2, "handle": 1, "wood": 1}, [BENCH, handle, tree]
    assert batches(want, {}, offers) == [("tree", 8), ("bench", 2), ("lathe", 1)]
    assert plan(want, {}, offers).chain == "planks 0/2 <- wood 0/8"


def test_prefers_the_first_offer_that_can_work():
    shop = Thing(id="shop", costs={"coins": 5}, gives={"axe": 1})
    assert follow({"axe": 1}, {"coins": 5}, [shop, CHEST], {}) == ["shop"]
    assert follow({"axe": 1}, {"coins": 4}, [shop, CHEST], {}) == ["chest"]


def test_keeps_scarce_coins_for_what_only_they_can_buy():
    offers = [
        Thing(id="yard", costs={"coins": 1}, gives={"wood": 1}),
        Thing(id="shop", costs={"coins": 40}, gives={"lamp": 1}),
        Thing(id="tree", gives={"wood": 1}),
    ]
    assert batches({"wood": 40, "lamp": 1}, {"coins": 40}, offers) == [("shop", 1), ("tree", 40)]


def test_spends_in_order_to_earn():
    offers = [
        Thing(id="shop", costs={"coins": 50}, gives={"rod": 1}),
        Thing(id="pond", hand="rod", gives={"fish": 1}),
        Thing(id="stall", costs={"fish": 1}, gives={"coins": 1}),
    ]
    assert batches({"coins": 51}, {"coins": 50}, offers) == [
        ("shop", 1), ("pond", 51), ("stall", 51),
    ]  # fmt: skip


def test_trades_round_a_cycle_that_pays():
    offers = [
        Thing(id="buy", costs={"coins": 2}, gives={"seed": 1}),
        Thing(id="sell", costs={"seed": 1}, gives={"coins": 3}),
    ]
    assert len(follow({"coins": 30}, {"coins": 2}, offers, {})) == 56


def test_takes_each_single_offer_once():
    berries = [Thing(id=f"bush{n}", gives={"berry": 1}, once=True) for n in range(30)]
    assert follow({"berry": 25}, {}, berries, {}) == [bush.id for bush in berries[:25]]
    assert plan({"berry": 31}, {}, berries) == Plan((), "berry 0/31", Link("berry", 31))


def test_fractions_add_up():
    assert len(plan({"water": 1}, {}, [Thing(id="drip", gives={"water": 0.1})]).steps) == 10


def test_names_the_deepest_link_that_nothing_gives():
    result = plan({"planks": 4}, {"planks": 2, "stamina": 10}, [BENCH, TREE, BED], meters=METERS)
    chain = "planks 2/4 <- wood 0/4 <- axe in hand"
    assert result == Plan((), chain, Link("axe", 1, in_hand=True))


def test_names_a_cycle():
    chest = Thing(id="chest", needs={"key": 1}, gives={"axe": 1, "key": 1})
    chain = "axe 0/1 <- key 0/1 <- key 0/1"
    assert plan({"axe": 1}, {}, [chest]) == Plan((), chain, Link("key", 1), is_a_cycle=True)


def test_names_a_meter_that_runs_out_or_never_gets_so_high():
    spent = plan({"wood": 6}, {"axe": 1, "stamina": 10}, [TREE], meters=METERS)
    assert spent.chain == "wood 0/6 <- stamina 10/12"
    assert plan({"stamina": 11}, {"stamina": 3}, [BED], meters=METERS).missing.need == 11


def test_ends_on_a_tangle_of_alternatives():
    offers = [
        Thing(id=f"{made}{used}", costs={f"item{used}": 2}, gives={f"item{made}": 1})
        for made in range(12)
        for used in range(12)
        if made != used
    ]
    assert plan({"item0": 5}, {"item7": 3}, offers).missing


ITEMS = ["a", "b", "c", "d"]
HANDS = st.sampled_from(["", "", "", *ITEMS[:2]])


@cache
def amounts(*names, least=0, most=2):
    return st.dictionaries(st.sampled_from(names), st.integers(1, 3), min_size=least, max_size=most)


@st.composite
def worlds(draw):
    offers = [
        Thing(
            id=str(number),
            needs=draw(amounts(*ITEMS, "day", "hour", most=1)),
            costs=draw(amounts(*ITEMS, "stamina")),
            gives=draw(amounts(*ITEMS, "stamina", "day", least=1)),
            hand=draw(HANDS),
            once=draw(st.booleans()),
        )
        for number in range(draw(st.integers(2, 7)))
    ]
    given_names = sorted({name for offer in offers for name in offer.gives})
    want = draw(amounts(*given_names, least=1, most=3))
    return want, draw(amounts(*ITEMS, "stamina", most=4)), offers, {"stamina": 3}


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(worlds())
def test_finds_a_valid_plan_whenever_there_is_one_and_repeats_it(world):
    want, stock, offers, meters = world
    result = plan(want, stock, offers, meters=meters)
    assert result == plan(dict(want), dict(stock), list(offers), meters=meters)
    if result.missing:
        assert not solvable(*world)
        assert stock.get(result.missing.name, 0) < result.missing.need
        assert not result.steps
        return
    for step in result.steps:
        stock, offers = take(step, stock, offers, meters)
    assert has(stock, want)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(worlds())
def test_first_steps_alone_reach_the_want(world):
    want, stock, offers, meters = world
    result = plan(want, stock, offers, meters=meters)
    if not result.missing:
        assert bool(follow(*world)) == bool(result.steps)
