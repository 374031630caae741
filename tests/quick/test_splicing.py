"""New steps go into a stored walkthrough, and the lines and input that stay are unchanged."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_playtest.cli import main
from pytest_playtest.core.user_files import write_files
from pytest_playtest.model.parts import Part, Recorded
from pytest_playtest.model.steps import Clip, Step, Verb, Walkthrough
from pytest_playtest.recording.insertion import WalkthroughText, likely_joins, named_join
from pytest_playtest.recording.notes import Note
from pytest_playtest.recording.timeline import Moment
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.new_files import file_of_test, keep
from pytest_playtest.walkthroughs.parser import read_step
from pytest_playtest.walkthroughs.words import Words
from pytest_playtest.workflows.recording.written_test import options_in, with_milestones

ROOT = Path(__file__).parents[2]
END = 'milestone "end of recording"'


def play(*lines, first=0):
    """Each step's input is known by its frame, and its screen by its line."""
    steps = []
    for frame, line in enumerate(lines, start=first):
        step, part = read_step(Words(line)), Part(kind="key", frame=frame, frames=1)
        recorded = Recorded(parts=(part.but(fingerprint=line),))
        steps.append(step if step.verb is Verb.MILESTONE else step.but(recorded=recorded))
    return Walkthrough(steps=tuple(steps))


def saved(source):
    for path, text in source.contents().items():
        path.write_bytes(text.encode())
    return files.load(source.file)


def frames(walkthrough):
    steps = (it for it in walkthrough.steps if it.verb is not Verb.MILESTONE)
    return [it.recorded and it.recorded.parts[0].frame for it in steps]


@pytest.fixture
def file(tmp_path):
    lines = ("press z", "milestone one", "press z", "press b", "milestone two", "press c", END)
    return keep("story", tmp_path, play(*lines), {"seed": 7})


def test_the_example_is_cut_and_put_together_as_it_was(tmp_path):
    for path in (ROOT / "playthroughs").glob("farm.*"):
        shutil.copy(path, tmp_path)
    source = WalkthroughText.read(tmp_path / "farm.walkthrough")
    assert saved(source) == source.loaded
    assert source.file.read_bytes() == (ROOT / "playthroughs/farm.walkthrough").read_bytes()


def test_a_stretch_is_replaced_between_lines_that_keep_their_bytes_and_input(file):
    head = "\ufeff# Mine\r\nplaytest walkthrough 2\r\n  press z  # é\r\nmilestone one\r\n"
    tail = "\r\n# About b.\r\npress   b => Flags.b = true\r\nmilestone two\r\npress c\r\n# Bye"
    file.write_bytes(f"{head}press z\r\n{tail}".encode())
    old = WalkthroughText.read(file)
    new = saved(old.spliced(old.place_after("one"), play("press x", END, first=50), 3))
    assert file.read_bytes().decode() == f"{head}\r\npress x\r\n{tail}"
    assert frames(new) == [0, 50, 3, 5]


def test_a_written_step_does_not_take_the_input_of_a_new_one_that_reads_the_same(file):
    file.write_text("playtest walkthrough 2\npress x\nmilestone one")
    old = WalkthroughText.read(file)
    assert frames(saved(old.spliced(2, play("press x", END, first=50), 2))) == [None, 50]


def test_new_milestones_and_clips_get_names_that_are_free(tmp_path):
    raw = Step(verb=Verb.CLIP, clip=Clip(frames=9, inputs=()))
    old = WalkthroughText.read(keep("story", tmp_path, Walkthrough(steps=(raw, *play(END).steps))))
    new = saved(old.spliced(old.place_after("end"), play("clip 1", END, first=50), 2))
    assert [it.text for it in new.steps] == ["1", "end of recording", "2", "end of recording 2"]
    assert (new.steps[0].clip, frames(new)) == (raw.clip, [None, 50])


@pytest.mark.parametrize(
    ("lines", "screen", "expected"),
    [
        (["press x", END], "", "press z"),
        (["press x", END], "press b", "press b"),
        (["press x", "press b", END], "", "milestone two"),
        (["press x", "milestone two", "press y", END], "", "press c"),
        (["press x", "press c", END], "", END),
    ],
)
def test_the_likeliest_join_is_tried_first(file, lines, screen, expected):
    old, last = WalkthroughText.read(file), Moment(Note(kind="look", frame=0, fingerprint=screen))
    joins = likely_joins(old, old.place_after("one"), play(*lines), last)
    assert old.entries[joins[0]].text.strip() == expected
    assert (len(old.entries) - 1 in joins) == (expected == END)


def test_only_a_name_that_was_given_joins_at_an_old_milestone(file):
    old = WalkthroughText.read(file)
    assert named_join(old, 2, play("press x", "milestone two")) == old.place_after("two")
    assert named_join(old, 2, play("press x", END)) == 2


def test_the_test_changes_only_if_it_must_and_is_as_it_was_written(file):
    test, old = file_of_test(file), files.load(file).milestones
    text = test.read_text()
    assert options_in(test, "story") == {"walkthrough": "story", "seed": 7}
    assert with_milestones(test, old, ["new", *old]) == {}
    assert with_milestones(test, old, [*old, "new"]) == {test: f'{text}    bot.reach("new")\n'}
    assert with_milestones(test, old, old[1:]) == {test: text.replace('    bot.reach("one")\n', "")}
    for edited in (f"# Mine.\n{text}", f"{text}    assert bot\n", text.rpartition("    bot")[0]):
        test.write_text(edited)
        assert with_milestones(test, old, [*old, "new"]) == {}


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--resume=three"], "It takes: start, one, two, end of recording, end."),
        (["--resume=one", "--name=tale"], "--name takes: story."),
    ],
)
def test_what_is_unknown_is_refused_before_any_play(file, options, told, monkeypatch):
    monkeypatch.chdir(file.parent)
    result = CliRunner().invoke(main, ["record", str(ROOT / "tests/games"), "--into=.", *options])
    assert told in result.output
    assert result.exit_code != 0
    assert not list(file.parent.rglob("eventos.jsonl"))


def test_a_repeat_and_an_include_stay_whole_and_work_in_a_trial(file, tmp_path):
    head = "playtest walkthrough 2\ninclude story\nrepeat\n  press x\nuntil Flags.x = true\n"
    (file := file.with_stem("sequel")).write_text(f"{head}milestone three\n")
    old = WalkthroughText.read(file)
    assert [it.step.verb for it in old.entries] == [Verb.INCLUDE, Verb.REPEAT, Verb.MILESTONE]
    source = old.spliced(3, play("press y", END, first=50), 3)
    assert frames(saved(source)) == [0, 2, 3, 5, None, 50]
    added = '\npress y\nmilestone "end of recording 2"\n'
    assert file.read_text() == f"{head}milestone three\n{added}"
    write_files(source.for_a_trial(tmp_path / "trial", 2))
    assert frames(files.load(tmp_path / "trial" / file.name)) == [0, 2, 3, 5, None]
