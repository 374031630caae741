extends RefCounted
## Says which things a press may have been meant for: under the pointer, or at the player's hand.

const PtPlaces := preload("../core/places.gd")
const PtSenses := preload("senses.gd")

const MOST_THINGS := 4
const MOST_TRIGGERS := 16
const LONGEST_RAY := 1000.0
const FEELERS: Array[String] = ["RayCast2D", "RayCast3D", "Area2D", "Area3D"]

var _senses: PtSenses
var _root: Window


func _init(senses: PtSenses) -> void:
	_senses = senses
	_root = senses.world.tree.root


## The things whose triggers are within [param reach] of the player.
func touching(reach: float, unlayered := []) -> Array:
	var player := _senses.world.player
	if player == null:
		return []
	var holds := func(area: Variant) -> bool:
		var is_alike: bool = PtPlaces.is_there(area) and (area is Node2D) == (player is Node2D)
		# A coin may stop monitoring at the first touch.
		var overlaps: bool = is_alike and area.monitoring and area.overlaps_body(player)
		return overlaps or (is_alike and _is_within(area, reach * 2))
	return _wholes(unlayered.filter(holds) + PtPlaces.triggers_near(player, reach, MOST_TRIGGERS))


## The nearest first.
func near(farthest: float) -> Array:
	var things := _senses.discovery.present().map(_senses.discovery.find)
	return _by_distance(things.filter(_is_within.bind(farthest)))


## One of these nodes, or none if all are further off.
func nearest(nodes: Array, farthest: float) -> Array:
	var things := nodes.filter(PtPlaces.is_shown).filter(_is_not_the_player)
	return _by_distance(things.filter(_is_within.bind(farthest))).slice(0, 1)


## The likeliest first: what the player's script points to, what it feels, and what is near.
## [param scripted] are the level's nodes that have a script.
func at_hand(size: float, farthest: float, scripted: Array) -> Array:
	var player := _senses.world.player
	if player == null:
		return []
	var felt := _by_distance(_wholes(_felt(player)) + touching(size * 1.5))
	var close := near(farthest)
	var named := _senses.state.nodes_named_by(player).filter(_is_a_thing).filter(
		_is_within.bind(farthest)
	)
	# A game may find what is in reach by distance alone, with no trigger.
	close = _by_distance(close + scripted.filter(_is_a_thing).filter(_is_within.bind(size * 5)))
	return _once(named + _wholes(_in_sight(player)) + felt + close).slice(0, MOST_THINGS)


## Those that listen to the pointer come first. [param point] is in the root viewport.
func under(point: Vector2) -> Array:
	var clickables := _senses.world.clickables.all()
	var hits := _hit_by_ray(_root, point, LONGEST_RAY) + _hit_flat(_root, null, point)
	var searched := [[_root, null]]
	for part: Node in clickables:
		var viewport := part.get_viewport()
		var layer: CanvasLayer = part.get_canvas_layer_node() if part is CanvasItem else null
		if not [viewport, layer] in searched:
			searched.append([viewport, layer])
			var local := point if viewport == _root else viewport.get_mouse_position()
			hits += _hit_flat(viewport, layer, local) + _hit_by_ray(viewport, local, LONGEST_RAY)
	hits = hits.filter(_is_not_the_player).filter(PtPlaces.is_shown)
	var heard := hits.filter(func(hit: Node) -> bool: return hit in clickables)
	heard.sort_custom(func(a: Node, b: Node) -> bool: return a.is_greater_than(b))
	var hovered := _root.gui_get_hovered_control()
	var listens := hovered != null and _senses.world.clickables.is_a_hotspot(hovered)
	return _once(([hovered] if listens else []) + heard + _wholes(hits)).slice(0, MOST_THINGS)


## Whether anything at this point listens to the pointer.
func hears(point: Vector2) -> bool:
	var clickables := _senses.world.clickables.all()
	return under(point).any(func(it: Node) -> bool: return it is Control or it in clickables)


## The option that a Control is, or is part of, as its id among the menus', or "".
func option_at(control: Node, by_pointer: bool) -> String:
	while control != null and not _senses.screen.controls.has(control):
		control = control.get_parent()
	var index := -1
	if control is PopupMenu:
		index = control.get_focused_item()
	elif control is ItemList:
		var chosen: Array = Array(control.get_selected_items()) + [-1]
		var pointer: Vector2 = control.get_local_mouse_position()
		index = control.get_item_at_position(pointer, true) if by_pointer else chosen[0]
	elif control is TabBar:
		index = control.get_tab_idx_at_point(control.get_local_mouse_position())
	return PtPlaces.path_of(control) + ("#%d" % index if index >= 0 else "")


## The Control under the pointer or with the focus, in whichever viewport has one that is an option.
func operated(by_pointer: bool) -> Node:
	var found: Node = null
	for control: Node in _senses.menus.on_screen():
		if control is PopupMenu:
			return control
		var viewport := control.get_viewport()
		var busy := (
			viewport.gui_get_hovered_control() if by_pointer else viewport.gui_get_focus_owner()
		)
		if busy != null and (busy == control or control.is_ancestor_of(busy)):
			found = control if found == null or found.is_ancestor_of(control) else found
	return found


func _hit_flat(viewport: Viewport, layer: CanvasLayer, point: Vector2) -> Array:
	var query := PhysicsPointQueryParameters2D.new()
	var canvas := viewport.get_canvas_transform() if layer == null else layer.get_final_transform()
	query.position = canvas.affine_inverse() * point
	query.canvas_instance_id = 0 if layer == null else layer.get_instance_id()
	query.collide_with_areas = true
	var hits := viewport.find_world_2d().direct_space_state.intersect_point(query)
	return hits.map(func(hit: Dictionary) -> Object: return hit.collider).filter(is_instance_valid)


func _hit_by_ray(viewport: Viewport, point: Vector2, length: float) -> Array:
	var camera := viewport.get_camera_3d()
	if camera == null:
		return []
	var from := camera.project_ray_origin(point)
	var to := from + camera.project_ray_normal(point) * length
	var query := PhysicsRayQueryParameters3D.create(from, to)
	query.collide_with_areas = true
	var hits := []
	for _hit: int in MOST_THINGS:
		var hit := camera.get_world_3d().direct_space_state.intersect_ray(query)
		if hit.is_empty():
			break
		hits.append(hit.collider)
		query.exclude = query.exclude + [hit.rid]
	return hits.filter(is_instance_valid)


## In first person, what is in the middle of the view.
func _in_sight(player: Node) -> Array:
	var camera := _root.get_camera_3d()
	var rays := player.find_children("*", "RayCast3D", true, false)
	if camera == null or not player.is_ancestor_of(camera):
		return []
	var aimed := rays.filter(camera.is_ancestor_of).map(_collider_of).filter(is_instance_valid)
	return aimed + _hit_by_ray(_root, _root.get_visible_rect().get_center(), 3.0)


func _collider_of(ray: Node) -> Object:
	return ray.get_collider()


func _felt(player: Node) -> Array:
	var felt := []
	for type: String in FEELERS:
		for feeler: Node in player.find_children("*", type, true, false):
			if type.begins_with("Ray"):
				felt.append(feeler.get_collider())
			elif feeler.monitoring:
				felt += feeler.get_overlapping_areas() + feeler.get_overlapping_bodies()
	return felt.filter(is_instance_valid)


func _wholes(parts: Array) -> Array:
	var discovery := _senses.discovery
	var wholes := parts.map(discovery.holder_of).map(discovery.find)
	return _once(wholes.filter(PtPlaces.is_there).filter(_is_not_the_player))


func _is_a_thing(node: Variant) -> bool:
	var is_placed: bool = PtPlaces.is_shown(node) and (node is Node2D or node is Node3D)
	return is_placed and node.get_script() != null and _is_not_the_player(node)


func _is_within(thing: Node, distance: float) -> bool:
	return _distance_to(thing) < distance


func _is_not_the_player(node: Node) -> bool:
	return not PtPlaces.are_related(node, _senses.world.player)


func _by_distance(things: Array) -> Array:
	things.sort_custom(func(a: Node, b: Node) -> bool: return _distance_to(a) < _distance_to(b))
	return things


func _distance_to(thing: Node) -> float:
	var here: Variant = PtPlaces.position_of(_senses.world.player)
	var there: Variant = PtPlaces.position_of(thing)
	return here.distance_to(there) if here != null and typeof(here) == typeof(there) else INF


func _once(nodes: Array) -> Array:
	var kept := {}
	for node: Node in nodes:
		kept[node] = true
	return kept.keys()
