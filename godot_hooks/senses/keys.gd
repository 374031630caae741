extends RefCounted
## Which actions may play a role such as "interact", likeliest first, and which one was seen to.

const PtRig := preload("../rig.gd")

const NAMES: Dictionary[String, String] = {
	"interact": "interact|^use$|talk|^action$|activate|examine|pick_?up|^act$|^open$",
	"advance": "dialogic_default|advance|next|continue|dialog|confirm|^accept|^ok$",
	"attack": "attack|^hit$|melee|strike|swing|slash|shoot|fire|punch",
	"cancel": "cancel|^back$|close|pause|menu|inventory|escape",
}
const FALLBACKS: Dictionary[String, Array] = {
	"interact": ["ui_accept", "key:E", "key:Space", "key:F", "key:Z"],
	"advance": ["ui_accept", "key:Space", "key:E", "key:Z"],
	"attack": ["mouse:1", "key:Space", "key:X"],
	"cancel": ["ui_cancel"],
}

var _rig: PtRig
var _proven: Dictionary[String, String] = {}


func _init(rig: PtRig) -> void:
	_rig = rig


## Every action worth trying. The adapter's word, if it gives one, is final.
func all(role: String) -> Array[String]:
	if _rig.controls.has(role):
		return [_rig.controls[role]]
	var found: Array[String] = []
	var likely: Array = [_proven.get(role, "")] + named(role)
	if role == "advance":
		likely += [_rig.controls.get("interact", ""), _proven.get("interact", "")]
		likely += named("interact")
	for action: String in likely + FALLBACKS[role] + _unexplained(role):
		if _rig.hands.can(action) and not found.has(action):
			found.append(action)
	return found


## The same, but only one when its name or an earlier success leaves little doubt.
func likely(role: String) -> Array[String]:
	var sure := _proven.has(role) or not named(role).is_empty()
	return all(role).slice(0, 1) if sure else all(role)


## The game's own actions whose names fit the role.
func named(role: String) -> Array[String]:
	var found: Array[String] = []
	for pattern: String in NAMES[role].split("|"):
		var fits := RegEx.create_from_string("(?i)" + pattern)
		for action: String in InputMap.get_actions():
			if not action.begins_with("ui_") and fits.search(action) and not found.has(action):
				found.append(action)
	return found


func prove(role: String, action: String) -> void:
	if not _proven.has(role):
		_rig.noted.emit("inferred", "%s: %s" % [role, action])
	_proven[role] = action


## With no action named for the role, it may be any whose name says nothing else.
func _unexplained(role: String) -> Array:
	if role == "cancel" or not named(role).is_empty() or _proven.has(role):
		return []
	var other := RegEx.create_from_string(
		(
			"(?i)^ui_|left|right|up|down|forward|back|jump|run|sprint|dash|camera|zoom|look|"
			+ "quit|exit|save|load|reset|restart|delete|debug|screen|"
			+ NAMES["cancel"]
		)
	)
	var actions := InputMap.get_actions().map(func(it: StringName) -> String: return it)
	return actions.filter(func(it: String) -> bool: return other.search(it) == null).slice(0, 6)
