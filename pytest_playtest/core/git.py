"""Runs Git on the repository that contains a folder, whatever the environment points Git at."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import OUR_SECRETS
from pytest_playtest.core.text import one_line

# Git sets these for an alias or a hook, and they outrank `git -C`.
_REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)  # fmt: skip
# In a partial clone even a query may fetch objects. Older Gits know only the second variable.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


class GitError(SetupError):
    """Git failed or is not installed. The message has Git's own words, which often name a cure."""


def without_repository(environ: Mapping[str, str]) -> dict[str, str]:
    """Return the environment without the variables that point Git at one repository."""
    return {name: value for name, value in environ.items() if name not in _REPOSITORY_VARIABLES}


def run_git(folder: Path, *arguments: str | Path, may_fetch: bool = False) -> str:
    """Return Git's output, or raise GitError. Set `may_fetch` only for playtest's own clones."""
    # Other secrets stay: Git's credential helpers and ssh read them.
    environment = {k: v for k, v in without_repository(os.environ).items() if k not in OUR_SECRETS}
    environment |= {"GIT_LFS_SKIP_SMUDGE": "0"} if may_fetch else _NO_FETCHING
    try:
        ended = subprocess.run(
            ["git", "-C", folder, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            check=False,
        )
    except OSError as error:
        raise GitError(f"Git cannot be run: {error.strerror}. Install it on PATH.") from None
    if ended.returncode:
        reason = one_line(ended.stderr.decode(errors="replace"), 1000)
        raise GitError(f"Git failed in {folder}: {reason}")
    return ended.stdout.decode(errors="surrogateescape").strip()


def ask_git(folder: Path, *arguments: str | Path) -> str:
    """Return Git's output, or "" if Git fails or is not installed."""
    try:
        return run_git(folder, *arguments)
    except GitError:
        return ""
