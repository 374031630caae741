extends Label
## Lists the controls, as they are bound just now.

const HINTS: Dictionary[String, Array] = {
	"Move": ["move_forward", "move_left", "move_back", "move_right"],
	"Run": ["run"],
	"Camera": ["camera_left", "camera_right"],
	"Attack": ["attack"],
	"Backpack": ["inventory"],
	"Pause": ["pause"],
}


func _ready() -> void:
	var parts := PackedStringArray()
	for hint in HINTS:
		var keys := PackedStringArray(HINTS[hint].map(Widgets.key_for))
		parts.append("[%s] %s" % [" ".join(keys), tr(hint)])
	text = "     ".join(parts)
