extends RefCounted
## Gathers what a diagnosis needs from a game that has stopped getting anywhere.

const PtRig := preload("../rig.gd")

const MOST_LISTED := 4


func run(rig: PtRig, action: Dictionary) -> Dictionary:
	rig.firm = true
	var focused := rig.tree.root.gui_get_focus_owner()
	var evidence := {"paused": rig.tree.paused, "time_scale": Engine.time_scale}
	evidence["focus"] = "" if focused == null else rig.senses.id_of(focused)
	evidence["texts"] = _texts(rig)
	evidence["loops"] = _loops(rig)
	if rig.player != null:
		if is_instance_valid(action["subject"]) and action["subject"] is Node:
			evidence["trigger"] = _trigger(rig, action["subject"])
			evidence["destinations"] = rig.senses.discovery.destinations(action["subject"])
			evidence["exit"] = rig.senses.discovery.is_exit(action["subject"])
		evidence.merge(rig.walker.placement())
		evidence["moves"] = await rig.walker.nudge()
	return {"result": "done", "evidence": evidence}


## The newest labels, each as [text, the frame on which it appeared].
func _texts(rig: PtRig) -> Array[Array]:
	var screen: RefCounted = rig.senses.screen
	var found: Array[Array] = []
	for label: Node in screen.labels:
		if screen.shows(label) and not screen.text_of(label).is_empty():
			found.push_front([screen.text_of(label), screen.labels[label]])
	return found.slice(0, MOST_LISTED)


## Looping animations whose end something waits for. That end never comes.
func _loops(rig: PtRig) -> Array[String]:
	var found: Array[String] = []
	for type: String in ["AnimationPlayer", "AnimatedSprite2D", "AnimatedSprite3D"]:
		for node: Node in rig.tree.root.find_children("*", type, true, false):
			if not node.is_playing() or not _is_awaited(node):
				continue
			var timeline := node is AnimationPlayer
			var name: String = node.current_animation if timeline else node.animation
			if (
				node.get_animation(name).loop_mode != Animation.LOOP_NONE
				if timeline
				else node.sprite_frames.get_animation_loop(name)
			):
				found.append('"%s" of %s' % [name, rig.senses.id_of(node)])
	return found.slice(0, MOST_LISTED)


func _is_awaited(node: Node) -> bool:
	return node.get_signal_connection_list("animation_finished").any(
		func(connection: Dictionary) -> bool: return connection["flags"] & CONNECT_ONE_SHOT != 0
	)


## Why none of the target's areas can notice the player, or "" if one can.
func _trigger(rig: PtRig, target: Node) -> String:
	var areas := target.find_children("*", "Area2D", true, false)
	areas += target.find_children("*", "Area3D", true, false)
	if target is Area2D or target is Area3D:
		areas.push_front(target)
	var faults: Array[String] = []
	for area: Node in areas:
		var fault := _fault_of(area, rig.player)
		if fault.is_empty():
			return ""
		faults.append("%s %s" % [rig.senses.id_of(area), fault])
	return "" if faults.is_empty() else faults[0]


func _fault_of(area: Node, player: Node) -> String:
	if not area.monitoring:
		return "is not monitoring"
	var layer: Variant = player.get("collision_layer")
	if layer != null and area.collision_mask & layer == 0:
		return "has collision mask %d, and the player is on layer %d" % [area.collision_mask, layer]
	if not (area.has_connections("body_entered") or area.has_connections("area_entered")):
		return "has nothing connected to body_entered or area_entered"
	return ""
