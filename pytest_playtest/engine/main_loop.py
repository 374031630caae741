"""Refuses a game whose own main loop the hooks would displace."""

from pytest_playtest.engine.project.project import OVERRIDE_FILE, Project, ProjectError


def check_main_loop(project: Project) -> None:
    """Godot has one main loop, and the hooks are it. The game would break without its own."""
    kind = project.setting("application/run/main_loop_type")
    if kind and kind != "SceneTree":
        raise ProjectError(
            f"{project.name} has a main loop of its own, {kind}, and playtest cannot run one: its "
            "hooks take that place. Move what it does into an autoload. If the game can do without "
            f'it, put run/main_loop_type="SceneTree" under [application] in {OVERRIDE_FILE}.'
        )
