extends RefCounted
## Lists the checks that a person can add while recording, as choices for prompt.gd.
##
## The "check" of each choice has the fields of Check in model/steps.py.

const PtProbes := preload("../probes/probes.gd")
const PtScreenText := preload("../probes/screen_text.gd")
const PtSecrets := preload("../core/secrets.gd")
const PtStoryState := preload("../observe/story_state.gd")

const MAX_TEXT_LENGTH := 80
## Text in a 3D world has no rectangle, so it can be clicked within this many pixels of its middle.
const CLICK_RADIUS := 32

var _probes: PtProbes
var _state: PtStoryState
## The first value that each variable was seen to have.
var _first_values := {}


func _init(probes: PtProbes, state: PtStoryState) -> void:
	_probes = probes
	_state = state
	variables()


## Returns a check for the first words of each visible label and button, from the top down.
func words() -> Array:
	var found := []
	for node: Node in _probes.screen.nodes():
		var whole := PtScreenText.words_of(node).replace("\n", " ")
		var text := whole.left(MAX_TEXT_LENGTH)
		text = text.left(text.rfind(" ")) if text != whole else text
		var is_flat := node is Control
		var corner: Variant = _probes.pixel_of(node, Vector2.ZERO if is_flat else Vector3.ZERO)
		if text and corner != null and node.get("disabled") != true and not _is_secret(whole):
			var rect := Rect2(corner, Vector2.ZERO)
			var end: Variant = _probes.pixel_of(node, node.size) if is_flat else null
			var check := {"sign": "the screen says", "value": text}
			rect = rect.grow(CLICK_RADIUS) if end == null else rect.expand(end)
			found.append({"text": text_of(check), "rect": rect, "check": check})
	found.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool:
			return a["rect"].position.y < b["rect"].position.y
	)
	return found


## Returns a check for each boolean, whole number and string variable, with changed ones first.
func variables() -> Array:
	_state.invalidate()
	var values := _state.level_values()
	for own: Dictionary in _state.read().values():
		values.merge(own)
	var changed := []
	var others := []
	for name: String in values:
		var value: Variant = values[name]
		var was: Variant = _first_values.get_or_add(name, value)
		var is_exact := value is bool or value is int or value is String
		is_exact = is_exact or (value is float and value == roundf(value))
		if not is_exact or _is_secret([name, value]) or not _probes.value_of(name)["declared"]:
			continue
		var check := {"sign": "=", "name": name, "value": value}
		var note := "" if is_same(was, value) else "was " + JSON.stringify(was).left(16)
		(changed if note else others).append({"text": text_of(check), "note": note, "check": check})
	return changed + others


## Returns a check as text, roughly as a walkthrough writes it.
static func text_of(check: Dictionary) -> String:
	var parts := [check.get("name", ""), check["sign"], JSON.stringify(check["value"])]
	return " ".join(parts).strip_edges().trim_suffix(".0")


static func _is_secret(data: Variant) -> bool:
	return PtSecrets.hidden(data) != data
