extends RefCounted
## Which actions may play a role such as "interact", likeliest first, and which one was seen to.

const PtRig := preload("../rig.gd")

const NAMES: Dictionary[String, String] = {
	"interact": "interact|^use$|talk|^action$|activate|examine|pick_?up|^act$|^open$",
	"advance": "dialogic_default|advance|next|continue|dialog|confirm|^accept|^ok$",
	"attack": "attack|^hit$|melee|strike|swing|slash|shoot|fire|punch",
	"cancel": "cancel|^back$|close|pause|menu|inventory|escape",
}
const KEY_NAMES: Dictionary[String, String] = {"esc": "Escape", "return": "Enter"}
const FALLBACKS: Dictionary[String, Array] = {
	"interact": ["ui_accept", "key:E", "key:Space", "key:F", "key:Z"],
	"advance": ["ui_accept", "key:Space", "key:E", "key:Z"],
	"attack": ["mouse:1", "key:Space", "key:X"],
	"cancel": ["ui_cancel"],
}

var _request := RegEx.create_from_string(
	"(?i)\\b(press|hold) \\[?(\\w+)\\]? to (skip|start|begin|continue|close|play|go on)"
)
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


## Seen from the side, Up is often what talks and opens doors.
func upward() -> Array[String]:
	var found: Array[String] = []
	if _rig.walker.describe().get("movement", "").begins_with("side"):
		for action: String in InputMap.get_actions():
			if action.get_slice("_", action.count("_")) == "up" and not action.begins_with("ui_"):
				found.append(action)
		found.append("ui_up")
	return found


## The keys that the screen asks for, as in "Press Esc to skip", each with whether to hold it.
func asked_for() -> Dictionary[String, bool]:
	var found: Dictionary[String, bool] = {}
	for text: String in _rig.senses.screen.texts():
		var asked := _request.search(text)
		if asked != null:
			var name := asked.get_string(2).to_lower()
			var key: String = "key:" + KEY_NAMES.get(name, name.capitalize())
			if _rig.hands.can(key):
				found[key] = asked.get_string(1).to_lower() == "hold"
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
