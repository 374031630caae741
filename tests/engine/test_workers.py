"""The engine's worker threads are cut down only where the game cannot miss them."""

from engine_kit import SETTINGS, answer, answering, start, tiny_game, write

from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.project.private_copy import playable_copy
from pytest_playtest.engine.project.project import Project
from pytest_playtest.engine.threads import limit_workers

WORKERS = 'ProjectSettings.get_setting("threading/worker_pool/max_threads")'
BAKE = (
    "var region = NavigationRegion3D.new()",
    "region.navigation_mesh = NavigationMesh.new()",
    "var ground = MeshInstance3D.new()",
    "ground.mesh = PlaneMesh.new()",
    "region.add_child(ground)",
    "region.add_child(RigidBody3D.new())",
    "add_child(region)",
    "region.bake_navigation_mesh(true)",
    "await region.bake_finished",
    "await get_tree().physics_frame",
)


def test_workers_are_left_to_a_game_that_may_need_them(godot, tmp_path):
    game = tiny_game(tmp_path / "game")

    def workers(*lines):
        write(game, {"main.gd": answering(WORKERS, *lines)})
        project = Project.open(game)
        with playable_copy(project, godot, overrides={}, say=print) as copy:
            limit_workers(copy, project)
            environment = Profile(tmp_path / "perfil").environment()
            return answer(start(godot, copy.folder, tmp_path / "log", environment))

    assert workers(*BAKE) == 1
    assert workers('ResourceLoader.load_threaded_request("res://main.tscn")') == 2
    assert workers("print(WorkerThreadPool)") == -1
    write(game, {"project.godot": SETTINGS + "[threading]\nworker_pool/max_threads=5\n"})
    assert workers() == 5
