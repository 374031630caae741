extends Node
## The panel of a person who records: the steps so far, and F6, F7 and F8.

const PtDriver := preload("../runtime/driver.gd")
const PtHotkeys := preload("hotkeys.gd")
const PtLook := preload("look.gd")
const PtNamePrompt := preload("name_prompt.gd")
const PtOverlay := preload("overlay.gd")

const JUST_BEFORE_THE_DRIVER := 2147483646
const WIDTH := 340
const ROWS := 3
const MARGIN := 24
const FADED := 0.15
const RED := Color("ff6b6b")
## The game must see the keys go up, and the prompt must be laid out, before it stands still.
const FRAMES_TO_THE_PROMPT := 2

var _driver: PtDriver
var _overlay: PtOverlay
var _hotkeys: PtHotkeys
var _prompt := PtNamePrompt.new()
var _count := PtLook.label("", 12, PtLook.MUTED)
var _rows: Array[Label] = []
var _details: Control
var _card: Control
var _prompt_at := -1
var _marks := 0
var _steps := []


func _init(driver: PtDriver) -> void:
	name = "Recording"
	process_priority = JUST_BEFORE_THE_DRIVER
	_driver = driver
	_overlay = PtOverlay.new(driver.rig.tree.root)
	for _row: int in ROWS:
		_rows.append(PtLook.fitted(PtLook.label("", 13)))
	var hints := [PtLook.key_cap("F6"), _small("Minimise"), PtLook.spring(), PtLook.key_cap("F7")]
	hints += [_small("Milestone"), PtLook.spring(), PtLook.key_cap("F8"), _small("End")]
	var list := PtLook.card(PtLook.column(_rows, 3), PtLook.box(PtLook.RAISED, 6, Vector2(10, 8)))
	_details = PtLook.column([list, PtLook.row(hints, 5)], 7)
	_details.custom_minimum_size.x = WIDTH
	var dot := PtLook.card(Control.new(), PtLook.box(RED, 5, Vector2(5, 5)))
	dot.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	var title := PtLook.label("Recording", 15, PtLook.INK, true)
	var head := PtLook.row([dot, title, PtLook.spring(), _count], 7)
	var style := PtLook.box(Color(PtLook.PAPER, 0.94), 10, Vector2(14, 10), PtLook.LINE)
	_card = PtLook.card(PtLook.column([head, _details], 6), style)
	_card.mouse_behavior_recursive = Control.MOUSE_BEHAVIOR_DISABLED
	# Dialogue is mostly at the bottom.
	_overlay.sheet.add_child(
		PtLook.pinned(_card, Control.SIZE_SHRINK_END, Control.SIZE_SHRINK_BEGIN)
	)
	var middle := Control.SIZE_SHRINK_CENTER
	_overlay.sheet.add_child(PtLook.pinned(_prompt, middle, middle))
	add_child(_overlay)


func _ready() -> void:
	_driver.commanded.connect(_on_commanded)
	_hotkeys = PtHotkeys.new(get_tree())
	_hotkeys.pressed.connect(_on_hotkey)
	get_tree().auto_accept_quit = false
	get_tree().root.close_requested.connect(_on_hotkey.bind(KEY_F8))
	_add_row("")


func _process(_delta: float) -> void:
	_keep_out_of_the_way()
	if _driver.request == "stop":
		_driver.performer.break_off("the recording was ended")
	elif _prompt_at == _driver.rig.now():
		_mark()


func _on_hotkey(key: int) -> void:
	if key == KEY_F6:
		_details.visible = not _details.visible
	elif key == KEY_F8:
		_driver.request = "stop"
		_prompt.accept()
	elif not _prompt.visible:
		_prompt_at = _driver.rig.now() + FRAMES_TO_THE_PROMPT
		_prompt.show()
		_driver.recorder.release_held()


func _mark() -> void:
	_driver.recorder.is_deaf = true
	var milestone := _prompt.ask(get_tree().root, "mark %d" % (_marks + 1), _driver.link.pulse)
	_driver.recorder.is_deaf = false
	_prompt.hide()
	_driver.performer.skill().take_notes()
	if milestone:
		_marks += 1
		_driver.recorder.note_mark(milestone)
		_add_row("milestone " + milestone)


func _on_commanded(command: Dictionary) -> void:
	if command.has("stopping"):
		_driver.request = ""
	if command.has("recording"):
		for step: String in command["recording"]:
			_add_row(step)


## The panel lets clicks through, and fades while the pointer is over it.
func _keep_out_of_the_way() -> void:
	var is_under := _card.get_global_rect().grow(MARGIN).has_point(
		_card.get_global_mouse_position()
	)
	_card.modulate.a = FADED if is_under else 1.0
	var seconds: int = _driver.rig.now() / 60
	_count.text = "%02d:%02d" % [seconds / 60, seconds % 60]


func _add_row(step: String) -> void:
	_steps = (_steps + ([step] if step else [])).slice(-ROWS)
	for row: int in ROWS:
		var text: String = _steps[row] if row < _steps.size() else ""
		var color := PtLook.INK if row == _steps.size() - 1 else PtLook.MUTED
		_rows[row].text = "Play. Your steps will show here." if row == 0 and not text else text
		color = PtLook.GREEN if text.begins_with("milestone") else RED if "  # " in text else color
		_rows[row].add_theme_color_override("font_color", color)


static func _small(text: String) -> Label:
	return PtLook.label(text, 12, PtLook.MUTED)
