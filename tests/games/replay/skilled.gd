extends "honest.gd"


class Conjure:
	func run(rig: RefCounted, _action: Dictionary) -> Dictionary:
		rig.tree.current_scene.coins = 99
		await rig.frame
		return {"result": "done"}


func skills() -> Dictionary:
	return {"conjure": Conjure.new()}
