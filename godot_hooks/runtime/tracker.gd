extends RefCounted
## Logs the player's route, and reports when the player cannot be seen for a long time.

const PtGameTime := preload("../core/game_time.gd")
const PtLink := preload("link.gd")
const PtNotes := preload("../core/notes.gd")
const PtLocate := preload("../core/locate.gd")
const PtWorld := preload("../observe/world.gd")

const SAMPLE_FRAMES := 30
const MOST_POINTS := 120
const HIDDEN_SAMPLES := 20
const COVERED_SAMPLES := 8
## A camera within this many metres of the player is a first-person camera.
const FIRST_PERSON := 2.2

var _world: PtWorld
var _link: PtLink
var _area := ""
var _points: Array[Array] = []
var _hidden_for := 0
var _covered_for := 0
var _last_position: Variant
var _hidden_in: Dictionary[String, bool] = {}


func _init(world: PtWorld, link: PtLink) -> void:
	_world = world
	_link = link


func sample(mode: String) -> void:
	var place: Variant = PtLocate.position_of(_world.player)
	if place == null or not place.is_finite():
		return
	var area := _world.area()
	if area != _area or _points.size() >= MOST_POINTS:
		flush()
		_area = area
	var depth: float = place.z if place is Vector3 else place.y
	var seconds := float(PtGameTime.frame()) / PtGameTime.FPS
	_points.append([seconds, snappedf(place.x, 0.01), snappedf(depth, 0.01)])
	_watch_camera(_why_hidden() if mode == "world" else "")
	_watch_cover(place)


func flush() -> void:
	if not _points.is_empty():
		_link.report("route", {"area": _area, "points": _points})
		_points = []


func _watch_camera(reason: String) -> void:
	_hidden_for = 0 if reason.is_empty() else _hidden_for + 1
	if _hidden_for == HIDDEN_SAMPLES and not _hidden_in.has(_area):
		_hidden_in[_area] = true
		var seconds := HIDDEN_SAMPLES * SAMPLE_FRAMES / PtGameTime.FPS
		var text := "The player was hidden from the camera for %d s in %s: %s."
		PtNotes.add("finding", text % [seconds, _area, reason])


func _watch_cover(place: Variant) -> void:
	var cover := _world.fades.cover()
	_covered_for = 0 if cover == null else _covered_for + int(not is_same(place, _last_position))
	_last_position = place
	if _covered_for == COVERED_SAMPLES:
		var text := "%s is opaque and covers the screen while the player walks in %s."
		PtNotes.add("finding", text % [PtLocate.path_of(cover), _area])


func _why_hidden() -> String:
	var player := _world.player
	var viewport := player.get_viewport()
	if player is Node2D:
		var on_screen: Vector2 = player.get_global_transform_with_canvas().origin
		return "" if viewport.get_visible_rect().grow(32).has_point(on_screen) else "off screen"
	var camera := viewport.get_camera_3d()
	if camera == null or not player is Node3D:
		return ""
	var chest: Vector3 = player.global_position + Vector3.UP * 0.6
	if camera.global_position.distance_to(chest) < FIRST_PERSON:
		return ""
	if not camera.is_position_in_frustum(chest):
		return "off screen"
	var ray := PhysicsRayQueryParameters3D.create(camera.global_position, chest)
	var hit: Dictionary = player.get_world_3d().direct_space_state.intersect_ray(ray)
	var blocker: Object = hit.get("collider")
	if blocker is StaticBody3D and not player.is_ancestor_of(blocker) and _is_drawn(blocker):
		return "behind " + PtLocate.path_of(blocker)
	return ""


## Returns whether a body has a visible mesh, unlike the invisible walls around a map.
func _is_drawn(body: Node) -> bool:
	var parts := body.get_children() + [body.get_parent()]
	return parts.any(func(part: Node) -> bool: return part is GeometryInstance3D and part.visible)
