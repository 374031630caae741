extends RefCounted
## For `playtest check`: calls every method of the adapter, and says what was inferred.

const PtRig := preload("../rig.gd")

const ALIKE := 0.6


func run(rig: PtRig, _action: Dictionary) -> Dictionary:
	rig.firm = true
	rig.senses.observe()
	var mistakes: Array[String] = rig.adapter.take_mistakes() + _misspellings(rig)
	var inferred := {"player": "none here", "mode": rig.senses.mode()}
	if rig.player != null:
		inferred["player"] = "%s (%s)" % [rig.senses.id_of(rig.player), rig.player.get_class()]
		if rig.senses.mode() == "world":
			await rig.walker.calibrate()
		inferred.merge(rig.walker.describe())
	for role: String in ["interact", "advance"]:
		inferred[role] = " or ".join(rig.senses.keys.likely(role))
	var methods: Array = rig.adapter.METHODS.keys().filter(rig.adapter.has)
	var evidence := {"inferred": inferred, "mistakes": mistakes, "methods": methods}
	return {"result": "done", "evidence": evidence}


func _misspellings(rig: PtRig) -> Array[String]:
	var found: Array[String] = []
	var adapter: Node = rig.adapter.script_node
	for method: Dictionary in adapter.get_script().get_script_method_list() if adapter else []:
		var name: String = method["name"]
		if name.begins_with("_") or rig.adapter.METHODS.has(name):
			continue
		for known: String in rig.adapter.METHODS:
			if not rig.adapter.has(known) and name.trim_prefix("get_").similarity(known) > ALIKE:
				var problem := "%s() is never called. Name it %s(), or _%s() if it is a helper."
				found.append(problem % [name, known, name])
				break
	return found
