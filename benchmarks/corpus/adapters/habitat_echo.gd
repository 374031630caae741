extends Node

const MISSIONS := ["Echo", "Drift", "Threshold", "Undertow"]
## For each objective: the thing, the body that it takes, and the reply.
const WORK := {
	&"retrieve_stack": ["MaintenanceHatch", "octomorph", []],
	&"scan_stack": ["Terminal", "biomorph", "Use override"],
	&"vent_signal": ["AirlockControl", "synth", []],
	&"recover_ego": ["CorticalStack", "synth", []],
	&"recover_protocol": ["ArchiveTerminal", "biomorph", "Maintenance partition"],
	&"resolve_researcher": ["Researcher", "synth", "Administer"],
	&"extract": ["ExtractPoint", "", []],
	&"restore_power": ["Generator", "biomorph", []],
	&"extract_infohazard": ["Vault", "biomorph", []],
	&"contain": ["Core", "", "Run Sava's counter-script"],
	&"egocast_out": ["EgocastRelay", "", []],
}


func stages() -> Array:
	return ["title"] + MISSIONS + ["report", "ending"]


func stage() -> String:
	var scene := get_tree().current_scene
	var file := scene.scene_file_path.get_file().get_basename() if scene else ""
	return file if file in ["", "title", "ending"] else stages()[GameState.completed_ops.size() + 1]


func goals() -> Array:
	if _node("OpBoard") and GameState.moxie < 60:
		return [{"use": _node("Psychosurgery")}]
	if _node("OpBoard"):
		var is_over := stage() == "report"
		var reply := "It's done" if is_over else stage()
		return [{"use": _node("Handler" if is_over else "OpBoard"), "via": reply}]
	if _node("CrewNPC") and not GameState.get_flag(&"has_override"):
		return [{"use": _node("CrewNPC"), "via": "I'm Firewall"}]
	var op: Op = OpCatalog.get_op(GameState.current_op_id) if _node("Player") else null
	var left := (
		op.objectives.filter(func(it): return not MissionManager.is_complete(it)) if op else []
	)
	return [_toward(WORK[left[0]])] if left else []


func _toward(work: Array) -> Dictionary:
	var here := _deck("Player") if _node("VentA") else ""
	var has_power := MissionManager.is_complete(&"restore_power")
	var climbs := here and here != _deck(work[0])
	var body: String = work[1] if not climbs else "" if has_power else "octomorph"
	if body and body != MorphManager.current_morph_id:
		return {"use": _node("Pod" + here if here else "ResleevingPod"), "via": body}
	var lift := _node(("Elevator" if has_power else "Vent") + here) if climbs else null
	return {
		"use": lift if lift else _node(work[0]),
		"via": "Deck " + _deck(work[0]) if lift else work[2]
	}


func _deck(thing: String) -> String:
	return "ABC"[clampi(int(_node(thing).position.y / 540), 0, 2)]


func _node(path: String) -> Node:
	return get_tree().current_scene.get_node_or_null(path) if get_tree().current_scene else null
