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
var _count := PtLook.small()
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
	_overlay = PtOverlay.new(driver.world.tree.root)
	for _row: int in ROWS:
		_rows.append(PtLook.fitted(PtLook.label("", 13)))
	var hints := PtLook.key_hints(
		{"F6": PtLook.small("Minimise"), "F7": PtLook.small("Milestone"), "F8": PtLook.small("End")}
	)
	var list := PtLook.card(PtLook.column(_rows, 3), PtLook.box(PtLook.RAISED, 6, Vector2(10, 8)))
	_details = PtLook.column([list, hints], 7)
	_details.custom_minimum_size.x = WIDTH
	var dot := PtLook.card(Control.new(), PtLook.box(RED, 5, Vector2(5, 5)))
	dot.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	var title := PtLook.heading("Recording")
	var head := PtLook.row([dot, title, PtLook.spring(), _count], 7)
	var style := PtLook.box(Color(PtLook.PAPER, 0.94), 10, Vector2(14, 10), PtLook.LINE)
	_card = PtLook.card(PtLook.column([head, _details], 6), style)
	_card.mouse_behavior_recursive = Control.MOUSE_BEHAVIOR_DISABLED
	# Dialogue is mostly at the bottom.
	_overlay.pin(_card, PtOverlay.TOP_RIGHT)
	_overlay.pin(_prompt, PtOverlay.MIDDLE)
	add_child(_overlay)


func _ready() -> void:
	_driver.commanded.connect(_on_commanded)
	_hotkeys = PtHotkeys.new(get_tree())
	_hotkeys.pressed.connect(_on_hotkey)
	_add_row("")


func _process(_delta: float) -> void:
	_keep_out_of_the_way()
	if _driver.request == "stop":
		_driver.performer.break_off("the recording was ended")
	elif _prompt_at == Engine.get_process_frames():
		_mark()


func _on_hotkey(key: int) -> void:
	if key == KEY_F6:
		_details.visible = not _details.visible
	elif key == KEY_F8:
		_driver.request = "stop"
		_prompt.accept()
	elif not _prompt.visible:
		_prompt_at = Engine.get_process_frames() + FRAMES_TO_THE_PROMPT
		_prompt.show()
		_driver.recorder.release_held()


func _mark() -> void:
	_driver.recorder.is_deaf = true
	var milestone := _prompt.ask(get_tree().root, "mark %d" % (_marks + 1), _driver.link.pulse)
	_driver.recorder.is_deaf = false
	_prompt.hide()
	_driver.performer.skill.take_notes()
	if milestone:
		_marks += 1
		_driver.tape.write({"mark": milestone})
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
	var seconds: int = Engine.get_process_frames() / 60
	_count.text = "%02d:%02d" % [seconds / 60, seconds % 60]


func _add_row(step: String) -> void:
	_steps = (_steps + ([step] if step else [])).slice(-ROWS)
	for row: int in ROWS:
		var text: String = _steps[row] if row < _steps.size() else ""
		var color := PtLook.INK if row == _steps.size() - 1 else PtLook.MUTED
		_rows[row].text = "Play. Your steps will show here." if row == 0 and not text else text
		color = PtLook.GREEN if text.begins_with("milestone") else RED if "  # " in text else color
		_rows[row].add_theme_color_override("font_color", color)
