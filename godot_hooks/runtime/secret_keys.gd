extends RefCounted
## Detects the keys that a person types into a secret field, so that they are not recorded.

const PtSecrets := preload("../core/secrets.gd")

var _fields: Array = []
## The field that the latest keys went into.
var _typed_into: Variant
var _down: Dictionary[int, bool] = {}


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_node_added)


## Returns what to record instead of a person's event: one event for the whole secret at its first
## key, and {} at its other keys. Returns null if the event is not part of a secret.
func replacement_for(event: InputEvent) -> Variant:
	read_field()
	if event is InputEventKey and not event.pressed:
		return {} if _down.erase(event.physical_keycode) else null
	var editing := _fields.filter(_is_taking_a_secret) if PtSecrets.may_reveal_a_secret(event) else []
	if editing.is_empty():
		_typed_into = null if event.is_pressed() else _typed_into
		return null
	_down[event.physical_keycode] = true
	if is_same(_typed_into, editing[0]):
		return {}
	_typed_into = editing[0]
	PtSecrets.expect_tokens()
	return {"kind": PtSecrets.KIND, "name": PtSecrets.variable_for(_typed_into)}


## Stores the field's text as a secret. Call it before reading the game, which may have a copy.
func read_field() -> void:
	if is_instance_valid(_typed_into):
		PtSecrets.keep(PtSecrets.variable_for(_typed_into), _typed_into.text)


func _is_taking_a_secret(field: Variant) -> bool:
	return is_instance_valid(field) and field.secret and field.has_focus()


func _on_node_added(node: Node) -> void:
	if node is LineEdit:
		_fields = _fields.filter(is_instance_valid) + [node]
		node.text_changed.connect(read_field.unbind(1), CONNECT_REFERENCE_COUNTED)
