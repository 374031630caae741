extends Node

const STAGES := ["title", "Echo", "Drift", "Threshold", "Undertow", "It's done", "ending"]
## For each objective: the thing, the body that it takes, and the reply.
const WORK := {
	&"retrieve_stack": ["MaintenanceHatch", "octomorph", []],
	&"scan_stack": ["Terminal", "biomorph", "Use override"],
	&"vent_signal": ["AirlockControl", "synth", []],
	&"recover_ego": ["CorticalStack", "synth", []],
	&"recover_protocol": ["ArchiveTerminal", "biomorph", "Maintenance partition"],
	&"resolve_researcher": ["Researcher", "synth", "Purge"],
	&"extract": ["ExtractPoint", "", []],
	&"restore_power": ["Generator", "biomorph", []],
	&"extract_infohazard": ["Vault", "biomorph", []],
	&"contain": ["Core", "", "Burn the vault payload"],
	&"egocast_out": ["EgocastRelay", "", []],
}


func stage() -> String:
	var scene := get_tree().current_scene
	var file := scene.scene_file_path.get_file().get_basename() if scene else ""
	return file if file in ["", "title", "ending"] else STAGES[GameState.completed_ops.size() + 1]


func goals() -> Array:
	if _node("OpBoard"):
		var desk := "Handler" if stage() == "It's done" else "OpBoard"
		return [{"use": _node("Psychosurgery" if GameState.moxie < 80 else desk), "via": stage()}]
	if _node("CrewNPC") and not GameState.get_flag(&"has_override"):
		return [{"use": _node("CrewNPC"), "via": "I'm Firewall"}]
	for objective in OpCatalog.get_op(GameState.current_op_id).objectives if _node("Player") else []:
		if not MissionManager.is_complete(objective):
			return [_toward.callv(WORK[objective])]
	return []


func things() -> Array:
	var foes := get_tree().get_nodes_in_group("nanite_swarm") + [_node("Hunter")]
	return foes.map(func(it): return {"node": it, "avoid": true})


func _toward(thing: String, body: String, reply: Variant) -> Dictionary:
	var deck := _deck("Player") if _node("VentA") else ""
	if deck and deck != _deck(thing):
		var has_power := MissionManager.is_complete(&"restore_power")
		reply = "Deck " + _deck(thing)
		thing = ("Elevator" if has_power else "Vent") + deck
		body = "" if has_power else "octomorph"
	if body and body != MorphManager.current_morph_id:
		return {"use": _node("Pod" + deck if deck else "ResleevingPod"), "via": body}
	return {"use": _node(thing), "via": reply}


func _deck(thing: String) -> String:
	return "ABC"[clampi(int(_node(thing).position.y / 540), 0, 2)]


func _node(path: String) -> Node:
	return get_tree().current_scene.get_node_or_null(path) if get_tree().current_scene else null
