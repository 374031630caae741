"""What a person does without thinking: pointing, reading the screen, waiting and going round."""

import shutil
from pathlib import Path

import pytest

from pytest_playtest import PlaythroughFailed

GAMES = Path(__file__).parent / "games"
ADAPTER = "kit/adapter.gd"
BROKEN = {"BROKEN": "1"}
POINTER = sorted(f"pointer/{file.stem}" for file in GAMES.glob("pointer/*.gd"))
WAYS = sorted(f"ways/{file.stem}" for file in GAMES.glob("ways/*.gd") if file.stem != "tiled")


@pytest.mark.parametrize("game", [*POINTER, *WAYS])
def test_it_is_played_to_the_end(play, game):
    with play(game, ADAPTER, duration=200) as run:
        run.bot.reach("end")
    assert (run.summary.passed, run.summary.findings) == (True, ())


@pytest.mark.parametrize(
    ("game", "kind", "named"),
    [
        ("pointer/covered", "interface cannot be used", "Screen/Frame took the click"),
        ("ways/bounce", "bad placement", "sent straight back to yard"),
        ("ways/lost_pickup", "prerequisite unobtainable", 'no "ring"; the game said "No room'),
    ],
)
def test_a_fault_is_shown(diagnose, game, kind, named):
    summary = diagnose(game, ADAPTER, env=BROKEN)
    assert summary.category == "story blocked"
    assert kind in summary.diagnosis
    assert named in summary.diagnosis


def test_a_cover_that_never_lifts_is_a_finding(play):
    with play("ways/dark", ADAPTER, env=BROKEN) as run:
        run.bot.reach("end")
    assert "Screen/Curtain is opaque and covers the screen" in run.summary.findings[0]


def test_a_covered_button_is_a_finding_unless_a_backdrop_visibly_dims_it(play):
    with play("pointer/backdrop", ADAPTER) as run:
        run.bot.reach("end")
    assert run.summary.findings == ()
    with play("pointer/backdrop", ADAPTER, env=BROKEN) as run:
        run.bot.reach("end")
    assert "Backdrop took the click. Keys worked." in run.summary.findings[0]


def test_a_reply_below_the_window_is_reached_by_keys_and_is_a_finding(play):
    with play("pointer/overflow", ADAPTER, env=BROKEN) as run:
        run.bot.reach("end")
    assert "Topic 5 cannot be clicked: it lies outside the window" in run.summary.findings[0]


def small_copy(folder):
    others = {it.name for it in GAMES.iterdir() if it.is_dir()} - {"kit", "ways"}
    return shutil.copytree(GAMES, folder / "game", ignore=shutil.ignore_patterns(*others))


def test_a_film_that_is_only_a_pointer_is_the_checkouts_fault(diagnose, tmp_path):
    game = small_copy(tmp_path)
    (game / "ways/film.ogv").write_text("version https://git-lfs.github.com/spec/v1\nsize 9\n")
    summary = diagnose("ways/film", ADAPTER, game=game, fail_fast=True)
    assert (summary.category, summary.stop) == ("set-up", "setup_error")
    assert "Git LFS pointers: res://ways/film.ogv" in summary.diagnosis


def test_an_extension_that_did_not_load_is_named(play, tmp_path):
    game = small_copy(tmp_path)
    manifest = '[configuration]\nentry_symbol="go"\ncompatibility_minimum="4.4"\n[libraries]\n'
    (game / "fog.gdextension").write_text(f'{manifest}linux="res://libfog.so"\n')
    (game / "ways/film.gd").write_text("extends Node\nvar fog := Fog.new()\n")
    failure = "the extension res://fog.gdextension did not load"
    with play("ways/film", game=game) as run, pytest.raises(PlaythroughFailed, match=failure):
        run.bot.reach("end")
    assert run.summary.category == "set-up"


def test_a_hold_that_came_of_the_bots_own_guess_is_not_the_games_fault(diagnose):
    summary = diagnose("mishaps/guessed_into_a_hold", ADAPTER)
    assert summary.category == "bot stuck"
    assert "cause   the bot found no way to Well" in summary.diagnosis
    assert "later   no direction moves the player" in summary.diagnosis


def test_a_quiz_is_learnt_from_its_hidden_score_with_no_search(play):
    with play("ways/exam", ADAPTER, search=0) as run:
        run.bot.reach("end")
    assert "a lower exam.mistakes" in (run.folder / "eventos.jsonl").read_text("utf-8")
