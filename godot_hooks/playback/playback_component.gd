extends RefCounted
## The base class of the step player and its components, which share one actor, probes and input.

const PtActor := preload("../input/basic_actor.gd")
const PtInputPlayer := preload("input_player.gd")
const PtLocate := preload("../core/locate.gd")
const PtProbes := preload("../probes/probes.gd")

var _actor: PtActor
var _probes: PtProbes
var _input: PtInputPlayer


func _init(step_player: RefCounted) -> void:
	_actor = step_player._actor
	_probes = step_player._probes
	_input = step_player._input
