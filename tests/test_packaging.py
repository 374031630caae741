"""The package works where it is installed, with no checkout in sight."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from pytest_playtest.engine.install.finder import find_engine

ROOT = Path(__file__).parents[1]
SHIPPED = ("pytest_playtest", "godot_hooks", "examples/valley", "playthroughs")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--quiet")
LITTER = ("__pycache__", ".godot", "playtest-runs")


def run(*command, cwd=None):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "GIT_"))}
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 600}
    done = subprocess.run(command, cwd=cwd, env=inherited, check=False, **how)
    assert done.returncode == 0, done.stdout
    return done.stdout


def contents(folder):
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {name: (folder / name).read_bytes() for name in names if not {*name.parts} & {*LITTER}}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a Git repository, whether or not it is one itself."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(*LITTER))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-nm", "All"]):
        run("git", *words, cwd=folder)
    return folder


def demo_from(source, folder):
    """Install into a new virtualenv that borrows our libraries, and have it write the demo."""
    home = folder / "venv"
    venv.create(home, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    (libraries / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    run(home / "bin/python", "-m", "pip", "install", "--ignore-installed", *OFFLINE, source)
    demo = folder / "minha história"
    run(home / "bin/playtest", "demo", demo, cwd=folder)
    assert contents(demo / "valley") == contents(ROOT / "examples/valley")
    assert contents(demo / "playthroughs") == contents(ROOT / "playthroughs")
    hooks = libraries / "pytest_playtest/bundled/godot_hooks"
    assert contents(hooks) == contents(ROOT / "godot_hooks")
    return home / "bin/python", demo


def test_the_demo_plays_from_a_wheel(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("GODOT", str(find_engine(None, install=True, say=print).path))
    monkeypatch.setenv("PLAYTEST_CACHE", str(tmp_path / "cache"))
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, repository)
    python, demo = demo_from(*tmp_path.glob("*.whl"), tmp_path)
    # The other playthroughs are the same files that `make play` runs.
    pytest_words = ("-m", "pytest", "playthroughs/test_guide.py", "--playtest-display=headless")
    assert "1 passed" in run(python, *pytest_words, cwd=demo)


def test_a_git_url_installs_the_same(repository, tmp_path):
    python, demo = demo_from(f"git+{repository.as_uri()}", tmp_path)
    assert "test_farm.py" in run(python, "-m", "pytest", "playthroughs/", "--co", cwd=demo)
