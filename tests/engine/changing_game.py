"""A game of many small things, each of which can be edited, renamed or deleted."""

import base64
import json
import struct
from itertools import count

from engine_kit import SETTINGS, png, tiny_game, write

from pytest_playtest.engine.cache import remove

# It reports all that it can load, by every path and uid that there ever was.
MAIN = """extends Node
func _ready():
	var seen := {"files": _files("res://"), "classes": []}
	for entry in ProjectSettings.get_global_class_list():
		seen.classes.append("%s %s" % [entry["class"], entry.path])
	seen.classes.sort()
	for path in FileAccess.get_file_as_string("res://asked.json").split("\\n"):
		if path.begins_with("uid:"):
			var id := ResourceUID.text_to_id(path)
			seen[path] = ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else null
		else:
			seen[path] = _describe(load(path)) if ResourceLoader.exists(path) else null
	print("ANSWER ", JSON.stringify(seen))
	get_tree().quit()
func _files(folder):
	var found := Array(DirAccess.get_files_at(folder)).map(folder.path_join)
	for inner in DirAccess.get_directories_at(folder):
		found += _files(folder.path_join(inner))
	return found
func _describe(it):
	if it is Texture2D: return it.get_width()
	if it is Translation: return it.get_message("HI")
	if it is Script: return it.get_script_constant_map()
	if it is Mesh: return [it.get_aabb().size.x, it.surface_get_material(0).albedo_color.r]
	if it is PackedScene:
		var mesh = it.instantiate().get_child(0).mesh
		return [mesh.get_aabb().size.x, _describe(mesh.surface_get_material(0).albedo_texture)]
	return it and it.resource_name
"""
PLUGIN = """@tool
extends EditorPlugin
class Importer extends EditorImportPlugin:
	func _get_importer_name(): return "tale"
	func _get_visible_name(): return "Tale"
	func _get_recognized_extensions(): return PackedStringArray(["tale"])
	func _get_save_extension(): return "tres"
	func _get_resource_type(): return "Resource"
	func _get_preset_count(): return 0
	func _get_import_options(_path, _preset): return []
	func _can_import_threaded(): return false
	func _import(source, target, _options, _variants, _made):
		var tale := Resource.new()
		tale.resource_name = FileAccess.get_file_as_string(source.get_basename() + "s/end.txt")
		return ResourceSaver.save(tale, target + ".tres")
var importer := Importer.new()
func _enter_tree(): add_import_plugin(importer)
func _exit_tree(): remove_import_plugin(importer)
"""
WITH_PLUGIN = {
    "project.godot": SETTINGS
    + '[editor_plugins]\nenabled=PackedStringArray("res://addons/tale/plugin.cfg")\n',
    "addons/tale/plugin.gd": PLUGIN,
    "addons/tale/plugin.cfg": '[plugin]\nname="T"\ndescription=""\nauthor=""\nversion=""\n'
    'script="plugin.gd"\n',
}


def _uid(number):
    return "uid://c" + "".join("abcdefghij"[int(digit)] for digit in f"{number:010}")


def _gltf(number):
    picture = "data:image/png;base64," + base64.b64encode(png(number)).decode()
    points = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"name": "hull", "uri": picture}],
            "accessors": [points],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"byteLength": 36, "uri": "raw/points.bin"}],
        }
    )


# Each kind of thing is a few files, made from a number. The first is the one that is loaded.
KINDS = (
    {"art.png": png},
    {
        "art.png": png,
        "art.png.import": lambda n: (
            f'[remap]\nimporter="texture"\ntype="CompressedTexture2D"\nuid="{_uid(n)}"\n'
            f"[params]\nprocess/size_limit={n // 2 + 1}\n"
        ),
    },
    {"hero.gd": lambda n: f"class_name Hero{n}\nconst LIVES = {n}\n", "hero.gd.uid": _uid},
    {"text.csv": lambda n: f"keys,en,{'pt' if n % 2 else 'es'}\nHI,hi {n},oi {n}\n"},
    {
        "rock.obj": lambda n: f"mtllib paint.mtl\nusemtl a\nv 0 0 0\nv {n} 0 0\nv 0 1 0\nf 1 2 3\n",
        "paint.mtl": lambda n: f"newmtl a\nKd {n / 1000} 0 0\n",
    },
    {
        "ship.gltf": _gltf,
        "raw/points.bin": lambda n: struct.pack("<9f", 0, 0, 0, n, 0, 0, 0, 1, 0),
    },
    {"old.tale": str, "olds/end.txt": str},
)


class ChangingGame:
    def __init__(self, folder, chance, *, with_plugin, copies=6):
        self.folder, self._chance, self._numbers = folder, chance, count(2)
        self._things = {f"{n}-{k}": kind for n in range(copies) for k, kind in enumerate(KINDS)}
        self._asked = set()
        write(tiny_game(folder, MAIN), WITH_PLUGIN if with_plugin else {})
        for place, kind in self._things.items():
            for name in kind:
                self._edit(place, name)
        self._note()

    def change(self):
        """Does something to most things, and says what."""
        done = []
        for place, kind in self._things.items():
            name = self._chance.choice(list(kind))
            act = self._chance.choice(
                [self._edit, self._edit, self._rename, self._delete, self._hide, None]
            )
            if act:
                act(place, name)
                done.append(f"{act.__name__} {place}/{name}")
        self._note()
        return done

    def _edit(self, place, name):
        number = next(self._numbers)
        self._asked.add(_uid(number))
        write(self.folder / place, {name: self._things[place][name](number)})

    def _rename(self, place, name):
        file, prefix = self.folder / place / name, f"n{next(self._numbers)}"
        sidecars = list(file.parent.glob(f"{file.name}.*"))
        for it in (file, *self._chance.choice([sidecars, []])):
            if it.exists():
                it.rename(it.with_name(prefix + it.name))

    def _delete(self, place, name):
        remove(self.folder / place / name)

    def _hide(self, place, _name):
        mark = self.folder / place / ".gdignore"
        mark.unlink() if mark.exists() else mark.touch()

    def _note(self):
        for file in self.folder.glob("[0-9]*/*.*"):
            path = f"res://{file.relative_to(self.folder).as_posix()}"
            if file.suffix == ".csv":
                self._asked |= {f"{path[:-3]}{to}.translation" for to in ("en", "pt", "es")}
            elif file.suffix not in (".import", ".uid"):
                self._asked.add(path)
        write(self.folder, {"asked.json": "\n".join(sorted(self._asked))})
