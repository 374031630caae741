extends Node2D
## A grid of buttons, a name, a walk and a reply. The variable FAULT takes something from the pad.

var stage := "title"
## The kinds of event that have come, with no "InputEvent" before them.
var heard := ""
var cursor := 0
var settings := ""

var _fault := OS.get_environment("FAULT")

@onready var _shore := $Shore


func _ready() -> void:
	remove_child(_shore)
	for words: String in ["Credits", "Help", "Options", "About", "New game", "Extras"]:
		var button := Button.new()
		button.text = words
		button.custom_minimum_size = Vector2(100, 40)
		button.focus_mode = Control.FOCUS_NONE if _fault == "own cursor" else Control.FOCUS_ALL
		$Title.add_child(button)
	$Title.get_child(2).pressed.connect(_show.bind($Settings, $Settings/Tabs))
	$Title.get_child(4).pressed.connect(_show.bind($Naming, $Naming/Name))
	$Naming/Name.text = "" if _fault == "no name" else "Ash"
	$Naming/Name.select_all_on_focus = true
	$Naming/Start.pressed.connect(_start)
	$Settings/Done.shortcut = Shortcut.new()
	$Settings/Done.shortcut.events = InputMap.action_get_events("interact")
	$Settings/Done.pressed.connect(_leave_settings)
	$Dialogue/Stay.pressed.connect(_show.bind(null))
	if _fault != "dead reply":
		$Dialogue/Cross.pressed.connect(_cross)
	if _fault == "unreachable reply":
		$Dialogue/Cross.focus_mode = Control.FOCUS_NONE
	for action: String in InputMap.get_actions():
		if action.match(_fault):
			InputMap.action_erase_event(action, InputMap.action_get_events(action)[-1])
	_show($Title, null if _fault == "own cursor" else $Title.get_child(0))


func _exit_tree() -> void:
	_shore.queue_free()


func _input(event: InputEvent) -> void:
	var kind := event.get_class().trim_prefix("InputEvent")
	heard += "" if kind in heard else kind + " "
	cursor += int(_fault == "own cursor" and event.is_action_pressed("ui_down"))


func _unhandled_input(event: InputEvent) -> void:
	if stage == "shore" and event.is_action_pressed("interact") and not $Dialogue.visible:
		if $Shore/Ferryman.overlaps_body($Shore/Player):
			_show($Dialogue, $Dialogue/Stay)


func _show(page: Control, focused: Control = null) -> void:
	for other: Control in [$Title, $Naming, $Settings, $Dialogue, $End]:
		other.visible = other == page
	_shore.get_node("Player").set_physics_process(page == null)
	if focused != null:
		focused.grab_focus()


func _leave_settings() -> void:
	settings = "%d %s" % [$Settings/Tabs.current_tab, $Settings/Tide.text]
	_show($Title, $Title.get_child(0))


func _start() -> void:
	if not $Naming/Name.text.is_empty():
		stage = "shore"
		add_child(_shore)
		_show(null)


func _cross() -> void:
	stage = "end"
	_show($End)
