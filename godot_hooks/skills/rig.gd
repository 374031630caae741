extends "../movement/actor.gd"
## What a skill works with: an actor, and what it notices. A game's own skill gets this too.

const PtDisplacement := preload("../movement/displacement.gd")

var displacement: PtDisplacement

var _probes: Callable


func _init(game_senses: PtSenses, run_notes: PtNotes, get_probes: Callable) -> void:
	super(game_senses, run_notes)
	_probes = get_probes
	displacement = PtDisplacement.new(self)


## What walkthroughs look through. It is compiled when it is first needed.
func probes() -> RefCounted:
	return _probes.call()
