extends "../kit/story.gd"
## The safe is a Node2D in the corner, whose hotspot is a rectangle over the backdrop.
## It wants a code.


func _ready() -> void:
	var backdrop := ColorRect.new()
	backdrop.size = Vector2(640, 360)
	add_child(backdrop)
	var safe := Node2D.new()
	safe.name = "Safe"
	add_child(safe)
	var hotspot := ColorRect.new()
	hotspot.position = Vector2(300, 100)
	hotspot.size = Vector2(60, 60)
	hotspot.gui_input.connect(_on_input)
	safe.add_child(hotspot)
	goals = [{"use": safe}]


func _on_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and goals[0].has("use"):
		var dial := LineEdit.new()
		dial.text_submitted.connect(_try)
		add_menu("Dial").add_child(dial)
		goals = [{"type": "4711"}]


func _try(code: String) -> void:
	if code == "4711":
		finish()
