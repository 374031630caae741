"""An error for which the engine names no file is put down to the right script."""

from engine_kit import script, tiny_game, write

from pytest_playtest.report import read_run

SPRITE = "extends Sprite2D\n"
LATE = script("call_deferred('gone')")


def scene(script_path, *nodes):
    return "\n".join(
        [
            "[gd_scene format=3]",
            f'[ext_resource type="Script" path="res://{script_path}" id="1"]',
            *nodes,
            'script = ExtResource("1")\n',
        ]
    )


def test_the_script_at_fault_is_named(play, godot, tmp_path):
    main = script(
        "add_child(load('res://rooms/room.tscn').instantiate())",
        "add_child(load('res://rooms/hall.tscn').instantiate())",
        "load('res://rooms/hero.gd').new()._ready()",
        "load('res://rooms/twin.gd').new()._ready()",
        "Timer.new().set_script(load('res://lamp.gd'))",
    )
    files = {
        "attic/.gdignore": "",
        "attic/old/hero.gd": LATE,
        "rooms/hero.gd": LATE,
        "rooms/twin.gd": LATE,
        "other/twin.gd": LATE,
        "lamp.gd": SPRITE,
        "door.gd": SPRITE,
        "unused.gd": SPRITE,
        "a_draft.tscn": scene("unused.gd", '[node name="Draft" type="Control"]'),
        "rooms/room.tscn": scene(
            "lamp.gd",
            '[node name="Room" type="Node"]',
            '[node name="Lamp" type="Control" parent="."]',
        ),
        "base.tscn": '[gd_scene format=3]\n[node name="Base" type="Node"]\n'
        '[node name="Door" type="Node3D" parent="."]\n',
        "rooms/hall.tscn": scene(
            "door.gd",
            '[ext_resource type="PackedScene" path="res://base.tscn" id="2"]',
            '[node name="Hall" instance=ExtResource("2")]',
            '[node name="Door" parent="." index="0"]',
        ),
    }
    game = write(tiny_game(tmp_path / "game", main), files)
    with play("errors", game=game, godot=godot.path, allow_errors=["."]) as run:
        run.bot.reach("main")
    lamp, door, by_code, hero, twin = (it.error for it in read_run(run.folder).allowed_errors)
    assert (lamp.file, door.file, hero.file) == (
        "res://lamp.gd",
        "res://door.gd",
        "res://rooms/hero.gd",
    )
    assert '"Lamp" of res://rooms/room.tscn' in lamp.message
    assert (by_code.file, by_code.line) == ("res://main.gd", 7)
    assert twin.file == ""
    assert "res://other/twin.gd or res://rooms/twin.gd" in twin.message
