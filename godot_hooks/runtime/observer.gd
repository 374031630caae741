extends RefCounted
## Builds the Observation and Facts that Python gets after each step.
##
## This class uses only the adapter and the scene tree. bot_observer.gd adds what the senses see.

const PtGameTime := preload("../core/game_time.gd")
const PtJsonData := preload("../core/json_data.gd")
const PtLocate := preload("../core/locate.gd")
const PtWorld := preload("../observe/world.gd")

## The first frame on which there was a player or a world to play in, or -1.
var gameplay_began := -1

var _world: PtWorld
var _mode := "busy"


func _init(world: PtWorld) -> void:
	_world = world


## Returns the game's mode. Unless [param fresh], the answer may be some frames old.
func mode(fresh := false) -> String:
	if fresh:
		var answer := _world.adapter.mode()
		_mode = answer if answer else _world.mode()
	return _mode


## Sets [member gameplay_began] if this is that frame.
func look_for_gameplay() -> void:
	if _world.player != null or mode() == "world":
		gameplay_began = PtGameTime.frame()


## Returns {"observation", "facts"}.
func observe() -> Dictionary:
	var now := PtGameTime.frame()
	var seen := {"frame": now, "stage": _world.stage(), "area": _world.area()}
	seen["scene"] = _world.scene(_world.player)
	seen["mode"] = mode(true)
	seen["paused"] = _world.tree.paused
	seen["gameplay_frames"] = 0 if gameplay_began < 0 else now - gameplay_began
	seen["position"] = PtJsonData.position(PtLocate.position_of(_world.player))
	for method: String in ["chapter", "quest", "hand"]:
		seen[method] = _world.adapter.text(method)
	for method: String in ["items", "meters", "clock"]:
		seen[method] = _world.adapter.amounts(method)
	seen["facts"] = PtJsonData.data(_world.adapter.table("facts"))
	return {"observation": seen, "facts": {}}
