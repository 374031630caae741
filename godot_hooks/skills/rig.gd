extends "../movement/actor.gd"
## What a skill works with: an actor that can walk. A game's own skill gets this too.

const PtDisplacement := preload("../movement/displacement.gd")
const PtLegs := preload("../movement/legs.gd")

## Takes the player to places.
var walker: PtLegs
var displacement: PtDisplacement


func _init(game_senses: PtSenses, run_notes: PtNotes) -> void:
	super(game_senses, run_notes)
	walker = PtLegs.new(self)
	displacement = PtDisplacement.new(self, walker)
