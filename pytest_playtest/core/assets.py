"""Where the files that ship beside the Python code are, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def hooks_folder() -> Path:
    """The GDScript that runs inside the game."""
    return _root() / "godot_hooks"


def example_folder() -> Path:
    """The example game."""
    return _root() / "examples" / "valley"


def playthroughs_folder() -> Path:
    """The example game's adapter and playthroughs."""
    return _root() / "playthroughs"


def _root() -> Path:
    bundled = _PACKAGE / "bundled"
    return bundled if bundled.is_dir() else _PACKAGE.parent
