"""One real pytest run, read from the terminal, JUnit, Allure and the Markdown table."""

import json
import re

import pytest
from PIL import Image

TESTS = """
    import pytest
    from pytest_playtest import PlaythroughFailed

    def fault(name, **options):
        return pytest.mark.playtest(env={"TALE_FAULT": name}, **options)

    def test_good(bot, profile):
        assert bot.reach("end").estimated_usd == 0
        assert profile.path.name == "perfil"

    @fault("dead_button")
    def test_blocked(bot):
        bot.reach("end")

    @fault("dead_button", duration=1)
    def test_stuck(bot):
        bot.reach("end")

    @fault("error_at_end")
    def test_error_with_no_bot(game):
        from pytest_playtest import Action
        for _ in range(2):
            game.do(Action(skill="choose", target=game.observation.options[0].id))

    @fault("error_at_start")
    def test_error_at_start(bot):
        bot.reach("end")

    @fault("error_at_end", allow_errors=r"tale\\.gd:\\d+")
    def test_allowed_error(bot):
        bot.reach("end")

    @fault("dead_button")
    def test_caught(bot):
        with pytest.raises(PlaythroughFailed):
            bot.reach("end")

    def test_own_assertion(bot):
        assert bot.reach("middle").seed == 99

    @pytest.mark.playtest(sede=3)
    def test_misspelt(bot):
        pass

    @pytest.mark.playtest(output="/proc/playtest-runs")
    def test_unwritable(bot):
        pass
"""
RULES = """
    from pytest_playtest import Action, Decision

    def pause_first(observation, memory):
        if observation.elapsed < 1:
            return Decision(action=Action(skill="wait", seconds=1), rationale="a breath first")

    def pytest_playtest_rules():
        return [pause_first]
"""


@pytest.fixture(scope="module")
def played(new_folder):
    folder = new_folder().for_the_tale()
    folder.write("playthroughs/test_tale.py", TESTS)
    folder.write("playthroughs/ruled/conftest.py", RULES)
    folder.write("playthroughs/ruled/test_ruled.py", "def test_ruled(bot): bot.reach('end')")
    folder.output = folder.pytest("--showlocals", "-rA", "--playtest-summary=job.md").stdout
    return folder


def row_of(played, name):
    table = played.output.partition("= playthroughs =")[2]
    return next(line for line in table.splitlines() if f"::{name} " in line)


@pytest.mark.parametrize("name", ["test_good", "test_allowed_error", "test_caught", "test_ruled"])
def test_a_pass_is_one_everywhere(played, name):
    assert re.search(rf"^PASSED \S+::{name}$", played.output, re.MULTILINE), played.output
    assert [child.tag for child in played.junit(name)] == ["properties"]
    assert played.allure(name)["status"] == "passed"


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("test_blocked", "story blocked"),
        ("test_error_with_no_bot", "script error"),
        ("test_error_at_start", "script error"),
    ],
)
def test_a_failure_is_its_diagnosis_everywhere(played, name, category):
    diagnosis = played.summary(name)["diagnosis"]
    assert diagnosis.startswith(f"{category}: ")
    assert f"pytest playthroughs/test_tale.py::{name}" in diagnosis
    assert f" {name} _" in played.output
    assert f"_\n{diagnosis}\n" in played.output
    assert re.search(rf"^FAILED \S+::{name} - {category}", played.output, re.MULTILINE)
    assert played.junit(name).find("failure").text == diagnosis
    assert played.allure(name)["status"] == "failed"
    assert played.allure(name)["statusDetails"]["message"] == diagnosis
    assert diagnosis in (played.path / "job.md").read_text()


def test_a_stuck_bot_fails_the_test_and_is_broken_in_allure(played):
    assert played.summary("test_stuck")["category"] == "bot stuck"
    assert played.junit("test_stuck").find("failure").text.startswith("bot stuck: ")
    assert played.allure("test_stuck")["status"] == "broken"


def test_no_traceback_goes_through_the_plugin(played):
    assert not re.search(r"pytest_playtest/\S+\.py", played.output)


def test_the_tests_own_assertion_stays_pytests(played):
    assert "assert 1 == 99" in played.junit("test_own_assertion").find("failure").text
    assert played.summary("test_own_assertion")["passed"] is False


@pytest.mark.parametrize(
    ("name", "cure"),
    [("test_misspelt", "Did you mean seed?"), ("test_unwritable", "--playtest-output")],
)
def test_a_setup_error_is_one_line_with_a_cure(played, name, cure):
    (line,) = played.junit(name).find("error").text.splitlines()
    assert cure in line
    assert played.allure(name)["statusDetails"]["message"] == f"set-up: {line}"
    assert " error " in row_of(played, name)


def test_each_failure_falls_in_one_allure_category(played):
    second = json.loads((played.path / "allure/categories.json").read_text())
    third = json.loads((played.path / "allure/allurerc.json").read_text())["categories"]["rules"]
    expected = {
        "test_blocked": "story blocked",
        "test_stuck": "bot stuck",
        "test_misspelt": "set-up",
    }
    for name, category in expected.items():
        message = played.allure(name)["statusDetails"]["message"]
        assert [
            c["name"] for c in second if re.fullmatch(c["messageRegex"], message, re.DOTALL)
        ] == [category]
        assert [c["name"] for c in third if re.search(c["matchers"]["message"], message)] == [
            category
        ]


def test_allure_has_a_step_per_stage_and_the_run_files(played):
    steps = played.allure("test_blocked")["steps"]
    assert [(s["name"], s["status"]) for s in steps] == [
        ("1. launch the game", "passed"),
        ("title", "passed"),
        ("middle", "failed"),
    ]
    (failed,) = (it for it in steps[-1]["steps"] if it["status"] == "failed")
    assert failed["name"].startswith("3. choose:")
    assert "Game time: 00:00" in played.allure("test_good")["description"]
    assert "Steps: 3 · Seed: 1" in played.allure("test_good")["description"]
    attached = {a["name"]: a["source"] for a in played.allure("test_good")["attachments"]}
    assert list(attached) == ["relatorio.html", "relatorio.md", "resumo.json", "eventos.jsonl"]
    for name, source in attached.items():
        original = played.runs()["test_good"] / name
        assert (played.path / "allure" / source).read_bytes() == original.read_bytes()


def test_junit_has_the_summary(played):
    properties = {p.get("name"): p.get("value") for p in played.junit("test_good").iter("property")}
    assert properties["stop"] == "implemented_story_completed"
    assert properties["stages"] == "title, middle, end"
    assert int(properties["frames"]) == played.summary("test_good")["frames"]


def test_the_closing_table_and_the_job_summary_list_every_playthrough(played):
    folder = played.runs()["test_good"].name
    cells = rf" passed +end +\d\d:\d\d +[\d.]+x +\$0.00 +playtest-runs/{re.escape(folder)}$"
    assert re.search(cells, row_of(played, "test_good"))
    assert re.search(" failed +middle ", row_of(played, "test_blocked"))
    assert "Playthroughs: 4 of 11 passed" in (played.path / "job.md").read_text()


def test_why_there_are_no_screenshots_is_said_once(played):
    assert played.output.count("The display is set to headless") == 1


def test_a_conftests_rules_hold_in_its_folder_only(played):
    runs = played.runs()
    assert "a breath first" in (runs["test_ruled"] / "eventos.jsonl").read_text()
    assert "a breath first" not in (runs["test_good"] / "eventos.jsonl").read_text()


def test_a_stage_lost_since_the_baseline_fails_a_test_that_reached_its_own(played, tale):
    tale.write("playthroughs/test_tale.py", "def test_good(bot): bot.reach('end')")
    baseline = f"--playtest-baseline={played.path / 'playtest-runs'}"
    result = tale.pytest(baseline, "--playtest-env=TALE_FAULT=shortcut")
    assert result.returncode == 1
    assert re.search(r"stages lost\W+middle", tale.junit("test_good").find("failure").text)
    assert tale.summary("test_good")["passed"] is False

    compared = tale.playtest("compare", played.runs()["test_good"], tale.runs()["test_good"])
    assert compared.returncode == 1
    assert re.search(r"stages lost\W+middle", compared.stdout)
    assert tale.pytest(baseline).returncode == 0


def test_report_rebuilds_the_files_from_the_events(played):
    run = played.runs()["test_blocked"]
    originals = {name: (run / name).read_bytes() for name in ("resumo.json", "relatorio.md")}
    for name in originals:
        (run / name).unlink()
    assert played.playtest("report", run).returncode == 0
    assert {name: (run / name).read_bytes() for name in originals} == originals


@pytest.mark.smoke
def test_a_finding_shows_in_the_terminal_the_job_summary_and_allure(tale):
    tests = """
        def test_idle(bot):
            pass

        def test_in_parts(bot, subtests):
            with subtests.test("the seed"):
                assert bot.reach("middle").seed == 99
    """
    tale.write("playthroughs/test_tale.py", tests)
    tale.write("pytest.ini", (tale.path / "pytest.ini").read_text() + "\nplaytest_seed = 7  # mine")
    output = tale.pytest("--playtest-summary=job.md").stdout
    finding = "The test never let the bot play"
    assert f"Finding in test_idle: {finding}" in output
    job = (tale.path / "job.md").read_text()
    assert f"- Finding: {finding}" in job
    assert tale.allure("test_idle")["steps"][0]["name"].startswith(f"Finding: {finding}")
    assert "Playthroughs: 1 of 2 passed" in job
    assert (tale.summary("test_in_parts")["passed"], tale.summary("test_idle")["seed"]) == (
        False,
        7,
    )


def test_a_red_run_gets_pictures_and_one_page_leads_to_each_run(tale):
    tale.write("playthroughs/test_tale.py", TESTS)
    ended = tale.pytest("--playtest-film", "-k", "test_good or test_blocked")
    good, red = tale.runs()["test_good"], tale.runs()["test_blocked"]
    assert not list(good.glob("quadro_*.jpg"))
    assert list(red.glob("quadro_*.jpg"))
    assert (red / "trouble.gif").read_bytes().startswith(b"GIF8")
    with Image.open(red / "trouble.gif") as film:
        assert film.info["duration"] >= 1500, "the still is the last frame, which is held longest"
    assert "data:image/gif" in (red / "relatorio.html").read_text(encoding="utf-8")
    steps = tale.allure("test_blocked")["steps"][-1]["steps"]
    (pictures,) = (it["attachments"] for it in steps if it["status"] == "failed")
    captions = ["Start of the step", "End of the step", "Film of the fault"]
    assert [it["name"] for it in pictures] == captions
    index = tale.path / "playtest-runs" / "index.html"
    assert f"Open {index}" in ended.stdout
    links = re.findall(r'href="(.*?)"', index.read_text(encoding="utf-8"))
    assert links == [f"{run.name}/relatorio.html" for run in (red, good)]
