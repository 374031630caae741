"""Asks Git about a folder."""

import os
import subprocess
from pathlib import Path

from pytest_playtest.core.secrets import without_secrets

_SECONDS = 10


def ask_git(folder: Path, *arguments: str) -> str:
    """Git's answer; empty if there is none, or no repository, or no Git."""
    try:
        answer = subprocess.run(
            ["git", "-C", folder, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=without_secrets(os.environ),
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return answer.stdout.decode(errors="replace").strip()
