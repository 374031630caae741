extends RefCounted
## Builds the {result, detail, evidence} dictionaries that the walker returns.


static func done(detail := "Arrived.", evidence := {}) -> Dictionary:
	return {"result": "done", "detail": detail, "evidence": evidence}


static func gone(what := "target") -> Dictionary:
	return {"result": "gone", "detail": "The %s is no longer there." % what, "evidence": {}}


static func immobile() -> Dictionary:
	return {"result": "immobile", "detail": "No direction moves the player.", "evidence": {}}


static func all_visited() -> Dictionary:
	var detail := "No ground within reach is left to visit."
	return {"result": "unreachable", "detail": detail, "evidence": {"covered": 1.0}}


static func unreachable(evidence: Dictionary) -> Dictionary:
	return {"result": "unreachable", "detail": _explain(evidence), "evidence": evidence}


static func _explain(evidence: Dictionary) -> String:
	if evidence.has("inside"):
		return "The player is inside %s." % evidence.inside
	if evidence.has("falling"):
		return "The player is falling, with no ground below."
	if evidence.has("trap"):
		return "The bot found no way back from a drop; it can reach %s." % evidence.trap.reachable
	if evidence.has("ability"):
		var unit := {"unit": "degrees" if evidence.ability.what == "slope" else "units"}
		var text := "The {what} at {obstacle} takes {takes} {unit}; the best measured is {best}."
		return text.format(evidence.ability.merged(unit))
	var cause := ", with %s in the way" % evidence.blocker if evidence.has("blocker") else ""
	return "The bot found no way nearer than %s units%s." % [evidence.get("gap", "?"), cause]
