class_name SlotScreen
extends Control
## The save slots: pick one to load, or pick one and name it to begin a new story.

## The player went back.
signal cancelled

## A pad cannot type, so the story has a name to begin with.
const DEFAULT_NAME := "Ash"

## Whether picking a slot loads it.
var for_loading := false

var _picked := 0

@onready var _slots: VBoxContainer = %Slots
@onready var _naming: Control = %Naming
@onready var _name_edit: LineEdit = %NameEdit
@onready var _start: Button = %Start
@onready var _back: Button = %Back


func _ready() -> void:
	for index in Saves.SLOT_COUNT:
		(_slots.get_child(index) as Button).pressed.connect(_pick.bind(index + 1))
	_name_edit.text_changed.connect(_on_name_changed)
	_name_edit.text_submitted.connect(_begin.unbind(1))
	_start.pressed.connect(_begin)
	_back.pressed.connect(cancelled.emit)


func _unhandled_input(event: InputEvent) -> void:
	if visible and event.is_action_pressed("ui_cancel"):
		cancelled.emit()


## Called when the page is shown.
func enter() -> void:
	_slots.show()
	_naming.hide()
	(%Heading as Label).text = tr("Choose a slot")
	var suggested: Button = null
	for index in Saves.SLOT_COUNT:
		var button: Button = _slots.get_child(index)
		var file := Saves.read(index + 1)
		button.text = "%d · %s" % [index + 1, _describe(file)]
		button.disabled = for_loading and file == null
		if not suggested and for_loading == (file != null):
			suggested = button
	(suggested if suggested else _back).grab_focus()


func _describe(file: ConfigFile) -> String:
	if not file:
		return tr("Empty")
	var chapter: String = tr("Chapter %d") % file.get_value("slot", "chapter", 1)
	return "%s · %s" % [file.get_value("slot", "name"), chapter]


func _pick(number: int) -> void:
	if for_loading:
		Saves.load_slot(number)
		return
	_picked = number
	(%Heading as Label).text = tr("Name this story")
	(%Warning as Label).visible = Saves.read(number) != null
	_slots.hide()
	_naming.show()
	_name_edit.text = DEFAULT_NAME
	_start.disabled = false
	_name_edit.grab_focus()
	_name_edit.select_all()


func _on_name_changed(typed: String) -> void:
	_start.disabled = typed.strip_edges().is_empty()


func _begin() -> void:
	if not _start.disabled:
		Saves.start_new(_picked, _name_edit.text.strip_edges())
