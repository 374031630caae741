extends Node
## Reseeds the global random numbers on every frame, so that the numbers which the engine or an
## adapter draws never change those that the game gets.

const PtRandom := preload("calls/random.gd")


func _init(tree: SceneTree) -> void:
	name = "Seeds"
	tree.physics_frame.connect(_on_physics_frame)
	tree.process_frame.connect(_on_process_frame)


## Runs last in the frame, after the bot has observed the game.
func _process(_delta: float) -> void:
	PtRandom.reseed(PtRandom.PtMoment.AFTER_BOT, PtRandom.frame())


func _on_physics_frame() -> void:
	PtRandom.reseed(PtRandom.PtMoment.PHYSICS, PtRandom.physics_frame())


func _on_process_frame() -> void:
	PtRandom.reseed(PtRandom.PtMoment.PROCESS, PtRandom.frame())
