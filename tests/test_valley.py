"""The example, scrambled and with its named faults. playthroughs/ plays it as it is."""

import re
from pathlib import Path

import pytest

from pytest_playtest.core.errors import PlaythroughFailed

REPOSITORY = Path(__file__).parent.parent
VALLEY = {"game": REPOSITORY / "examples" / "valley"}
ADAPTER = REPOSITORY / "playthroughs" / "adapter.gd"


@pytest.mark.long
def test_reaches_an_ending_with_ids_labels_and_keys_scrambled(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    from endings import play_ending

    run = play_ending(tmp_path, "depart", 4, scrambled=True)
    assert (run.stop, run.diagnosis) == ("implemented_story_completed", None)
    assert len(run.stages) == 19
    assert {"farm", "ending_depart"}.isdisjoint(run.stages)


@pytest.mark.long
def test_a_locked_chest_is_traced_from_the_fence(play):
    broken = play("valley", ADAPTER, env={"VALLEY_FAULT": "locked_chest"}, **VALLEY)
    with broken as run, pytest.raises(PlaythroughFailed):
        run.bot.reach("sowing")
    chain = "Mend the fence: plank 0/4 <- wood 0/8 <- axe in hand <- nothing seen in 4 areas gives"
    assert f'{chain} "axe"' in run.summary.diagnosis
    assert re.search(r'tried +ToolStore/Chest \d times? \("It is locked."\)', run.summary.diagnosis)
