extends "goal.gd"
## The goal of roaming: any ground that the player has not been near.

const PtTrail := preload("trail.gd")

var _trail: PtTrail


func _init(body: PtBody, trail: PtTrail) -> void:
	super(body, PtPlaces.to_game(body.at(), body.view))
	_trail = trail
	is_place = false


func estimate(_feet: Vector3) -> float:
	return 0.0


func gap(feet: Vector3) -> float:
	return _body.radius * 16.0 if _trail.has_passed(feet) else 0.0


func will_do(feet: Vector3) -> bool:
	return not _trail.has_visited(feet)
