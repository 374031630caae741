extends RefCounted
## Finds out whether the player is badly placed: inside a body, or falling with no ground below.

const PtBody := preload("body.gd")
const PtGround := preload("ground.gd")
const PtLocate := preload("../core/locate.gd")

## A speed above this many body radii a second can only be a fall.
const FALL_SPEED := 100.0


## Returns {inside: path} for a player inside a body, {falling: true} over a void, or else {}.
static func of(body: PtBody) -> Dictionary:
	if not body.solid or not body.alive():
		return {}
	var here := body.at()
	var container := body.object_at(here + Vector3.UP * body.height * 0.5)
	# A one-way platform lets the player up through it.
	if container != null and (not body.is_side_on or body.sweep(here, Vector3.UP * body.radius * 0.1)):
		return {"inside": PtLocate.path_of(container)}
	return {"falling": true} if _is_over_void(body, here) else {}


static func _is_over_void(body: PtBody, here: Vector3) -> bool:
	var down := Vector3.DOWN
	if body.view == PtLocate.PtView.TOP_DOWN:
		# A player that has never stood anywhere is not yet known to be seen from the side.
		down = Vector3.BACK
		if not body.is_character() or body.node.velocity.y < body.radius * FALL_SPEED:
			return false
	elif body.is_character() and body.node.velocity.length() > body.radius * FALL_SPEED * 10.0:
		return true
	elif body.grounded():
		return false
	var depth := down * body.radius * PtGround.DEEPEST
	return not body.ray(here, here + depth * 10.0) and not body.sweep(here, depth)
