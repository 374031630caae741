"""One errand is recorded once, and then followed in a game that has been edited or broken."""

import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_playtest import Action, PlaythroughFailed
from pytest_playtest.cli import main
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.playthrough import Playthrough

GAMES = Path(__file__).parent / "games"
ERRAND = "recorded/errand"
ADAPTER = "kit/adapter.gd"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The folder with the walkthrough and the test that `record --from` made of the bot's run."""
    folder = tmp_path_factory.mktemp("gravação")
    places = {"root": folder, "output": folder, "game": GAMES, "adapter": GAMES / ADAPTER}
    settings = Settings(**places, display="headless", env={"PLAYTEST_SCENE": ERRAND})
    run = Playthrough(settings, "errand", say=print)
    run.new_bot(run.launch(run.new_profile())).reach("end")
    run.finish()
    result = CliRunner().invoke(
        main, ["record", f"--from={run.folder}", f"--into={folder}", "--adapter=none"]
    )
    assert result.exit_code == 0, result.output
    assert "The test passes." in result.output
    return folder


@pytest.fixture
def story(recorded, tmp_path):
    shutil.copy(recorded / "story.clips.jsonl", tmp_path)
    return Path(shutil.copy(recorded / "story.walkthrough", tmp_path))


@pytest.fixture
def follow(play, story):
    def following(edits="", adapter=None, **options):
        with play(ERRAND, adapter, env={"EDIT": edits}, walkthrough=story, **options) as run:
            run.bot.reach("end")
        return run.summary

    return following


def test_the_steps_are_readable_and_the_stages_are_kept(recorded):
    text = (recorded / "story.walkthrough").read_text(encoding="utf-8")
    steps = [re.split(r" with | =>", line)[0] for line in text.splitlines()[3:] if line]
    assert steps == [
        "wait",
        "milestone start",
        "use Hermit",
        'choose "Yes, gladly"',
        "milestone key",
        "use Gate",
        "milestone end",
    ]
    test = (recorded / "test_story.py").read_text(encoding="utf-8")
    assert re.findall(r'bot.reach\("(.*)"\)', test) == ["start", "key", "end"]


def test_harmless_edits_need_no_healing_and_the_pass_is_fair(follow):
    summary = follow("moved,wordy,reordered,slow,faster", seed=7, blind_replay=True, strict=True)
    assert (summary.passed, summary.healed) == (True, ())


def test_the_bot_repairs_a_walk_that_is_blocked_and_the_run_says_so(follow):
    (healed,) = follow("obstacle").healed
    assert healed.endswith(
        "use Gate with interact failed as it was recorded, and was done by the bot."
    )


def test_it_is_followed_with_an_adapter_too(follow):
    assert follow(adapter=ADAPTER).stages == ("start", "key", "end")


@pytest.mark.smoke
def test_what_was_renamed_is_healed_and_can_be_written_back(follow, story):
    story.write_bytes(b"\xef\xbb\xbf" + story.read_bytes().replace(b"\n", b"  # mine\r\n"))
    before = story.read_bytes()
    strict = follow("renamed,reworded", strict=True, heal=False)
    assert (strict.category, story.read_bytes()) == ("strict", before)
    assert "use Hermit" in strict.healed[0]
    assert "is now use Sage" in strict.healed[0]
    assert len(follow("renamed,reworded", heal=True).healed) == 2
    assert story.read_bytes().count(b"  # mine\r\n") == before.count(b"  # mine\r\n")
    assert follow("renamed,reworded").healed == ()


@pytest.mark.parametrize(
    ("edit", "step", "now"),
    [
        ("stingy", 'choose "Yes, gladly"', r"flags\[key\] is still false"),
        ("stingy,renamed,reworded", 'choose "Yes, gladly"', r"flags\[key\] is still false"),
        ("sealed", "use Gate", "no way nearer"),
    ],
)
def test_a_step_that_no_longer_holds_is_evidence_against_the_game(follow, edit, step, now):
    with pytest.raises(PlaythroughFailed) as failure:
        follow(edit)
    told = str(failure.value)
    assert told.startswith("story blocked"), told
    assert re.search(rf"step +story.walkthrough:\d+: {step}", told), told
    assert re.search(rf"before +.*\n  now +.*{now}", told), told


def test_a_stretch_fills_in_where_the_rules_are_stuck(play, tmp_path):
    folder = tmp_path / "learned"
    folder.mkdir()
    (folder / "knock.walkthrough").write_text(
        "playtest walkthrough 1\nstuck at key in errand\nuse Gate with interact\n"
    )
    options = {"env": {"EDIT": "mute"}, "learned": tmp_path / "learned.json", "fail_fast": True}
    with play(ERRAND, ADAPTER, **options) as run:
        run.bot.reach("end")
    log = (run.folder / "eventos.jsonl").read_text("utf-8")
    assert "Followed the promoted plan in knock.walkthrough" in log


@pytest.fixture
def garden(play, tmp_path):
    def following(*steps, **options):
        file = tmp_path / "garden.walkthrough"
        file.write_text("\n".join(["playtest walkthrough 1", *steps, "milestone end"]))
        with play("recorded/garden", walkthrough=file, **options) as run:
            run.bot.reach("end")
        return run.summary

    return following


def test_a_step_can_face_a_way_and_a_talk_over_a_button_is_ended_first(garden):
    summary = garden(
        "press interact from (500, 180) facing move_down => garden.state[watered] = true",
        "use Gardener with interact => a talk opens",
        'choose "Can" => garden.state[tool] = true',
    )
    assert summary.passed


def test_no_other_coin_makes_up_for_a_dead_one(garden):
    step = "go to Coin0 (Area2D) => garden.state[coins] >= 1"
    assert garden(step).passed
    with pytest.raises(PlaythroughFailed, match=r"(?s)^story blocked.*coins\] is still 0"):
        garden(step, env={"BROKEN": "1"})


def test_a_clip_plays_on_through_an_error_that_is_allowed(play):
    with play("hardship/unruly", env={"HABIT": "errs"}, allow_errors=["unruly"]) as run:
        run.game.do(Action(skill="clip", options={"inputs": [], "seconds": 5}))
        assert run.game.observation.elapsed >= 5


def test_a_step_can_be_a_skill_of_the_adapters_own(play, tmp_path):
    file = tmp_path / "pond.walkthrough"
    steps = ["do fish => pond.items[fish] >= 1", "press inventory", "milestone end"]
    file.write_text("\n".join(["playtest walkthrough 1", *steps]))
    with play("bot/pond", "bot/angler.gd", walkthrough=file) as run:
        run.bot.reach("end")
    assert run.summary.passed


@pytest.mark.parametrize(
    ("step", "now"),
    [
        ("do use:Well", "its target is not there"),
        ('choose Yes in a talk at "Well?"', '"Yes" is not there'),
    ],
)
def test_a_step_that_is_bound_to_a_screen_fails_where_that_never_comes(garden, step, now):
    with pytest.raises(PlaythroughFailed, match=rf"(?s)garden.walkthrough:2: .*now +.*{now}"):
        garden(step)
