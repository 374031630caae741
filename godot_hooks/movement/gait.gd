extends RefCounted
## How the player moves, as found by trying. A frame is here a turn, as game_time.gd counts them.

enum PtStyle { KEYS, GRID, CLICK }
## What the direction keys are relative to.
enum PtFrame { WORLD, CAMERA, BODY }

const PtArc := preload("arc.gd")
const PtGameTime := preload("../core/game_time.gd")
const PtPlaces := preload("../core/places.gd")

var style := PtStyle.KEYS
var view := PtPlaces.PtView.TOP_DOWN
var frame := PtFrame.WORLD
## The action for each direction, and for "jump", "run", "click", "turn_left" and "turn_right".
var actions: Dictionary = {}
## Where "right" and "down" took the player, in world terms, when they were tried.
var right := Vector3.RIGHT
var down := Vector3.BACK
## The yaw of each frame at that time.
var yaws := PackedFloat32Array([0.0, 0.0, 0.0])
var diagonals := true
var strafes := true
var first_person := false
## Radians of yaw and of pitch for one pixel of mouse motion; 0 without mouse look.
var look := Vector2.ZERO
var captures_on_click := false
## Radians a frame while "turn_left" is held.
var turn_rate := 0.0
## Units a frame.
var pace := 0.0
## After a release, the player coasts as far as it would go in this many frames.
var coast := 0.0
## Whether there was too little room to measure those two, and the most room there has been.
var rough := true
var runway := 0.0
## The pace while "run" is held, or 0 if that has not been tried.
var run_pace := 0.0
## Whether "run" is always held, because some jump needed it.
var always_runs := false
## On a grid: the frames to hold a key for one step, and that the step takes.
var press_frames := 2
## Whether a tap in a new direction only turns the player.
var turns_first := false
var step_frames := 0
var cell := 0.0
## The measured jumps, lowest first; see jumps.gd.
var arcs: Array = []
## The stage and the frame of their measuring, or 0. A story may teach the player a new jump.
var jumps_stage := ""
var jumps_frame := 0
var step_height := 0.0
## The ledges above those jumps that were tried in vain; see climbs.gd.
var ledges_missed := []
## {mask, reach} for each action that lets the player through something; see crossings.gd.
var powers: Dictionary[String, Dictionary] = {}
## The stage in which each action was last tried for that.
var powers_tried: Dictionary[String, String] = {}


static func yaw_of(node: Node, of_frame: PtFrame) -> float:
	if of_frame == PtFrame.WORLD or not node is Node3D:
		return 0.0
	var turned: Node3D = node if of_frame == PtFrame.BODY else node.get_viewport().get_camera_3d()
	return 0.0 if turned == null else atan2(-turned.global_basis.x.z, turned.global_basis.x.x)


## How far the directions have turned since they were tried.
func twist(node: Node, of_frame: PtFrame) -> float:
	return yaw_of(node, of_frame) - yaws[of_frame]


## The word for this way of moving in the adapter's settings.
func movement() -> String:
	if style != PtStyle.KEYS:
		return "grid" if style == PtStyle.GRID else "click"
	if view == PtPlaces.PtView.SPACE:
		if first_person or not strafes:
			return "first_person"
		return "world" if frame == PtFrame.WORLD else "camera"
	if view == PtPlaces.PtView.SIDE:
		return "side"
	return "top_down" if diagonals else "four_way"


func describe() -> Dictionary:
	var used: Array[String] = []
	for role: String in actions:
		if actions[role] != "":
			used.append("%s: %s" % [role, actions[role]])
	var facts := {
		"movement": movement(),
		"movement controls": ", ".join(used),
		"speed": "%s units a second" % String.num(pace * PtGameTime.turns_per_second, 1),
	}
	if style == PtStyle.GRID:
		facts["cell"] = "%s units" % String.num(cell, 2)
	elif coast >= 1.5:
		facts["inertia"] = "coasts %s units" % String.num(coast * pace, 2)
	if first_person:
		facts["mouse look"] = "works" if look.x != 0.0 else "has no effect"
	for arc: PtArc in arcs:
		facts[arc.label] = "%s units high" % String.num(arc.peak, 2)
	for action: String in powers:
		facts[action] = "crosses %s units" % String.num(powers[action].reach, 1)
	return facts
