extends "../movement/actor.gd"
## What a skill works with: an actor, and what it notices. A game's own skill gets this too.

const PtDisplacement := preload("../movement/displacement.gd")

var displacement: PtDisplacement

var _ours: Node
var _probes: RefCounted


func _init(game_senses: PtSenses, run_notes: PtNotes, ours: Node) -> void:
	super(game_senses, run_notes)
	_ours = ours
	displacement = PtDisplacement.new(self)


## What walkthroughs look through. It is compiled when it is first needed.
func probes() -> RefCounted:
	if _probes == null:
		_probes = tree.call("load_quietly", "probes/probes.gd").new(senses, _ours)
	return _probes


## The results of a step's checks, after another look.
func check_results(has_quit := false) -> Array:
	if _probes == null:
		return []
	_probes.checks.has_quit = _probes.checks.has_quit or has_quit
	_probes.checks.look()
	return _probes.checks.results
