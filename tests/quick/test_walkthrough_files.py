import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_playtest.core.errors import SetupError
from pytest_playtest.model.parts import Part, Recorded
from pytest_playtest.model.steps import (
    Check,
    CheckKind,
    Clip,
    Step,
    StuckPoint,
    Target,
    Verb,
    Walkthrough,
)
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import line_of, text_of
from pytest_playtest.walkthroughs.parser import read_setting, read_step
from pytest_playtest.walkthroughs.words import Words

OPENING = "playtest walkthrough 1\n"
TEXTS = st.text(min_size=1, max_size=12)
NAMES = TEXTS | st.sampled_from(["", "area", "in", "wanting"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([Verb.USE, Verb.CLICK, Verb.CHOOSE]), TEXTS, TEXTS, TEXTS | st.booleans())
def test_any_text_is_read_back_as_it_was_written(verb, target, variable, value):
    effect = Check(sign=CheckKind.IS, name=variable, value=value)
    step = Step(verb=verb, target=Target(name=target, kind=variable), checks=(effect,))
    line = line_of(step)
    assert line.splitlines() == [line]
    assert read_step(Words(line)) == step


@pytest.mark.parametrize(
    "line",
    [
        "use any small_tree (at 312, 200) with mouse:1 3 times => it is gone",
        "go past (736, 505) within 4 s => scene levels/cave; the player is moved",
        "click (290, 326) on the screen held 1.5 s in a menu => Bag.items[key] rises",
        "drag Bag/Key (key at 1, 2) onto any door from (3, 4) => $Door.is_open = true",
        'type "Ana" into "Your name" (NameEdit, 1 of 3) and submit => play goes on',
        "press key:Enter while waiting => Hud/Title shows",
        "wait 2 s => the player is at (1, 0, 2.5)",
        "press hit from (3, 4) facing walk_up => Field.is_wet = true",
        'do "use:Old well > Draw water" => Bag.water rises',
        'do press:cancel in a menu at "Shop"',
        'choose "A river" in a talk at "What runs, but never walks?"',
        "follow Guide => Clock.day >= 2; Purse.coins <= 0",
    ],
)
def test_each_form_of_step_is_read_whole(line):
    assert line_of(read_step(Words(line))) == line


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("\nchose Yes", r':3: no step begins with chose. Did you mean "choose"'),
        ('choose "Yes', ":2: a quote is opened and not closed"),
        ("use Old Man", ":2: .*a name with spaces needs quotes"),
        ("use Door => Flags.open", ':2: expected "="'),
        ("milestone a\nmilestone a", ":3: line 2 has this milestone already"),
        ("do", ":2: expected an action's id"),
        ("choose Yes in a talk at", ":2: expected the line of dialogue"),
        ("stuck at cellar in area", ":2: expected an area"),
        ("press hit 5000 times", ":2: a step can be done 1000 times at most"),
        ("use" + " " * 20_000 + "Door", ":2: a line can have 4000 characters at most"),
        ("#\n" * 600_000, " is over 1 MB"),
        ("clip 4", ":2: story.clips.jsonl has no such clip"),
    ],
    ids=lambda it: it[:30],
)
def test_a_mistake_is_named_with_its_line(tmp_path, lines, told):
    file = tmp_path / "story.walkthrough"
    file.write_text(OPENING + lines)
    with pytest.raises(SetupError, match=f"story.walkthrough{told}"):
        files.load(file)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("choose 'Yes, please'", 'choose "Yes, please"'),
        ("Choose \u2018Yes\u2019", 'choose "Yes"'),
        ("use Chest=>A.b=true;A.c>=2", "use Chest => A.b = true; A.c >= 2"),
        ("use Chest => A.b = True", "use Chest => A.b = true"),
        ("wait 2s", "wait 2 s"),
        ("wait 1.5 seconds", "wait 1.5 s"),
        ("use Tom's_hat => Bag.items[a=b] rises", 'use "Tom\'s_hat" => "Bag.items[a=b]" rises'),
    ],
)
def test_a_line_is_read_as_people_type_it(typed, meant):
    assert line_of(read_step(Words(typed))) == meant


def test_a_step_keeps_its_input_when_lines_are_moved_added_or_deleted(tmp_path):
    def step(name, frame):
        recorded = Recorded(parts=(Part(kind="key", frame=frame, frames=1),))
        return Step(verb=Verb.USE, target=Target(name=name), recorded=recorded)

    steps = tuple(step(name, frame) for frame, name in enumerate("ABACAD"))
    files.save(file := tmp_path / "story.walkthrough", Walkthrough(steps=steps))
    lines = ["use D", "use B => A.b = 1", "use A # Mine.", "use C", "use A", "use E"]
    file.write_text("\n".join([OPENING, *lines]))
    loaded = files.load(file).steps
    assert [it.recorded and it.recorded.parts[0].frame for it in loaded] == [5, 1, 2, 3, 4, None]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.builds(StuckPoint, stage=NAMES, place=NAMES, is_an_area=st.booleans(), wanted=NAMES))
def test_any_stuck_point_is_read_back(point):
    _, line = text_of(Walkthrough(stuck_at=point)).splitlines()
    assert read_setting(Words(line)) == {"stuck_at": point}


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    (file := tmp_path / "story.walkthrough").write_text("playtest walkthrough 3\n")
    with pytest.raises(SetupError, match=r"format 3.*Upgrade"):
        files.load(file)


def test_a_clip_is_kept_beside_its_walkthrough(tmp_path):
    clip = Clip(frames=9, inputs=({"frame": 2, "input": {"kind": "InputEventKey"}},))
    files.save(
        file := tmp_path / "a b.walkthrough", Walkthrough(steps=(Step(verb=Verb.CLIP, clip=clip),))
    )
    assert files.load(file).steps[0].clip == clip


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_line_ending_is_read_and_kept(tmp_path, ending):
    file = tmp_path / "story.walkthrough"
    file.write_bytes(ending.join([OPENING.strip(), "use Door", "milestone in", ""]).encode())
    before, (door, end) = file.read_bytes(), files.load(file).steps
    files.rewrite(file, (door, end), {door.line: door.but(target=Target(name="Gate"))})
    assert file.read_bytes() == before.replace(b"Door", b"Gate")
