"""`playtest init`."""

import os
import re
import shlex
from pathlib import Path

import click

from pytest_playtest.cli.shared import game_argument, say, say_rows
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.git import ask_git
from pytest_playtest.core.shell import quoted
from pytest_playtest.core.text import one_line
from pytest_playtest.core.user_files import edit_file, with_lines, write_missing
from pytest_playtest.run.options import ADAPTER, OUTPUT, PLAYTHROUGHS

_WORKFLOW = ".github/workflows/playtest.yml"
_INSTRUCTIONS = f"{PLAYTHROUGHS}/AGENTS.md"
_IGNORES_DOT_ENV = re.compile(r"^(\*|\*\*/)?\.env\*? *\r?$", re.MULTILINE)
_BY_NAME = re.compile(rb"pip install pytest-playtest\s*$", re.MULTILINE)


@click.command()
@game_argument
@click.option(
    "--editor", is_flag=True, help="also add the addon that puts TEST on the editor's Play"
)
@click.option("--agents", is_flag=True, help="also write instructions for a coding agent")
def init(game: Path | None, editor: bool, agents: bool) -> None:
    """Write a starter adapter, a first test and a CI job for GAME.

    No file is overwritten, and Godot neither imports nor exports any of them. A line in .gitignore
    keeps .env out of Git.
    """
    from pytest_playtest.cli.origin import own_origin
    from pytest_playtest.cli.pytest_config import find_config
    from pytest_playtest.cli.survey import survey
    from pytest_playtest.dev.addon import addon_files, enable_addon
    from pytest_playtest.engine.project.presets import desktop_preset
    from pytest_playtest.engine.project.project import Project, find_project

    project = Project.open(game or find_project(Path.cwd()))
    folder, found = project.folder, survey(project)
    say(f"{found.name}, in {folder}")
    rows = {
        "autoloads": ", ".join(found.autoloads) or "none",
        "actions": ", ".join(found.actions) or "only the built-in ones",
        "player": found.player or "not found; name it in player() in the adapter",
        "dialogue": found.dialogue_addon or "no known addon; it is inferred from the screen",
    }
    say_rows(rows.items(), 10)
    say("")
    # GitHub reads workflows only at the top of a repository.
    top = next((it for it in (folder, *folder.parents) if (it / ".git").exists()), folder)
    origin, had_workflow = own_origin(top), (top / _WORKFLOW).is_file()
    job = {"folder": folder.relative_to(top).as_posix(), "branches": _main_branches(top)}
    files = {
        folder / PLAYTHROUGHS / ".gdignore": "",
        folder / PLAYTHROUGHS / ".gitignore": "__pycache__/\n",
        folder / PLAYTHROUGHS / ADAPTER: _filled("adapter.gd", game=found),
        folder / PLAYTHROUGHS / "test_first.py": _filled("test_first.py"),
        find_config(folder)[0] or folder / "pytest.ini": _filled("pytest.ini"),
        folder / OUTPUT / ".gdignore": "",
        folder / OUTPUT / ".gitignore": "*\n",
        top / _WORKFLOW: _filled(
            "workflow.yml", origin=origin, preset=desktop_preset(project), **job
        ),
        **(addon_files(folder) if editor else {}),
        **({folder / _INSTRUCTIONS: _filled("AGENTS.md")} if agents else {}),
    }
    written = write_missing(files)
    for file in files:
        say(f"  {'wrote' if file in written else 'kept ':<6} {_shown(file)}")
    _ignore_dot_env(top)
    if had_workflow and _BY_NAME.search((top / _WORKFLOW).read_bytes()):
        say(
            f"\n{_WORKFLOW} installs pytest-playtest by its name, under which anyone could publish "
            "a package. Delete that file and run `playtest init` again."
        )
    elif origin.obstacle and not had_workflow:
        say(_how_to_reach(origin.requirement, origin.obstacle))
    if editor and enable_addon(folder):
        say("\nThe addon is enabled in project.godot. If the editor is open, reload the project.")
    if agents:
        say(
            f"\nTell your coding agent to read {_INSTRUCTIONS}, or name it in its own instructions."
        )
    elif not (folder / _INSTRUCTIONS).exists():
        say("\nWith --agents, this also writes instructions that teach a coding agent to play.")
    steps = [] if folder == Path.cwd() else [f"cd {quoted(_shown(folder))}"]
    say("\n  ".join(["\nNext:", *steps, f"pytest {PLAYTHROUGHS}/", "playtest check"]))


def _ignore_dot_env(top: Path) -> None:
    """That file holds API keys. One line at the top covers it in every folder."""
    file = top / ".gitignore"

    def with_the_line(text: str) -> str:
        if "\0" in text:
            raise SetupError(f"Git cannot read {file}. Save it as UTF-8, and run this again.")
        return text if _IGNORES_DOT_ENV.search(text) else with_lines(text, ".env")

    if edit_file(file, with_the_line):
        say(f"  added  .env to {_shown(file)}")
    for name in ask_git(top, "ls-files", "--", ":(glob)**/.env").splitlines():
        say(f"\nGit already tracks {name}. Run `git rm --cached` on it, and change its keys.")


def _how_to_reach(requirement: str, obstacle: str) -> str:
    source = f", {requirement}," if requirement else ""
    return (
        f"\nCI cannot install pytest-playtest yet: its source{source} {obstacle}.\n"
        f'In {_WORKFLOW}, have the step "Install pytest-playtest" run one of these:\n'
        "  pip install git+https://HOST/OWNER/REPOSITORY@COMMIT\n"
        "  pip install ./WHEEL    (make it with `pip wheel --no-deps SOURCE`, and commit it)"
    )


def _main_branches(top: Path) -> list[str]:
    """Other branches are played by their pull requests, and would else be played twice."""
    if default := ask_git(top, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"):
        return [default.removeprefix("origin/")]
    return sorted({"main", "master", ask_git(top, "branch", "--show-current") or "main"})


def _filled(template: str, **values: object) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "starter"),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    environment.filters["line"] = one_line
    environment.filters["shell"] = shlex.quote  # The job runs on Linux.
    return environment.get_template(f"{template}.jinja").render(values)


def _shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
