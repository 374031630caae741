import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from desk import CAMP, events_in

from pytest_playtest.core.assets import example_folder, playthroughs_folder
from pytest_playtest.core.decisions import Action, Decision
from pytest_playtest.core.effects import Effect
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.trace import TraceStep
from pytest_playtest.engine.cache import game_cache, remove
from pytest_playtest.run.checkpoints.saving import losses, raised_numbers, resets_in
from pytest_playtest.run.checkpoints.store import State


@pytest.fixture
def start_at(camp, tmp_path):
    """Plays from a checkpoint to the end. Its adapter's path is new, so nothing is cached yet."""
    adapter = tmp_path / "adapter" / "adapter.gd"
    shutil.copytree(CAMP / "playthroughs", adapter.parent)
    before = set(kept_checkpoints())

    def playing(twist="", stage="fire", **options):
        with camp(twist, adapter=adapter, start_at=stage, **options) as run:
            run.bot.reach("tent")
            run.bot.reach("home")
        run.notes = [e["text"] for e in events_in(run.folder, "note") if e["topic"] == "checkpoint"]
        return run

    playing.adapter = adapter
    playing.kept = lambda: [
        folder for folder in kept_checkpoints() if folder not in before and folder.is_dir()
    ]
    yield playing
    for folder in playing.kept():
        remove(folder)


def kept_checkpoints():
    return (game_cache(CAMP) / "checkpoints").glob("*")


def choices(folder):
    return [event["choice"] for event in events_in(folder, "decision")]


@pytest.mark.smoke
def test_a_checkpoint_is_saved_and_loaded_by_the_menus_and_made_once(start_at):
    options = {"blind_replay": True, "choices": ("New game",)}
    with ThreadPoolExecutor(2) as workers:
        runs = list(workers.map(lambda _: start_at(**options), range(2)))
    made, cached = sorted(runs, key=lambda run: run.notes[0])
    assert "missing, so it was played for" in made.notes[0]
    assert "taken from the cache" in cached.notes[0]
    (maker,) = (made.folder / "checkpoint").glob("2*")
    assert choices(maker)[-3:] == ["press:pause", "choose:Save", "choose:Resume"]
    assert not (cached.folder / "checkpoint").exists()
    for run in runs:
        assert (run.summary.passed, run.summary.findings) == (True, ())
        assert choices(run.folder)[0] == "choose:Continue"
        assert run.summary.stages == ("title", "fire", "lake", "home")
        assert 'Diary.last_visited: "tent" when saved, "" loaded' in run.notes[-1]
    assert made.summary.digest == cached.summary.digest


def test_a_damaged_or_stale_checkpoint_is_played_for_again(start_at):
    start_at()
    (save,) = (file for folder in start_at.kept() for file in folder.rglob("diary.save"))
    save.write_bytes(save.read_bytes()[:9])
    assert "was damaged, so it was played for" in start_at().notes[0]
    start_at.adapter.write_text(start_at.adapter.read_text() + "\n# Changed.\n")
    assert "was stale, so it was played for" in start_at().notes[0]
    assert "was missing" in start_at(seed=2).notes[0]


def test_slots_are_chosen_for_saving_and_loading(start_at):
    run = start_at("slots")
    assert [c for c in choices(run.folder) if "choose" in c] == ["choose:Load", "choose:Slot 1"]


def test_a_splash_screen_over_continue_is_waited_out(start_at):
    run = start_at("splash")
    assert "covered" in [event["result"] for event in events_in(run.folder, "outcome")]
    assert "choose:New game" not in choices(run.folder)


def test_a_button_that_is_always_there_is_not_taken_for_a_slot(start_at):
    assert [c for c in choices(start_at("hud").folder) if "choose" in c] == ["choose:Continue"]


def test_an_unsaved_flag_is_the_games_fault_unless_it_is_allowed(start_at):
    with pytest.raises(PlaythroughFailed) as failure:
        start_at("forgets_met_ranger")
    assert str(failure.value).startswith("story blocked")
    assert "save mismatch" in str(failure.value)
    assert "Diary.met_ranger: true when saved, false loaded" in str(failure.value)
    assert "last_visited" not in str(failure.value)
    assert start_at("forgets_met_ranger", allow_unsaved=("met_ranger",)).summary.passed


def test_the_examples_unsaved_flag_is_named(play):
    example = {"game": example_folder(), "env": {"VALLEY_FAULT": "unsaved_flag"}}
    adapter = playthroughs_folder() / "adapter.gd"
    with (
        pytest.raises(PlaythroughFailed, match=r"Flags.values\[met_guide\]: 1 when saved, absent"),
        play("valley", adapter, start_at="follow_guide", **example),
    ):
        pass


def test_an_unsaved_text_is_blamed_when_only_the_loaded_game_is_blocked(start_at):
    with pytest.raises(PlaythroughFailed, match="save mismatch") as failure:
        start_at("needs_last_visited")
    assert "goes on from a new game" in str(failure.value)
    assert 'Diary.last_visited: "tent" when saved, "" loaded' in str(failure.value)


def test_lost_coins_fail_and_numbers_that_are_no_progress_do_not(start_at):
    with pytest.raises(PlaythroughFailed, match="save mismatch") as failure:
        start_at("forgets_coins", "lake")
    assert re.findall(r"(\w+): \d+ when saved", str(failure.value)) == ["coins"]
    assert start_at("forgets_coins", "lake", allow_unsaved=("coins",)).summary.passed
    notes = start_at("keeps_coins", "lake").notes[-1]
    assert {*re.findall(r"(\w+): \d+ when saved", notes)} == {"health", "sun", "round_score"}


def test_a_continue_that_leads_nowhere_is_named_with_the_file_that_it_asked_for(start_at, tmp_path):
    with pytest.raises(PlaythroughFailed, match=r"^story blocked") as failure:
        start_at("lost_scene", choices=("New game",))
    assert 'the save made at "fire" was not loaded: "Continue" was pressed' in str(failure.value)
    assert "asks for res://old_camp.tscn, which is not there" in str(failure.value)
    (folder,) = (tmp_path / "runs").glob("2*")
    assert "choose:New game" not in choices(folder)
    assert not any("Loaded" in note["text"] for note in events_in(folder, "note"))


def test_a_story_that_is_blocked_before_the_checkpoint_gets_its_own_diagnosis(start_at):
    with pytest.raises(PlaythroughFailed, match='wanted "lake", stopped at "fire"'):
        start_at("no_logs", "lake")
    assert start_at.kept() == []


def test_a_game_that_cannot_be_saved_is_not_blamed(start_at):
    with pytest.raises((SetupError, PlaythroughFailed), match=r"routines\(\)") as failure:
        start_at("no_save")
    assert "no way to save" in str(failure.value)
    assert "save mismatch" not in str(failure.value)


def test_a_misspelt_stage_is_refused(start_at):
    with pytest.raises(SetupError, match='Did you mean "fire"'):
        start_at(stage="firre")


@pytest.mark.parametrize(
    ("name", "first", "saved", "loaded", "verdict"),
    [
        ("Story.met_guide", False, True, False, "certain"),
        ("Story.flags[met_guide]", None, 1, None, "certain"),
        ("Story.coins", 0, 5, 0, "possible"),
        ("Story._seen_hint", False, True, False, "possible"),
        ("Story.using_keyboard", False, True, False, "possible"),
        ("Story.lines[0]", None, "Hello", None, "possible"),
        ("Story.fresh", True, True, False, None),
        ("Story.visits", 1, 2, 3, None),
    ],
)
def test_only_lost_progress_is_certain(name, first, saved, loaded, verdict):
    states = [State(variables={"area": "", name: value}) for value in (first, saved, loaded)]
    found = losses(*states, allowed=())
    assert [kind for kind, words in found._asdict().items() if words] == [verdict] * bool(verdict)


@pytest.mark.parametrize(
    ("name", "first", "saved", "counts"),
    [
        ("SaveData.coins", 0, 5, True),
        ("Story.skills[cooking]", 0.5, 1.5, True),
        ("Story.coins", 9, 5, False),
        ("Story.has_won", False, True, False),
        ("Story.hour", 6, 7, False),
        ("Story.play_time", 0, 90, False),
        ("Story.round_score", 0, 5, False),
        ("Dialogue.line_index", 0, 5, False),
        ("Story.quests[2].progress", 0, 1, False),
        ("Story.hero.gold", 0, 5, True),
        ("Story._steps", 0, 5, False),
    ],
)
def test_only_a_number_that_play_raised_may_be_progress(name, first, saved, counts):
    states = [State(variables={name: value}) for value in (first, saved)]
    assert raised_numbers(*states) == ({name} if counts else set())


@pytest.mark.parametrize(("area", "counts"), [(("level_1", "level_2"), False), (None, True)])
def test_a_score_that_each_level_resets_is_no_progress_but_coins_that_were_spent_are(area, counts):
    effect = Effect(area=area, variables={"Story.points": (7, 0)})
    decision = Decision(action=Action(skill="use"), rationale="")
    trace = (TraceStep.model_construct(decision=decision, effect=effect),)
    start = State(variables={"Story.points": 0})
    assert resets_in(trace, start) == ("Story.points",) * (not counts)
