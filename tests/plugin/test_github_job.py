"""The workflow that `playtest init` writes, and what a run gives to GitHub and to Allure."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from pytest_playtest.cli import main, origin
from pytest_playtest.cli.origin import Origin, origin_in
from pytest_playtest.core.failure import ScriptError
from pytest_playtest.core.git import ask_git
from pytest_playtest.plugin.summary import annotation

URL = "https://git.example/ana/playtest"
PINNED = {"vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}
WHEEL = {"archive_info": {"hashes": {"sha256": "f00"}}}
WORKFLOW = ".github/workflows/playtest.yml"


def committed(folder):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    commit = [*author, "commit", "--no-gpg-sign", "--allow-empty", "-qnm", "All"]
    for words in (["init", "-q"], ["add", "."], commit):
        subprocess.run(["git", "-C", folder, *words], check=True)
    return ask_git(folder, "rev-parse", "HEAD")


@pytest.mark.parametrize(
    ("url", "kind", "requirement", "obstacle"),
    [
        (URL, PINNED, f"git+{URL}@abc123", "^$"),
        (URL, PINNED | {"subdirectory": "a b"}, f"git+{URL}@abc123#subdirectory=a%20b", "^$"),
        (URL.replace("//", "//made-up-token@"), PINNED, f"git+{URL}@abc123", "login"),
        ("ssh://git@git.example/p", PINNED, "git+ssh://git@git.example/p@abc123", "login"),
        ("file:///srv/p", PINNED, "git+file:///srv/p@abc123", "only on this machine"),
        ("http://10.0.0.2/p", PINNED, "git+http://10.0.0.2/p@abc123", "only on this machine"),
        (f"{URL}.whl", WHEEL, f"{URL}.whl#sha256=f00", "^$"),
        (f"{URL}.whl?token=made-up", WHEEL, f"{URL}.whl#sha256=f00", "login"),
    ],
)
def test_the_source_is_pinned_and_holds_no_login(tmp_path, url, kind, requirement, obstacle):
    found = origin_in({"url": url, **kind}, tmp_path)
    assert found.requirement == requirement
    assert re.search(obstacle, found.obstacle)


def test_a_checkout_stands_for_its_remote_once_it_is_pushed(tmp_path):
    commit, record = committed(tmp_path), {"url": tmp_path.as_uri(), "dir_info": {}}
    ask_git(tmp_path, "remote", "add", "origin", URL)
    assert origin_in(record, tmp_path / "game").requirement == f"git+{tmp_path.as_uri()}@{commit}"
    ask_git(tmp_path, "update-ref", "refs/remotes/origin/main", commit)
    assert origin_in(record, tmp_path / "game") == Origin(f"git+{URL}@{commit}")


def test_a_wheel_in_the_games_repository_is_named_by_its_path(tmp_path):
    (tmp_path / "p.whl").touch()
    record = {"url": (tmp_path / "p.whl").as_uri(), **WHEEL}
    assert origin_in(record, tmp_path) == Origin("./p.whl", "is not committed")
    committed(tmp_path)
    assert origin_in(record, tmp_path) == Origin("./p.whl")


@pytest.mark.parametrize(
    ("source", "command"),
    [
        (Origin(f"git+{URL}@abc123"), f"pip install git+{URL}@abc123\n"),
        (Origin("./a b.whl", "is not committed"), "pip install './a b.whl'\n"),
        (Origin("", "was not recorded"), "exit 1\n"),
    ],
)
def test_the_job_installs_from_the_source_or_init_says_what_to_put(
    folder, monkeypatch, source, command
):
    monkeypatch.setattr(origin, "own_origin", lambda _: source)
    game = folder.add_game()
    committed(folder.path)
    said = CliRunner().invoke(main, ["init", str(game)], catch_exceptions=False).output
    assert ("CI cannot install" in said) == bool(source.obstacle)
    steps = yaml.safe_load((folder.path / WORKFLOW).read_text())["jobs"]["play"]["steps"]
    (install,) = (step for step in steps if step.get("name") == "Install pytest-playtest")
    assert install["run"].endswith(command)
    assert "github.sha" not in str(steps)
    if shutil.which("actionlint"):
        subprocess.run(["actionlint", WORKFLOW], cwd=folder.path, check=True)


def test_init_warns_of_a_job_that_installs_by_name(folder):
    folder.write(f"game/{WORKFLOW}", "steps:\n  - run: pip install pytest-playtest\n")
    assert "by its name" in CliRunner().invoke(main, ["init", str(folder.add_game())]).output


def test_a_games_text_cannot_form_a_workflow_command():
    error = ScriptError(message="a%0A\r\n::stop-commands::x ##[error]\x1b[2J", file="res://a,b:.gd")
    assert annotation(error, Path("/top/game"), Path("/top")) == (
        "::error title=Script error,file=game/a%2Cb%3A.gd,line=1::"
        "res://a,b:.gd:0: a%250A : :stop-commands: :x \\x23#[error]\\x1b[2J"
    )
    outside = ScriptError(message="no", file="res://../../x.gd")
    assert "file=" not in annotation(outside, Path("/top/game"), Path("/top"))


def test_a_red_run_tells_its_line_its_engine_and_its_commit(folder):
    game = folder.add_game()
    settings = (game / "project.godot").read_text()
    features = 'config/features=PackedStringArray("4.3")\nconfig/name'
    (game / "project.godot").write_text(settings.replace("config/name", features))
    folder.write("test_tale.py", "def test_red(bot):\n    bot.explore(5)")
    folder.write("allure/environment.properties", "Branch=mine\nGodot=stale\n")
    commit = committed(folder.path)
    folder.env |= {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(folder.path)}
    folder.env["TALE_FAULT"] = "error_at_start"
    said = folder.pytest("--playtest-display=headless").stdout
    line = (game / "tale.gd").read_text().splitlines().index("\tnobody.queue_free()") + 1
    assert f"\n::error title=Script error,file=game/tale.gd,line={line}::res://tale.gd" in said
    assert "playtest: Um conto was made with Godot 4.3, and is played with 4." in said
    assert "godot   the game was made with Godot 4.3" in folder.summary("test_red")["diagnosis"]
    panel = (folder.path / "allure/environment.properties").read_text()
    assert re.match(rf"Branch=mine\nGame=Um conto\nGodot=4\.\S+\nCommit={commit}\n", panel)
