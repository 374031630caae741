extends Interactable
## A bell that swings when rung.


func interact() -> void:
	var swing: Node3D = get_node_or_null("Clapper" if Faults.is_on("script_error") else "Swing")
	swing.set_rotation(Vector3.ZERO)
	var tween := create_tween().set_trans(Tween.TRANS_SINE)
	for angle: float in [0.6, -0.5, 0.3, -0.15, 0.0]:
		tween.tween_property(swing, "rotation:x", angle, 0.35)
	super()
