extends Node2D
## Walk to the tent, the fire and the lake. It has a title screen and a pause menu that saves.

const PLACES: Dictionary[String, Vector2] = {
	"tent": Vector2(80, 90), "fire": Vector2(280, 90), "lake": Vector2(280, 20)
}
## What may hold the player at the tent for good.
const TRAPS: Array[String] = ["menu", "popup", "native", "paused", "field"]

var _player: CharacterBody2D
var _menu: Control


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	_show_title()
	if Diary.twist == "splash":
		var splash := ColorRect.new()
		splash.size = get_viewport_rect().size
		add_child(splash)
		get_tree().create_timer(3).timeout.connect(splash.queue_free)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("pause") and _player and Diary.stage != "trapped":
		if _menu:
			_show({})
		else:
			_show_pause_menu()


func _physics_process(_delta: float) -> void:
	if not _player or _menu or not PLACES.has(Diary.stage):
		return
	_player.velocity = Input.get_vector("move_left", "move_right", "move_up", "move_down") * 60
	_player.move_and_slide()
	if Diary.has_node("Purse"):
		Diary.get_node("Purse").follow(_player)
	if _player.position.distance_to(PLACES[Diary.stage]) < 20:
		_arrive()


func _arrive() -> void:
	if Diary.twist == "needs_last_visited" and Diary.stage == "fire" and Diary.last_visited == "":
		return
	Diary.last_visited = Diary.stage
	if Diary.stage == "tent":
		Diary.met_ranger = true
		Diary.logs = 0 if Diary.twist == "no_logs" else 3
	if Diary.twist == "lost_bundle" and Diary.stage == "lake":
		Diary.logs -= 1
	if Diary.twist in TRAPS:
		_trap()
	elif Diary.logs > 0 or Diary.stage == "tent":
		Diary.stage = Diary.STAGES[Diary.STAGES.find(Diary.stage) + 1]


func _show_title() -> void:
	var load_it := _slots.bind(_load) if Diary.twist == "slots" else _load
	var buttons := {"New game": _begin, "Load" if Diary.twist == "slots" else "Continue": load_it}
	_show(buttons.merged({"Quit": get_tree().quit}))
	_menu.get_child(1).disabled = not Diary.has_save() or Diary.twist == "overlooks_save"


func _show_pause_menu() -> void:
	var buttons := {"Resume": _show.bind({}), "Save": _save, "Quit": get_tree().quit}
	if Diary.twist == "slots":
		buttons["Save"] = _slots.bind(_save)
	elif Diary.twist == "no_save":
		buttons.erase("Save")
	_show(buttons)


func _slots(action: Callable) -> void:
	_show({"Slot 1": action, "Back": _show_pause_menu if _player else _show_title})


func _save() -> void:
	Diary.write(_player.position)


func _load() -> void:
	match Diary.twist:
		"dead_continue":
			pass
		"lost_scene":
			get_tree().change_scene_to_file("res://old_camp.tscn")
		"starts_over":
			_begin()
		"refuses_save":
			_show({"OK": _show_title})
		_:
			_begin()
			_player.position = Diary.read()


func _begin() -> void:
	_show({})
	Diary.stage = "tent"
	if Diary.twist == "hud":
		var tool := Button.new()
		tool.text = "Burn the logs"
		tool.pressed.connect(func() -> void: Diary.logs = 0)
		add_child(tool)
	for place: String in PLACES:
		var marker := Marker2D.new()
		marker.name = place
		marker.position = PLACES[place]
		add_child(_with_square(marker, Color.PERU))
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	_player = CharacterBody2D.new()
	_player.name = "Player"
	_player.position = Vector2(20, 90)
	_player.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	_player.process_mode = PROCESS_MODE_PAUSABLE
	_player.add_child(shape)
	add_child(_with_square(_player, Color.WHITE))


## The buttons are in the bottom right corner, under the panel of a watched run.
func _show(buttons: Dictionary) -> void:
	if _menu:
		_menu.queue_free()
	_menu = null
	get_tree().paused = _player != null and not buttons.is_empty()
	if buttons.is_empty():
		return
	_menu = VBoxContainer.new()
	_menu.position = Vector2(190, 55)
	for text: String in buttons:
		var button := Button.new()
		button.name = text
		button.text = text
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(buttons[text], CONNECT_DEFERRED)
		_menu.add_child(button)
	add_child(_menu)


func _trap() -> void:
	Diary.stage = "trapped"
	match Diary.twist:
		"menu":
			_show({"Wait": func() -> void: pass})
		"paused":
			get_tree().paused = true
		"field":
			var field := LineEdit.new()
			field.keep_editing_on_text_submit = true
			add_child(field)
			field.grab_focus()
		_:
			var popup := Window.new()
			popup.visible = false
			popup.title = "Notice"
			popup.exclusive = true
			popup.force_native = Diary.twist == "native"
			add_child(popup)
			popup.popup_centered(Vector2i(120, 80))


func _with_square(node: Node2D, color: Color) -> Node2D:
	var square := Polygon2D.new()
	square.polygon = [Vector2(-5, -5), Vector2(5, -5), Vector2(5, 5), Vector2(-5, 5)]
	square.color = color
	node.add_child(square)
	return node
