extends RefCounted
## Describes nodes and points to Python, and finds them again by their ids.

const PtJsonData := preload("../core/json_data.gd")
const PtLocate := preload("../core/locate.gd")
const PtWorld := preload("world.gd")

## The player's speed, in units a second. Distances are reported in seconds of walking.
var speed := 1.0

var _world: PtWorld
var _area := ""
var _described: Dictionary[String, Variant] = {}


func _init(world: PtWorld) -> void:
	_world = world


## Returns what copies of an object have in common: its scene, its script, or else its class.
static func kind_of(node: Node) -> String:
	var script: Script = node.get_script()
	var file := node.scene_file_path
	if file.is_empty() and script != null:
		file = script.resource_path
	return node.get_class() if file.is_empty() else file.get_file().get_basename()


## Forgets what the last observation described. Call it before each observation.
func begin(player_speed: float) -> void:
	speed = player_speed
	_area = _world.area()
	_described.clear()


## Returns a node or point as Python reads it, or {} if it has no position.
func describe(subject: Variant) -> Dictionary:
	var point: Variant = PtLocate.position_of(subject)
	var position: Variant = PtJsonData.position(point)
	if position == null:
		return {}
	var thing := {"position": position, "area": _area, "distance": 0.0}
	var distance := PtLocate.distance(_world.player, point)
	if is_finite(distance):
		thing["distance"] = snappedf(distance / speed, 0.01)
	if subject is Node:
		thing.merge({"id": PtLocate.path_of(subject), "kind": kind_of(subject)})
		if _world.clickables.part_of(subject) != null:
			thing["clickable"] = true
		if _world.player != null and subject.get_viewport() != _world.player.get_viewport():
			thing["inset"] = true
		var path: PackedStringArray = thing["id"].split("/").slice(-2)
		# A generated name such as "@StaticBody2D@63" means nothing to a reader.
		if subject.name.begins_with("@"):
			path[-1] = "%s %s" % [thing["kind"], subject.name.get_slice("@", 2)]
		thing["name"] = "/".join(path)
	else:
		thing["id"] = str(point.round())
		thing["name"] = thing["id"]
	_described[thing["id"]] = subject if subject is Node else point
	return thing


## Returns the node or point with this id, or else [param position] as a point, or null.
func find(id: String, position: Variant = null) -> Variant:
	var subject: Variant = _described.get(id)
	if typeof(subject) == TYPE_OBJECT:
		return subject if is_instance_valid(subject) else null
	if subject != null:
		return subject
	var node := PtLocate.node_at(_world.tree, id)
	return node if PtLocate.position_of(node) != null else PtLocate.from_array(position)
