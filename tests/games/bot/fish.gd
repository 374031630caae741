extends RefCounted


func run(rig: RefCounted, _action: Dictionary) -> void:
	while not rig.tree.current_scene.biting:
		await rig.frame
	await rig.tap("attack")
