"""The commands that prepare a machine or a game for testing: `install`, `demo` and `init`."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

import click

from pytest_playtest.cli.parameters import game_argument, path_type
from pytest_playtest.cli.terminal import say, say_rows
from pytest_playtest.core import assets
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.git import ask_git
from pytest_playtest.core.shell import quoted
from pytest_playtest.core.text import one_line
from pytest_playtest.core.user_files import edit_file, with_lines, write_files, write_missing
from pytest_playtest.run.options import ADAPTER, OUTPUT, PLAYTHROUGHS

_WORKFLOW = ".github/workflows/playtest.yml"
_INSTRUCTIONS = f"{PLAYTHROUGHS}/AGENTS.md"
_IGNORES_DOT_ENV = re.compile(r"^(\*|\*\*/)?\.env\*? *\r?$", re.MULTILINE)
_INSTALLS_BY_NAME = re.compile(rb"pip install pytest-playtest\s*$", re.MULTILINE)
_NOT_COPIED = re.compile(r"\.godot|__pycache__|\.env.*|playtest-runs")


@click.command()
@game_argument
@click.option("--with-deps", is_flag=True, help="also install what screenshots need, with apt")
def install(game: Path | None, with_deps: bool) -> None:
    """Install the version of Godot that GAME needs, if it is missing."""
    from pytest_playtest.engine.install.debian import install_system_packages
    from pytest_playtest.engine.install.finder import find_engine
    from pytest_playtest.engine.project.project import Project, find_project

    with suppress(SetupError):  # Outside a game, any engine will do.
        game = game or find_project(Path.cwd())
    project = Project.open(game) if game else None
    if with_deps:
        install_system_packages(say)
    engine = find_engine(None, install=True, say=say, project=project, retry=True)
    say(f"Godot {engine.version} is ready: {engine.path}")


@click.command()
@click.argument("folder", metavar="DIR", type=path_type)
def demo(folder: Path) -> None:
    """Copy the example game and its tests into DIR, to try them out."""
    game = assets.example_folder()
    for name in (game.name, PLAYTHROUGHS, "pytest.ini"):
        if (folder / name).exists() or (folder / name).is_symlink():
            raise SetupError(f"{folder / name} is in the way. Choose a new or empty folder.")
    settings = f"[pytest]\ntestpaths = {PLAYTHROUGHS}\nplaytest_game = {game.name}\n"
    files = {folder / "pytest.ini": settings.encode()}
    for source in (game, assets.playthroughs_folder()):
        for file in filter(Path.is_file, source.rglob("*")):
            inner = file.relative_to(source.parent)
            if not any(map(_NOT_COPIED.fullmatch, inner.parts)):
                files[folder / inner] = file.read_bytes()
    write_files(files)
    say(f"The game is in {folder / game.name}, and its tests in {folder / PLAYTHROUGHS}. Next:")
    say(f"  cd {quoted(str(folder))}\n  pytest {PLAYTHROUGHS}/")


@click.command()
@game_argument
@click.option(
    "--editor", is_flag=True, help="also add an addon that shows TEST when you press Play"
)
@click.option("--agents", is_flag=True, help="also write instructions for a coding agent")
def init(game: Path | None, editor: bool, agents: bool) -> None:
    """Write a starter adapter, a first test and a CI job for GAME.

    The adapter is a GDScript file that tells the bot what the game wants. No file is overwritten,
    and Godot neither imports nor exports the new ones. `.env` is added to .gitignore.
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
        "player": found.player or "not found; return it from the adapter's player()",
        "dialogue": found.dialogue_addon
        or "no known addon; the bot reads dialogue from the screen",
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
        folder / PLAYTHROUGHS / ADAPTER: _rendered("adapter.gd", game=found),
        folder / PLAYTHROUGHS / "test_first.py": _rendered("test_first.py"),
        find_config(folder)[0] or folder / "pytest.ini": _rendered("pytest.ini"),
        folder / OUTPUT / ".gdignore": "",
        folder / OUTPUT / ".gitignore": "*\n",
        top / _WORKFLOW: _rendered(
            "workflow.yml", origin=origin, preset=desktop_preset(project), **job
        ),
        **(addon_files(folder) if editor else {}),
        **({folder / _INSTRUCTIONS: _rendered("AGENTS.md")} if agents else {}),
    }
    written = write_missing(files)
    for file in files:
        say(f"  {'wrote' if file in written else 'kept ':<6} {_short_path(file)}")
    _ignore_dot_env(top)
    if had_workflow and _INSTALLS_BY_NAME.search((top / _WORKFLOW).read_bytes()):
        say(
            f"\n{_WORKFLOW} installs pytest-playtest by its name, under which anyone could publish "
            "a package. Delete that file and run `playtest init` again."
        )
    elif origin.obstacle and not had_workflow:
        say(_ci_install_advice(origin.requirement, origin.obstacle))
    if editor and enable_addon(folder):
        say("\nThe addon is enabled in project.godot. If the editor is open, reload the project.")
    if agents:
        say(f"\nTell your coding agent to read {_INSTRUCTIONS}.")
    elif not (folder / _INSTRUCTIONS).exists():
        say("\nWith --agents, this also writes instructions that teach a coding agent to play.")
    steps = [] if folder == Path.cwd() else [f"cd {quoted(_short_path(folder))}"]
    say("\n  ".join(["\nNext:", *steps, f"pytest {PLAYTHROUGHS}/", "playtest check"]))


def _ignore_dot_env(top: Path) -> None:
    """Keep every .env, which may contain API keys, out of Git by a line in the top .gitignore."""
    file = top / ".gitignore"

    def with_the_line(text: str) -> str:
        if "\0" in text:
            raise SetupError(f"Git cannot read {file}. Save it as UTF-8, and run this again.")
        return text if _IGNORES_DOT_ENV.search(text) else with_lines(text, ".env")

    if edit_file(file, with_the_line):
        say(f"  added  .env to {_short_path(file)}")
    for name in ask_git(top, "ls-files", "--", ":(glob)**/.env").splitlines():
        say(f"\nGit already tracks {name}. Run `git rm --cached` on it, and change its keys.")


def _ci_install_advice(requirement: str, obstacle: str) -> str:
    source = f", {requirement}," if requirement else ""
    return (
        f"\nCI cannot install pytest-playtest yet: its source{source} {obstacle}.\n"
        f'In {_WORKFLOW}, have the step "Install pytest-playtest" run one of these:\n'
        "  pip install git+https://HOST/OWNER/REPOSITORY@COMMIT\n"
        "  pip install ./WHEEL    (make it with `pip wheel --no-deps SOURCE`, and commit it)"
    )


def _main_branches(top: Path) -> list[str]:
    """Return the branches to test on a push. Others are tested by their pull requests."""
    if default := ask_git(top, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"):
        return [default.removeprefix("origin/")]
    return sorted({"main", "master", ask_git(top, "branch", "--show-current") or "main"})


def _rendered(template: str, **values: object) -> str:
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


def _short_path(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
