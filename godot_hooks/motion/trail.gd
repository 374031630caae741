extends RefCounted
## Where the player has been in one area, and the drops it took there.

const PtBody := preload("body.gd")
## The side of one patch of ground, in body radii.
const PATCH := 8.0

## Each is {from, to, frame}.
var drops: Array[Dictionary] = []
var patches: Dictionary[Vector3i, bool] = {}

var _size: float
var _footing := Vector3.INF
var _footing_frame := 0
var _airborne := false


func _init(radius: float) -> void:
	_size = radius * PATCH


func note(body: PtBody) -> void:
	if not body.grounded():
		_airborne = true
		return
	var here := body.at()
	var now := Engine.get_process_frames()
	if _airborne and _footing.is_finite() and _footing.y - here.y > body.radius:
		drops.append({"from": _footing, "to": here, "frame": _footing_frame})
	_airborne = false
	_footing = here
	_footing_frame = now
	visit(here)


func visit(place: Vector3) -> void:
	patches[_patch(place)] = true


func has_visited(place: Vector3) -> bool:
	return patches.has(_patch(place))


## Whether the player has been in this patch or one beside it.
func has_passed(place: Vector3) -> bool:
	var patch := _patch(place)
	for x: int in [0, -1, 1]:
		for z: int in [0, -1, 1]:
			if patches.has(patch + Vector3i(x, 0, z)):
				return true
	return false


## How many patches these places lie in.
func count(places: PackedVector3Array) -> int:
	var distinct := {}
	for place: Vector3 in places:
		distinct[_patch(place)] = true
	return distinct.size()


func _patch(place: Vector3) -> Vector3i:
	return Vector3i((place / _size + Vector3(0.0, 0.37, 0.0)).floor())
