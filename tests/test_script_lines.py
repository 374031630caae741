"""Line counts and passages, in a game that stands in for Dialogue Manager, Dialogic and inkgd.

The game has a .gdignore in its root, and shows its conversation in another language.
"""

import shutil
from pathlib import Path

import pytest

from pytest_playtest.report.script_lines import lines_of_runs

GAME = Path(__file__).parent / "dialogue_game"

NEVER_SHOWN = {
    ("story/bo.dialogue", 2, "bo/start", "Bo: Hello."),
    ("story/market.dialogue", 4, "market/start", "Open the vault [if false] => vault"),
    ("story/market.dialogue", 11, "market/vault", "Ana: Hi, {{name}}, [b]pal[/b]. [#happy]"),
    ("story/porch.dtl", 6, "porch/door", "- Pay | [if false]"),
    ("story/porch.dtl", 7, "porch/door", "[i]Never said[/i]"),
    ("story/hall.ink", 9, "hall", "Your coat drips."),
    ("story/hall.ink", 10, "hall", "twice."),
    ("story/hall.ink", 11, "hall", "Nobody comes."),
    ("story/hall.ink", 13, "hall", "Dry off"),
    ("story/hall.ink", 13, "hall", "You wait."),
    ("story/hall.ink", 17, "hall.cellar", "It is {…} down here."),
    ("story/hall.ink", 17, "hall.cellar", "damp"),
}


def unseen(lines):
    return {(it.file, it.line, it.passage, it.text) for it in lines.unseen}


@pytest.mark.smoke
def test_a_search_counts_the_addons_own_lines_and_maps_each_passage_once(play):
    with play("", game=GAME) as run:
        found = run.bot.cover()

    assert unseen(found.lines) == NEVER_SHOWN
    assert (found.lines.seen, found.lines.total) == (11, 23)
    assert lines_of_runs([run.folder]) == {"Dialogue addons": found.lines}

    names = [place.passage or place.kind for place in found.map]
    assert sorted(names) == ["ending", "hall", "market/news", "market/start", "porch", "twin/start"]
    assert names[0] == "porch"
    question = found.map[names.index("market/start")]
    assert found.states == 2
    assert {it.label: [names[to] for to in it.to] for it in question.branches} == {
        "Novidades?": ["market/news"],
        "Ficar aqui": ["market/start"],
        "Ir embora": ["ending"],
    }


def test_a_plain_run_is_counted_from_its_log_and_a_broken_script_does_not_fail_it(play, tmp_path):
    game = shutil.copytree(GAME, tmp_path / "game")
    (game / "story/unused.ink.json").write_text("{")
    with play("", game=game) as run:
        pass
    shutil.rmtree(game)

    assert run.summary.passed
    (lines,) = lines_of_runs([run.folder]).values()
    news = "Ana: [if wet]It rains.[else]It is dry.[/if]"
    assert {text for *_, text in unseen(lines)} == {news, *(text for *_, text in NEVER_SHOWN)}
