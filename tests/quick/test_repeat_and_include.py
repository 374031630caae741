from types import SimpleNamespace

import pytest

from pytest_playtest import Game, SetupError, expect
from pytest_playtest.model.parts import Constants, Part, Recorded
from pytest_playtest.model.steps import Step, Target, Verb, Walkthrough
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import line_of
from pytest_playtest.walkthroughs.parser import read_step
from pytest_playtest.walkthroughs.words import Words


@pytest.fixture
def write(tmp_path):
    def writing(name, *lines):
        file = tmp_path / f"{name}.walkthrough"
        file.parent.mkdir(exist_ok=True)
        file.write_text("\n".join(["playtest walkthrough 2", *lines]))
        return file

    return writing


@pytest.mark.parametrize(
    "line",
    [
        'repeat choose "Attack" until Foe.health <= 0',
        "repeat use Well => A.b rises then use Pot until it is gone at most 9 times within 30 s",
        "hold left and key:Q and pad:0 for 1 frame",
        "hold jump for 1.5 s => scene cave",
        "move the mouse by (120, -4) for 30 frames with run",
        "scroll down over List 3 times",
        "wait 10 frames",
        "press jump held 12 frames",
        'type "Ana" and submit',
        'wait => the screen does not say "Loading"',
        "include shared/opening",
    ],
)
def test_each_form_is_read_whole(line):
    assert line_of(read_step(Words(line))) == line


def test_a_repeat_of_several_lines_is_the_same_as_on_one(write):
    file = write("a", "Repeat:", "  press left  # One.", "", "\tright click Rock", "until A.b = 1")
    (step,) = files.load(file).steps
    assert line_of(step) == "repeat press left then click Rock with mouse:2 until A.b = 1"
    stone = step.body[1].but(target=Target(name="Stone"))
    before = file.read_text()
    files.rewrite(file, [step], {step.line: step.but(body=(step.body[0], stone))})
    assert file.read_text() == before.replace("right click Rock", "click Stone with mouse:2")


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["repeat", "press a"], "a.walkthrough:2: this repeat has no end"),
        (["repeat", "until A.b = 1"], ":3: there is no step to repeat"),
        (["repeat press a"], ':2: expected "then", or "until"'),
        (["repeat", "milestone x"], ':3: "milestone" cannot be repeated'),
        (["hold jump"], ':2: expected "and", or how long'),
        (["include c"], r":2: there is no .*c.walkthrough. Beside this file there are: b\."),
        (["include a"], ":2: this would never end: a.walkthrough, which includes a.walkthrough"),
        (["include b", "milestone in"], ":3: b.walkthrough:2 has this milestone already"),
        (["include b", "include b"], ':3: b.walkthrough:2 has the milestone "in" already'),
        (["include more/bad"], "bad.walkthrough:2: no step begins with chose"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(write, lines, told):
    write("b", "milestone in")
    write("more/bad", "chose Yes")
    with pytest.raises(SetupError, match=told):
        files.load(write("a", *lines))


def test_an_included_step_keeps_its_file_and_its_input(write, tmp_path):
    recorded = Recorded(parts=(Part(kind="key", frame=7, frames=1),))
    door = Step(verb=Verb.USE, target=Target(name="Door"), recorded=recorded)
    opening = Walkthrough(steps=(door,), language="pt", constants=Constants(seed=5))
    files.save(file := tmp_path / "opening.walkthrough", opening)
    story = write("more/story", "include ../opening.walkthrough", "use Door")
    loaded = files.load(story)
    assert [(it.file, it.recorded) for it in loaded.steps] == [(file, recorded), (None, None)]
    assert (loaded.language, loaded.constants.seed) == ("pt", 5)
    assert {file, files.clips_of(file)} < {*files.files_of(story)}


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda game: game.choose(""), "game.choose takes a text"),
        (lambda game: game.click((1, 2, 3)), "game.click takes a name, or a position"),
        (lambda game: game.use("Door", within="5"), "`within` takes game seconds"),
        (lambda game: game.step("# Nothing."), "game.step takes a step"),
        (lambda game: game.step("chose Yes"), r"include.py:\d+: no step begins with chose"),
        (lambda game: expect(game).to_have("Bag.items", []), "name one entry"),
        (lambda _: expect("Door"), "expect takes the `game` fixture"),
    ],
)
def test_a_bad_argument_is_refused_before_the_game_is_touched(call, told):
    with pytest.raises(SetupError, match=told):
        call(Game(SimpleNamespace(calls=[]), None))
