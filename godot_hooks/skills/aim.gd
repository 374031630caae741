extends RefCounted
## Moves the pointer onto an object in the world, at a point that no Control or other object covers.

const PtLocate := preload("../core/locate.gd")
const PtRig := preload("rig.gd")

const MOST_TRIED := 8

## After a failure, the id of the Control that covered the object, or "" if it is not on screen.
var covered_by := ""

var _rig: PtRig


func _init(rig: PtRig) -> void:
	_rig = rig


## Returns the points of the window at which a node or a position can be seen, the best first.
func spots_on(subject: Variant, skipped := 0) -> Array:
	var part: Variant = _rig.senses.world.clickables.part_of(subject) if subject is Node else null
	var spots := _rig.senses.screen.projection.spots_on(subject if part == null else part)
	if part is CollisionObject2D and part.get_viewport() == _rig.tree.root:
		var alone := spots.filter(_hits_only.bind(part))
		spots = alone + spots.filter(func(spot: Vector2) -> bool: return not spot in alone)
	skipped = skipped % maxi(spots.size(), 1)
	return spots.slice(skipped) + spots.slice(0, skipped)


## Returns whether the pointer got onto the object. Each [param attempt] starts at another point.
func point_at(subject: Variant, attempt := 0) -> bool:
	covered_by = ""
	for spot: Vector2 in spots_on(subject, attempt).slice(0, MOST_TRIED):
		_rig.hands.point(spot)
		await _rig.frames(PtRig.HOVER_FRAMES)
		if not PtLocate.is_there(subject):
			return false
		covered_by = PtLocate.path_of(_cover_of(subject))
		if covered_by.is_empty():
			return true
	return false


func _cover_of(subject: Variant) -> Control:
	var node: Node = _rig.tree.root.gui_get_hovered_control()
	if not subject is Node or subject.get_viewport() != _rig.tree.root:
		return null
	while node is Control and not PtLocate.are_related(node, subject):
		if node.mouse_filter == Control.MOUSE_FILTER_STOP:
			return node
		node = node.get_parent()
	return null


func _hits_only(spot: Vector2, part: CollisionObject2D) -> bool:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = part.get_canvas_transform().affine_inverse() * spot
	query.collide_with_areas = true
	var others := _rig.senses.world.clickables.all()
	others.erase(part)
	var hits := part.get_world_2d().direct_space_state.intersect_point(query)
	return not hits.any(func(hit: Dictionary) -> bool: return hit.collider in others)
