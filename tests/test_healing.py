"""An effect is found again in a rearranged game, but never in place of one that is lost."""

import pytest

from pytest_playtest import PlaythroughFailed

SOLD = "$Market/Row/Till.sold = true"
ONCE = "$Market/Row/Till.sales = 1"
PAID = "stall/Book.paid[lamp] = true"
RECEIPT = "Receipt/Label shows"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "stall.walkthrough"


@pytest.fixture
def buy(play, file):
    def buying(edits, *effects):
        steps = ["playtest walkthrough 1", f"use Trader with interact => {'; '.join(effects)}"]
        if effects:
            file.write_text("\n".join([*steps, "milestone end"]))
        with play("recorded/stall", env={"EDIT": edits}, walkthrough=file, heal=True) as run:
            run.bot.reach("end")
        return run.summary

    return buying


def test_nothing_is_healed_in_the_game_as_it_was(buy):
    assert buy("", SOLD, ONCE, PAID, RECEIPT).healed == ()


@pytest.mark.parametrize(
    ("edits", "effects", "now"),
    [
        (
            "moved",
            (SOLD, ONCE, PAID, RECEIPT),
            (
                "$Square/Till.sold = true; $Square/Till.sales = 1; "
                "$Office/Book.paid[lamp] = true; Receipt/Margin/Label shows"
            ),
        ),
        ("moved,twins", (SOLD,), "$Square/Till.sold = true"),
        ("holder", (SOLD,), "$Market/Row/Counter.sold = true"),
        ("variable", (SOLD,), "$Market/Row/Till.is_sold = true"),
        ("", ("Ledger.paid[lamp] = true",), PAID),
        ("", ("stall/Book.entry.stamped = true",), "stall/Book.entry.signed = true"),
    ],
)
def test_an_effect_is_healed_at_the_first_go_and_written_back(buy, file, edits, effects, now):
    healed = buy(edits, *effects)
    assert len(healed.healed) == 1
    assert f"=> {now}\n" in file.read_text()
    again = buy(edits)
    assert (again.passed, again.healed) == (True, ())


@pytest.mark.parametrize(
    ("edit", "is_healed"),
    [
        (("use Trader", "# Mine.\nwait 1 s\nuse Trader"), True),
        (("with interact", "with interact 2 times"), False),
        (("milestone end", "milestone end\nhalf a li"), False),
    ],
)
def test_healing_keeps_what_was_edited_during_the_run(play, file, edit, is_healed):
    text = f"playtest walkthrough 1\nuse Trader with interact => {SOLD}\nmilestone end\n"
    file.write_text(text)
    with play("recorded/stall", env={"EDIT": "variable"}, walkthrough=file, heal=True) as run:
        run.bot.reach("end")
        file.write_text(edited := text.replace(*edit))
    assert file.read_text() == (edited.replace(".sold", ".is_sold") if is_healed else edited)
    assert any("Did not write 1 healed step" in it for it in run.summary.findings) != is_healed


@pytest.mark.parametrize(
    ("edits", "effect", "now"),
    [
        # Another till has been sold out all along.
        ("moved,unsold", SOLD, r"there is no \$Market/Row/Till.sold"),
        ("holder,twins", SOLD, r"there is no \$Market/Row/Till.sold"),
        # One till cannot stand for two.
        ("moved", f"{SOLD}; $Fair/Till.sold = true", r"there is no \$Market/Row/Till.sold"),
        # The same key is set in another table.
        ("unpaid", PAID, r"there is no stall/Book.paid\[lamp\]"),
        # Another label comes to show.
        ("no receipt", RECEIPT, "Receipt/Label does not show"),
    ],
)
def test_a_lost_effect_or_a_doubtful_heir_is_not_healed(buy, edits, effect, now):
    with pytest.raises(PlaythroughFailed, match=rf"(?s)^story blocked.*now +{now}"):
        buy(edits, effect)


def test_a_thing_with_no_name_has_no_heir(buy, file):
    step = "use any Area2D (at 260, 80) with interact => it shows"
    file.write_text(f"playtest walkthrough 1\n{step}\nmilestone end")
    with pytest.raises(PlaythroughFailed, match="Trader does not show"):
        buy("leaves")
