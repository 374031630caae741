extends Node
## Reseeds the global random numbers on every frame, so that the numbers which the engine or an
## adapter draws never change those that the game gets.

const PtDice := preload("calls/dice.gd")


func _init(tree: SceneTree) -> void:
	name = "Seeds"
	tree.physics_frame.connect(_on_physics_frame)
	tree.process_frame.connect(_on_process_frame)


## Runs last in the frame, after the bot has observed the game.
func _process(_delta: float) -> void:
	PtDice.reseed(PtDice.PtMoment.AFTER_BOT, PtDice.frame())


func _on_physics_frame() -> void:
	PtDice.reseed(PtDice.PtMoment.PHYSICS, PtDice.physics_frame())


func _on_process_frame() -> void:
	PtDice.reseed(PtDice.PtMoment.PROCESS, PtDice.frame())
