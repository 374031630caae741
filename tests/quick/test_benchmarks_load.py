"""CI runs no benchmark, so this notices when one imports a name that has moved."""

import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
LOAD = "import runpy, sys; [runpy.run_path(file) for file in sys.argv[1:]]"


@pytest.mark.parametrize("folder", [".", "corpus", "history"])
def test_each_script_can_be_imported(folder):
    scripts = list((BENCHMARKS / folder).glob("*.py"))
    command = [sys.executable, "-c", LOAD, *scripts]
    done = subprocess.run(command, cwd=BENCHMARKS / folder, capture_output=True, check=False)
    assert len(scripts) > 3
    assert done.returncode == 0, done.stderr.decode()
