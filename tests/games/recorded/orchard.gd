extends "../kit/flat.gd"
## A bed that is watered by a click, a dog that chases the player off, and a gate to leave by.

const BED := Vector2(120, 100)
const ROAD := Vector2(600, 330)

var is_watered := false

var _edits := OS.get_environment("EDIT").split(",")


func _ready() -> void:
	var bed := add_trigger("Bed", BED, func() -> void: pass)
	bed.position.x += 30 if "moved bed" in _edits else 0
	bed.input_event.connect(_on_bed_input)
	add_trigger("Dog", Vector2(130 if "early dog" in _edits else 200, 180), _chase_off)
	add_thing("Gate", ROAD + Vector2(0, -100), _leave)


func _on_bed_input(_viewport: Node, event: InputEvent, _shape: int) -> void:
	is_watered = is_watered or (event.is_pressed() and not "dry" in _edits)


func _chase_off() -> void:
	locks += 1
	for line: String in ["Woof!", "Grr!", "Off you go."]:
		await say(line)
	player.position = ROAD
	locks -= 1


func _leave() -> void:
	add_caption("It will grow" if is_watered else "").name = "Ending"
