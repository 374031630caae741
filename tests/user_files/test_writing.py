"""Files are written whole, together, and never over a user's."""

import itertools
import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from interrupting import full_disk, interrupted

from pytest_playtest.assist import learned
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.user_files import edit_file, with_lines, write_files
from pytest_playtest.model.steps import Walkthrough
from pytest_playtest.plugin.allure_folder import write_environment
from pytest_playtest.report.page import write_index
from pytest_playtest.run.folders import make_output_folder
from pytest_playtest.walkthroughs.new_files import keep


@pytest.mark.parametrize(
    ("error", "afterwards"),
    [(full_disk, False), (KeyboardInterrupt, False), (KeyboardInterrupt, True)],
)
def test_a_set_of_files_changes_together_wherever_it_is_interrupted(tmp_path, error, afterwards):
    old, new = {"a": "old", "b": "old"}, {"a": "new", "b": None, "c/d": "new"}
    for number in itertools.count():
        folder = tmp_path / str(number)
        write_files({folder / name: text for name, text in old.items()})
        with interrupted(folder, number, error, afterwards=afterwards) as interruption:
            try:
                write_files({folder / name: text for name, text in new.items()}, force=True)
                has_failed = False
            except (SetupError, KeyboardInterrupt):
                has_failed = True
        found = {name: (folder / name).read_text() for name in new if (folder / name).exists()}
        if found == old:
            assert has_failed
            assert sorted(os.listdir(folder)) == ["a", "b"]  # noqa: PTH208
        else:
            assert found == {"a": "new", "c/d": "new"}
            assert not has_failed or error is KeyboardInterrupt
        if not interruption.happened:
            break
    assert number > 8


def test_an_edit_keeps_the_link_the_permissions_and_all_other_bytes(tmp_path):
    file, link = tmp_path / "real", tmp_path / "link"
    file.write_bytes(b"\xef\xbb\xbfcaf\xe9\r\nlast")
    file.chmod(0o600)
    link.symlink_to(file)
    assert edit_file(link, lambda text: "first " + with_lines(text, "ours"))
    assert file.read_bytes() == b"\xef\xbb\xbffirst caf\xe9\r\nlast\r\nours\r\n"
    assert (link.is_symlink(), stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)


def test_workers_that_want_one_name_each_get_their_own(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        kept = list(pool.map(lambda n: keep("a", tmp_path, Walkthrough(), remark=str(n)), range(8)))
    assert [file.read_text().split()[-1] for file in kept] == list("01234567")


def test_promoting_keeps_what_a_user_added_to_the_file(tmp_path):
    file = tmp_path / "learned.json"
    file.write_bytes(before := b'\xef\xbb\xbf{"format": 1,\r\n"plans": [], "note": "mine"}')
    lesson = learned.LearnedPlan(
        wanted="end", stage="start", steps=[learned.PlanStep(do="use:Lever")]
    )
    learned.promote(file, [], [lesson])
    assert file.read_bytes() == before
    learned.promote(file, [lesson])
    assert (json.loads(file.read_bytes())["note"], learned.load(file)) == ("mine", (lesson,))
    assert file.read_bytes().startswith(b"\xef\xbb\xbf{\r\n")


def test_results_go_beside_a_users_files_of_the_same_names(tmp_path, runs):
    output = tmp_path / "playtest-runs"
    mine = {output / "index.html": "<h1>My game</h1>", output / ".gdignore": "# Mine."}
    write_files(mine | {output / "environment.properties": "Team=us\r\nGodot = 3\r\nGodot.x=1"})
    make_output_folder(output)
    assert [write_index(output, []).name for _ in range(2)] == ["index-2.html"] * 2
    assert {file: file.read_text() for file in mine} == mine
    write_environment(output, [runs.green])
    text = (output / "environment.properties").read_bytes()
    assert text.startswith(b"Team=us\r\nGodot.x=1\r\nGame=Tiny games\r\nGodot=4")
