extends RefCounted
## Reads the state that a replay compares. It asks no adapter, because a blind replay has none.

const PtJsonData := preload("../core/json_data.gd")
const PtLocate := preload("../core/locate.gd")
const PtVariables := preload("../observe/variables.gd")
const PtWorld := preload("../observe/world.gd")

const MOST_NODES := 3000
const MOST_VALUES := 20_000

var _world: PtWorld
var _variables := PtVariables.new(true)


func _init(world: PtWorld) -> void:
	_world = world


## Returns the variables of the game's autoloads, scene root and player, and the player's position.
func brief(player: Node) -> Dictionary:
	var values := {}
	for node: Node in _world.tree.root.get_children() + ([player] if player != null else []):
		if node == player or not _belongs_to_an_addon(node):
			_read_node(node, PtJsonData.name_of(node), values)
	values["scene"] = _world.scene(player)
	values["paused"] = _world.tree.paused
	values["player's position"] = PtJsonData.position(PtLocate.position_of(player))
	return values


## Returns the variables, position and text of every node, those nearest the root first.
func whole() -> Dictionary:
	var values := {}
	var queue: Array[Array] = [[_world.tree.root, ""]]
	var next := 0
	while next < queue.size() and values.size() < MOST_VALUES:
		var parent: Array = queue[next]
		next += 1
		for node: Node in parent[0].get_children().slice(0, MOST_NODES - queue.size() + 1):
			var name: String = PtJsonData.name_of(node)
			if name != node.name:
				name += "[%d]" % node.get_index(false)
			queue.append([node, parent[1].path_join(name)])
			_read_whole(node, queue[-1][1], values)
	return values


## Returns a hash of the adapter's own variables.
func adapters_memory() -> String:
	var adapter := _world.adapter.script_node
	var kept := {}
	for property: Dictionary in adapter.get_property_list() if adapter != null else []:
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			kept[property["name"]] = PtJsonData.data(adapter.get(property["name"]))
	return JSON.stringify(kept).md5_text().left(12)


## Returns the child indexes from the root to a node. Generated names may differ between runs.
static func address_of(node: Node) -> Array:
	var address := []
	while is_instance_valid(node) and node.get_parent() != null:
		address.push_front(node.get_index(true))
		node = node.get_parent()
	return address


static func node_at(root: Node, address: Array) -> Node:
	var node := root
	for index: int in address:
		if index >= node.get_child_count(true):
			return null
		node = node.get_child(index, true)
	return null if node == root else node


func _belongs_to_an_addon(node: Node) -> bool:
	var script: Script = node.get_script()
	return script != null and "/addons/" in script.resource_path


func _read_node(node: Node, name: String, values: Dictionary) -> void:
	if node.get_script() != null:
		values[name] = true
		_variables.read(node, name, values)


func _read_whole(node: Node, path: String, values: Dictionary) -> void:
	values[path] = true
	_read_node(node, path, values)
	if node is Node2D or node is Node3D:
		if node.position:
			values[path + ".position"] = PtJsonData.position(node.position)
	elif node is Label or node is RichTextLabel:
		values[path + ".text"] = node.text.left(PtVariables.LONGEST_TEXT)
	if (node is CanvasItem or node is Node3D or node is CanvasLayer) and not node.visible:
		values[path + ".visible"] = false
