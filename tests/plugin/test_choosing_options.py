import json
import re
from pathlib import Path
from typing import get_args

import pytest

from pytest_playtest import SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.run.options import ABOUT_RESULTS, OPTIONS, checked

DOCS = Path(__file__).parents[2] / "docs"


def test_every_setting_is_an_option_and_is_documented():
    set_by_the_run = {"root", "ledger", "masks", "real_clock", "old_dice", "skips_pictures"}
    assert set(OPTIONS) - set(ABOUT_RESULTS) == set(Settings.model_fields) - set_by_the_run
    manual = (DOCS / "options.md").read_text()
    assert [name for name in OPTIONS if f"| `{name}` |" not in manual] == []


@pytest.mark.parametrize("name", ["display", "pace", "style", "mode"])
def test_the_help_lists_the_real_choices_with_the_default_first(name):
    field = Settings.model_fields[name]
    assert tuple(OPTIONS[name].metavar.split("|")) == get_args(field.annotation)
    assert OPTIONS[name].metavar.startswith(field.default)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("budget", value) for value in ("0.51", "-1", "nan", "inf", "0,10", "", True)),
        *(("seed", value) for value in ("-1", "1.5", "many", 2**31, None)),
        *(("price", value) for value in ("1", "1,2,3", "-1,2", "nan,1", 3)),
        ("total_budget", "inf"),
        ("duration", "0"),
        ("display", "screen"),
        ("assist", "jev,oracle"),
        ("allow_errors", ["(unclosed"]),
        ("choices", [3]),
        ("env", ["NO_VALUE"]),
        ("env", {"": "nameless"}),
        ("adapter", "missing.gd"),
        ("adapter", "."),
        ("baseline", "missing"),
        ("output", "a file/runs"),
        ("output", 3),
        ("learned", "."),
    ],
)
def test_a_bad_value_is_refused_with_its_source_and_the_cure(name, value, tmp_path):
    (tmp_path / "a file").touch()
    with pytest.raises(SetupError, match=rf"^here cannot be .*{re.escape(OPTIONS[name].takes)}"):
        checked(name, value, "here", tmp_path)


@pytest.mark.parametrize(
    ("name", "value", "meant"),
    [
        ("assist", "jev, gpt", ("jev", "gpt")),
        ("assist", ["jev,", "gpt"], ("jev", "gpt")),
        ("assist", "", ()),
        ("price", (0.2, 1.2), (0.2, 1.2)),
        ("choices", "Yes, please", ("Yes, please",)),
        ("env", ["A=b=c"], {"A": "b=c"}),
        ("adapter", "none", None),
        ("adapter", "'none'", None),
        ("language", '"pt"', "pt"),
        ("language", "pt  # for now", "pt"),
        ("display", '"headless" ; as in CI', "headless"),
        ("start_at", "level #2", "level #2"),
        ("godot", "godot4", Path("godot4")),
    ],
)
def test_values_are_taken_as_people_write_them(name, value, meant, tmp_path):
    assert checked(name, value, "here", tmp_path) == meant


def test_an_unrelated_project_loads_nothing_heavy_and_gains_nothing(folder):
    folder.write(
        "test_other.py",
        """
        import signal, sys, pytest

        @pytest.fixture
        def bot():
            return "a chat bot"

        def test_other(bot):
            assert bot == "a chat bot"
            assert not {"pydantic", "httpx", "openai", "PIL", "click", "jinja2"} & set(sys.modules)
            assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
            assert "playtest" not in repr(sys.meta_path)
        """,
    )
    result = folder.pytest("--no-header", "-p", "no:cacheprovider", "-p", "no:anyio")
    assert result.returncode == 0, result.stdout
    assert "playt" not in result.stdout.replace(str(folder.path), "")
    left = {path.name for path in folder.path.iterdir()} - {"__pycache__"}
    assert left == {"test_other.py", "junit.xml", "allure"}
    assert not (folder.path / "allure/categories.json").exists()


@pytest.mark.parametrize(
    ("arguments", "toml", "said"),
    [
        (["--playtest-budget=0.51"], "", "--playtest-budget cannot be '0.51'"),
        (["--playtest-game=nowhere"], "", "There is no folder"),
        (["--playtest-assist=gpt"], "", "OPENAI_API_KEY"),
        ([], "playtest_seed = 'many'", "playtest_seed cannot be 'many'. It takes a whole"),
    ],
)
def test_a_bad_option_stops_pytest_before_any_test(folder, arguments, toml, said):
    folder.write("pyproject.toml", f"[tool.pytest.ini_options]\n{toml}")
    result = folder.pytest(*arguments)
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert said in result.stdout
    assert "Traceback" not in result.stdout


def test_the_nearer_source_wins_but_test_code_never_raises_the_budget(tale):
    with (tale.path / "pytest.ini").open("a") as ini:
        ini.write("\nplaytest_language = pt\nplaytest_duration = 50\nplaytest_seed = 4")
        ini.write("\nplaytest_budget = 0.2\nplaytest_choices =\n  Go on, then")
    tale.write(
        "conftest.py",
        """
        import pytest

        @pytest.fixture
        def playtest_options():
            return {"duration": 60, "seed": 5, "budget": 0.4}
        """,
    )
    tale.write(
        "test_options.py",
        """
        import pytest

        pytestmark = pytest.mark.playtest(hang_seconds=7, pace="real")

        def test_plain(profile): pass

        @pytest.mark.playtest(budget=0.01, hang_seconds=8, choices=["Stay"])
        def test_lower(profile): pass

        @pytest.mark.playtest(budget=0.5, seed=7)
        @pytest.mark.parametrize("n", [pytest.param(0, marks=pytest.mark.playtest(seed=8))])
        def test_higher(profile, n): pass

        @pytest.mark.playtest(style=["direct", "masher"], seed=range(2))
        def test_varied(profile): pass
        """,
    )
    tale.pytest("--playtest-seed=6", "--playtest-pace=fast", "--playtest-no-stand-ins")
    used = {
        name: json.loads((run / "eventos.jsonl").read_text().splitlines()[0])["settings"]
        for name, run in tale.runs().items()
    }

    def of(test, *names):
        return [used[test][name] for name in names]

    assert of("test_plain", "language", "duration", "seed", "budget") == ["pt", 60, 6, 0.2]
    assert of("test_plain", "hang_seconds", "pace", "stand_ins") == [7, "fast", False]
    assert of("test_lower", "budget", "hang_seconds") == [0.01, 8]
    assert used["test_lower"]["choices"] == ["Stay", "Go on, then"]
    assert of("test_higher[0]", "budget", "seed") == [0.2, 8]
    for style in ("direct", "masher"):
        for seed in (0, 1):
            assert of(f"test_varied[{style}-seed{seed}]", "style", "seed") == [style, seed]


def test_a_stage_that_nothing_names_is_not_held_against_the_game(tale):
    tale.write("test_typo.py", "def test_it(bot):\n    bot.reach('the mill by the river')\n")
    said = tale.pytest().stdout
    assert 'bot stuck: wanted "the mill by the river"' in said
    assert "the adapter lists: title, end" in said
