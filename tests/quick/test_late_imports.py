"""A recorded test starts without the bot's rules, memory, models, search or diagnoses."""

import re
import subprocess
import sys

# Every order to the hooks carries what is believed of the keys, so beliefs are always needed.
LATE = r"pytest_playtest\.(?:agent\.(?!beliefs)|assist|diagnosis|run\.search)[\w.]*"


def test_starting_a_run_imports_none_of_them():
    modules = "playthrough", "bot", "dashboard", "replay.screenshots"
    imports = "".join(f"import pytest_playtest.run.{name}; " for name in modules)
    command = [sys.executable, "-c", f"{imports}import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "pytest_playtest.run.playback.player" in loaded
    assert re.findall(LATE, loaded) == []
