"""What a model found is kept as a plan."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from paper_riddle import ANSWERS, Run, foolish, wise

from pytest_playtest.assist import learned
from pytest_playtest.cli import main
from pytest_playtest.core.errors import SetupError

SOLUTION = ["use:Stone", *(f"choose:{answer}" for answer in ANSWERS.values())]


def plans_in(path):
    return [[step.do for step in plan.steps] for plan in learned.load(path)]


@pytest.fixture
def promoted(servers, tmp_path):
    """The file after Jev has floundered and GPT has solved the riddle."""
    path = tmp_path / "meus testes é" / "learned.json"
    servers["jev"].answer, servers["gpt"].answer = foolish("jev"), wise("gpt")
    with Run(tmp_path, assist=["jev", "gpt"], learned=path, promote=True) as run:
        assert run.play()
    return path


def test_the_file_holds_the_solution_and_nothing_else(promoted):
    answers = [
        {"mode": "dialogue", "at": question, "do": f"choose:{answer}"}
        for question, answer in ANSWERS.items()
    ]
    plan = {"wanted": "solved", "stage": "meadow", "steps": [{"do": "use:Stone"}, *answers]}
    plan["led_to"] = "the door opened"
    assert json.loads(promoted.read_text()) == {"format": 1, "plans": [plan]}
    assert list(promoted.parent.iterdir()) == [promoted]


@pytest.mark.parametrize("first_answer", ["A river", "A boot"])
def test_a_plan_begun_halfway_through_a_conversation_is_whole(servers, tmp_path, first_answer):
    servers["jev"].answer = wise("jev")
    with Run(tmp_path, assist=["jev"], learned=tmp_path / "learned.json") as run:
        run.by_rule("use:Well", "use:Stone", "advance", f"choose:{first_answer}")
        assert run.play()
    assert plans_in(run.folder / "plans.json") == [SOLUTION]
    assert not (tmp_path / "learned.json").exists()


def test_a_pause_at_a_question_is_no_step_of_a_plan(servers, tmp_path):
    servers["jev"].answer = wise("jev")
    with Run(tmp_path, assist=["jev"]) as run:
        run.by_rule("use:Stone", "advance", "wait", "choose:A river", "wait")
        assert run.play()
    assert plans_in(run.folder / "plans.json") == [SOLUTION]


def test_a_new_line_on_the_way_leaves_no_plan_of_its_own(servers, tmp_path):
    servers["jev"].answer = wise("jev")
    with Run(tmp_path, assist=["jev"]) as run:
        run.do(run.escalation.ask(run.situation()))
        run.escalation.progressed(firm=False)
        run.by_rule("advance", "choose:A boot")
        assert run.play()
    assert plans_in(run.folder / "plans.json") == [SOLUTION]


def test_an_earlier_run_can_be_promoted_without_paying_again(servers, tmp_path, monkeypatch):
    servers["jev"].answer = wise("jev")
    with Run(tmp_path, assist=["jev"]) as run:
        run.play()
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["promote", str(run.folder)]).exit_code == 0
    assert plans_in(tmp_path / "playthroughs" / "learned.json") == [SOLUTION]
    assert CliRunner().invoke(main, ["promote", str(tmp_path)]).exit_code == 2


def test_workers_do_not_lose_each_others_plans(tmp_path):
    path = tmp_path / "learned.json"
    lessons = [
        learned.LearnedPlan(
            wanted="end", stage=f"{number:02}", steps=[learned.PlanStep(do="use:Lever")]
        )
        for number in range(12)
    ]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda lesson: learned.promote(path, [lesson]), lessons[::-1] * 2))
    assert learned.load(path) == tuple(lessons)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<<<<<<< HEAD", "line 1"),
        ("[]", "the top level"),
        ('{"format": 2, "plans": 5}', "Upgrade"),
        ('{"format": null, "plans": []}', "format: .* integer"),
        ('{"format": 1, "plans": [{"wanted":"","stage":"","aera":1,"steps":[{"do":""}]}]}', "aera"),
        ('{"format": 1, "plans": [{"wanted": "a", "stage": "b", "steps": []}]}', "plans.0.steps"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(tmp_path, content, words):
    (tmp_path / "learned.json").write_text(content)
    with pytest.raises(SetupError, match=words):
        learned.load(tmp_path / "learned.json")
