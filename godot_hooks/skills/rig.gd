extends "../movement/actor.gd"
## What a skill works with: an actor that can walk. A game's own skill gets this too.

const PtDisplacement := preload("../movement/displacement.gd")
const PtWalker := preload("../movement/walker.gd")

## Takes the player to places.
var walker: PtWalker
var displacement: PtDisplacement


func _init(game_senses: PtSenses, run_notes: PtNotes) -> void:
	super(game_senses, run_notes)
	walker = PtWalker.new(self)
	displacement = PtDisplacement.new(self, walker)
