"""Locates the files that ship beside the Python code, in a wheel or in a checkout."""

from pathlib import Path

_BUNDLED = Path(__file__).resolve().parents[1] / "bundled"
_ROOT = _BUNDLED if _BUNDLED.is_dir() else _BUNDLED.parents[1]


def hooks_folder() -> Path:
    """Return the folder of the GDScript that runs inside the game."""
    return _ROOT / "godot_hooks"


def example_folder() -> Path:
    """Return the folder of the example game."""
    return _ROOT / "examples" / "valley"


def playthroughs_folder() -> Path:
    """Return the folder of the example game's adapter and playthroughs."""
    return _ROOT / "playthroughs"
