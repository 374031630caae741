"""Our uses of Git only read the user's repository, of any kind, however we were started."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from click.testing import CliRunner

from pytest_playtest import PlaythroughFailed
from pytest_playtest.cli import main, origin
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.git import ask_git
from pytest_playtest.workflows.bisecting import bisection
from pytest_playtest.workflows.bisecting.bisection import PytestResult
from pytest_playtest.workflows.bisecting.clone import Clone

# Godot does not import a .txt file, so a commit that changes one is played with no new import.
LFS = {".gitattributes": "*.txt filter=lfs diff=lfs merge=lfs -text\n"}
SETTINGS = """
[user]
name = Test
email = test@example.invalid
[protocol "file"]
allow = always
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
"""
GAME = {
    "project.godot": 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n',
    "main.tscn": '[gd_scene format=3]\n[ext_resource type="Script" path="res://main.gd" id="1"]\n'
    '[node name="Main" type="Node"]\nscript = ExtResource("1")\n',
    "main.gd": "extends Node\nfunc _ready():\n"
    '\tget_node_or_null(FileAccess.get_file_as_string("res://art/path.txt")).get_name()\n',
    "test_start.py": 'def test_start(bot):\n    bot.reach("main")\n',
    "pytest.ini": "[pytest]\naddopts = --junitxml=junit.xml --alluredir=allure\n",
}


@pytest.fixture(autouse=True)
def own_git_settings(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    (tmp_path / "gitconfig").write_text(SETTINGS)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def git(folder, *words):
    done = subprocess.run(
        ["git", "-C", folder, *words], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def commit(folder, files=None):
    if not (folder / ".git").exists():
        git(folder.parent, "init", "-q", folder)
    for name, text in (files or {}).items():
        (folder / name).write_text(text)
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-qm", "Change")
    return git(folder, "rev-parse", "HEAD")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_bisect_by_an_alias_in_a_worktree_plays_the_lfs_files_of_a_submodule(tmp_path):
    (user := tmp_path / "user").mkdir()
    art, game, tree = tmp_path / "art", user / "game", user / "minha árvore"
    git(tmp_path, "lfs", "install", "--skip-repo")
    commit(art, LFS | {"path.txt": "."})
    commit(game, GAME)
    git(game, "worktree", "add", "-qb", "work", tree)
    git(tree, "submodule", "add", art.as_uri(), "art")
    good = commit(tree)
    commit(tree / "art", {"path.txt": "Gone"})  # Never pushed.
    bad = commit(tree)
    commit(tree)
    (tree / "staged.txt").write_text("staged")
    git(tree, "add", "staged.txt")
    (tree / "main.gd").write_text(GAME["main.gd"] + "# Not committed.\n")
    before = contents(user)
    alias = f"alias.blame-game=!{shlex.quote(sys.executable)} -m pytest_playtest.cli bisect"
    said = git(tree, "-c", alias, "blame-game", "--good", good, "test_start.py")
    assert bad in said.splitlines()[-1]
    assert contents(user) == before


@pytest.fixture
def search(tmp_path, monkeypatch):
    """Bisects with a quick test in place of a playthrough: one file must not say "broken"."""
    monkeypatch.setenv("PLAYTEST_CACHE", str(tmp_path / "cache"))

    def searching(game, good, file="state.txt"):
        def play(arguments):
            folder = Path(arguments[0].partition("=")[2]) if arguments else game
            state = (folder / file).read_text() if arguments else ""
            assert state.startswith(("fine", "broken")) or not arguments
            failures = {"same": state} if state.startswith("broken") else {}
            settings = ({"game": str(game)},)
            return PytestResult(
                status=len(failures), output="", settings=settings, failures=failures
            )

        monkeypatch.setattr(bisection, "play", play)
        before = contents(game)
        try:
            return bisection.bisect(good, "HEAD", [], print).split()[0]
        finally:
            assert contents(game) == before

    return searching


def history(folder, files=None):
    states = ("fine 0", "fine 1", "fine 2", "broken 3", "broken 4")
    return [commit(folder, (files or {}) | {"state.txt": state}) for state in states]


def test_only_the_same_failure_makes_a_commit_bad():
    for failures, verdict in [({"same": ""}, "bad"), ({"other": ""}, "skip"), ({}, "skip")]:
        played = PytestResult(status=1, output="", settings=(), failures=failures)
        assert played.verdict({"same"})[0] == verdict


def test_the_variables_of_a_hook_lead_nowhere(tmp_path, monkeypatch, search):
    commits, other = history(game := tmp_path / "game"), tmp_path / "other"
    commit(other)
    before = contents(other)
    (game / "state.txt").write_text("not committed")
    for name, path in {
        "GIT_DIR": other / ".git",
        "GIT_COMMON_DIR": other / ".git",
        "GIT_WORK_TREE": other,
        "GIT_INDEX_FILE": game / ".git/index",
        "GIT_OBJECT_DIRECTORY": other / ".git/objects",
    }.items():
        monkeypatch.setenv(name, str(path))
    assert ask_git(game, "rev-parse", "HEAD") == commits[-1]
    assert search(game, commits[0]) == commits[3]
    assert contents(other) == before


@pytest.mark.parametrize("kind", ["--filter=blob:none", "--filter=tree:0", "--depth=4"])
def test_what_a_clone_lacks_is_fetched_into_ours(tmp_path, search, kind):
    commits, game = history(tmp_path / "remote"), tmp_path / "game"
    git(tmp_path, "clone", "-q", "--sparse", kind, (tmp_path / "remote").as_uri(), game)
    unfetched = commit(tmp_path / "remote")
    with pytest.raises(SetupError, match="has no commit"):
        search(game, unfetched)
    assert search(game, commits[1]) == commits[3]


def test_lfs_files_come_from_the_remote_and_a_commit_without_them_is_skipped(tmp_path, search):
    remote, game = tmp_path / "remote", tmp_path / "game"
    git(tmp_path, "lfs", "install", "--skip-repo")
    commits = history(remote, LFS)
    git(tmp_path, "clone", "-q", remote.as_uri(), game)
    git(tmp_path, "lfs", "install", "--skip-repo", "--skip-smudge")
    git(tmp_path, "config", "--global", "core.hooksPath", game / "hooks")
    assert search(game, commits[0]) == commits[3]
    next(it for it, data in contents(remote / ".git/lfs").items() if data == b"fine 2").unlink()
    with pytest.raises(PlaythroughFailed, match=f"skipped.*\n{commits[3]}.*\n{commits[2]} Change$"):
        search(game, commits[0])


def test_submodules_are_nested_removed_or_never_fetched_as_the_user_has_them(tmp_path):
    inner, outer, private, remote = (tmp_path / it for it in ("in", "out", "private", "remote"))
    for folder in (inner, outer, private, remote):
        commit(folder, {"name": folder.name})
    git(outer, "submodule", "add", "../in", "inner")
    commit(outer)
    git(remote, "submodule", "add", "../out", "an addon")
    git(remote, "submodule", "add", "../private", "private")
    old = commit(remote)
    git(remote, "rm", "-q", "an addon")
    new = commit(remote)
    git(tmp_path, "clone", "-q", remote, game := tmp_path / "game")
    private.rename(tmp_path / "out of reach")
    before, clone = contents(game), Clone.create(tmp_path / "clone", game)
    for at, names in [(old, "in out remote"), (new, "remote"), (old, "in out remote")]:
        clone.check_out(at)
        assert sorted(file.read_text() for file in clone.folder.rglob("name")) == names.split()
    assert contents(game) == before


def test_a_game_that_is_a_submodule_is_bisected_by_its_own_commits(tmp_path, monkeypatch, search):
    commits, studio = history(tmp_path / "remote"), tmp_path / "studio"
    commit(studio)
    git(studio, "submodule", "add", "../remote", "game")
    before = contents(studio)
    monkeypatch.setenv("GIT_DIR", str(studio / ".git/modules/game"))
    assert search(studio / "game", commits[0]) == commits[3]
    assert contents(studio) == before


def test_a_repository_of_another_owner_is_reported_with_gits_cure(tmp_path, monkeypatch, search):
    commits = history(game := tmp_path / "game")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(SetupError, match=r"--add safe\.directory"):
        search(game, commits[0])
    record = json.dumps({"url": game.as_uri(), "dir_info": {}})
    installed = SimpleNamespace(read_text=lambda _: record)
    monkeypatch.setattr(origin, "distribution", lambda _: installed)
    assert "--add safe.directory" in origin.own_origin(game).obstacle
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert search(game, commits[0]) == commits[3]


def test_the_job_checks_out_the_lfs_files_of_submodules(tmp_path):
    art, game = tmp_path / "art", tmp_path / "game"
    commit(art)
    git(art, "lfs", "install", "--local")
    commit(art, LFS | {"path.txt": "."})
    commit(game, GAME)
    git(game, "submodule", "add", art.as_uri(), "art")
    commit(game)
    CliRunner().invoke(main, ["init", str(game)], catch_exceptions=False)
    job = yaml.safe_load((game / ".github/workflows/playtest.yml").read_text())["jobs"]["play"]
    first, checkout, *_ = job["steps"]
    assert (checkout["with"]["lfs"], checkout["with"]["submodules"]) == (True, "recursive")
    subprocess.run(["sh", "-ec", first["run"]], cwd=tmp_path, check=True)
    git(tmp_path, "clone", "-q", "--recurse-submodules", game, "runner")
    assert (tmp_path / "runner/art/path.txt").read_text() == "."
