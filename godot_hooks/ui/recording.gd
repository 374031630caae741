extends Node
## The panel that shows while a person records. It lists their steps, and handles their hotkeys.
##
## Milestones, checks and requests to undo are written to the input recording, for Python to read.
## With "catches_up" in the config, the game is played fast until a command has "recording".

const PtCheckChoices := preload("check_choices.gd")
const PtDriver := preload("../runtime/driver.gd")
const PtGameTime := preload("../core/game_time.gd")
const PtHeldClick := preload("../input/held_click.gd")
const PtHotkeys := preload("hotkeys.gd")
const PtUi := preload("widgets.gd")
const PtOverlay := preload("overlay.gd")
const PtPrompt := preload("prompt.gd")

const JUST_BEFORE_THE_DRIVER := 2147483646
const WIDTH := 360
const ROWS := 3
const MARGIN := 24
const FADED := 0.15
const RED := Color("ff6b6b")
## A prompt opens this many frames late, so that the game first sees held keys being released.
const FRAMES_TO_THE_PROMPT := 2
const KEYS := {
	KEY_F2: "Undo",
	KEY_F3: "Check text",
	KEY_F4: "Check variable",
	KEY_F6: "Minimise",
	KEY_F7: "Milestone",
	KEY_F8: "End",
}

var _driver: PtDriver
var _overlay: PtOverlay
var _hotkeys: PtHotkeys
var _held_click: PtHeldClick
var _choices: PtCheckChoices
var _prompt := PtPrompt.new()
var _dot := PtUi.card(Control.new(), PtUi.box(Color.WHITE, 5, Vector2(5, 5)))
var _title := PtUi.heading()
var _time := PtUi.small()
var _rows: Array[Label] = []
var _details: Control
var _card: Control
var _is_catching_up: bool
var _is_ending := false
## The prompt that is waiting to open, and the frame on which it will.
var _question := Callable()
var _question_at := 0
## The steps so far, in order, each with its "frame" and "text".
var _steps := []
var _milestones := []
## Lines of an earlier input recording, each to be written again on its frame.
var _due := []


func _init(driver: PtDriver) -> void:
	name = "Recording"
	process_priority = JUST_BEFORE_THE_DRIVER
	_driver = driver
	_is_catching_up = driver.config.get("catches_up", false)
	_overlay = PtOverlay.new(driver.world.tree.root)
	for _row: int in ROWS:
		_rows.append(PtUi.fitted(PtUi.label("", 16)))
	var hints := GridContainer.new()
	hints.columns = 3
	hints.add_theme_constant_override("h_separation", 12)
	for key: int in KEYS:
		var meaning := PtUi.label(KEYS[key], 15)
		hints.add_child(PtUi.key_hint(OS.get_keycode_string(key), meaning), true)
	var list := PtUi.card(PtUi.column(_rows, 3), PtUi.box(PtUi.RAISED, 6, Vector2(10, 8)))
	_details = PtUi.column([list, hints], 7)
	_details.custom_minimum_size.x = WIDTH
	_dot.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	var head := PtUi.row([_dot, _title, PtUi.spacer(), _time], 7)
	var style := PtUi.box(Color(PtUi.BACKGROUND, 0.94), 10, Vector2(14, 10), PtUi.LINE)
	_card = PtUi.card(PtUi.column([head, _details], 6), style)
	_card.mouse_behavior_recursive = Control.MOUSE_BEHAVIOR_DISABLED
	# The panel goes at the top, since most games show dialogue at the bottom.
	_overlay.pin(_card, PtOverlay.TOP_RIGHT)
	_overlay.content.add_child(_prompt, true)
	add_child(_overlay)


func _ready() -> void:
	_driver.commanded.connect(_on_commanded)
	_hotkeys = PtHotkeys.new(get_tree(), KEYS.keys())
	_hotkeys.pressed.connect(_on_hotkey)
	_held_click = PtHeldClick.new(get_tree().root)
	_details.visible = not _is_catching_up
	_show()


func _process(_delta: float) -> void:
	_write_what_is_due()
	_update_panel()
	if _question and PtGameTime.frame() >= _question_at and not _is_ending:
		_question.call()
		_question = Callable()
	if _is_ending and not _is_catching_up:
		_is_ending = false
		_question = Callable()
		_driver.request = "stop"
		_driver.skill_runner.break_off("the recording was ended")


func _on_hotkey(key: int) -> void:
	var questions := {KEY_F2: _undo, KEY_F3: _pick_text, KEY_F4: _pick_variable, KEY_F7: _mark}
	if key == KEY_F6:
		_details.visible = not _details.visible
	elif key == KEY_F8:
		_is_ending = true
		_prompt.close()
	elif _choices and not _question:
		_ask_soon(questions[key])
		_driver.recorder.release_held()
		# Ending the current action makes Python send the latest steps.
		_driver.skill_runner.break_off("a person is asked")


func _on_commanded(command: Dictionary) -> void:
	_due += command.get("for_the_tape", [])
	_write_what_is_due()
	if command.has("stopping"):
		_driver.request = ""
	if not command.has("recording"):
		return
	if _is_catching_up:
		_details.show()
		_ask_soon(_ask.bind({"title": "Your turn", "keys": {"Enter": "Play on from here"}}))
	if _choices == null:
		_choices = PtCheckChoices.new(_driver.probes(), _driver.senses().state)
	_is_catching_up = false
	_hotkeys.unbind()
	_steps += command["recording"]
	_show()


func _ask_soon(question: Callable) -> void:
	_question = question
	_question_at = PtGameTime.frame() + FRAMES_TO_THE_PROMPT


func _ask(question: Dictionary) -> Dictionary:
	_card.modulate.a = 0.0
	_driver.recorder.ignores_person = true
	var answer := _prompt.ask(get_tree().root, question, _driver.link.pulse)
	_driver.recorder.ignores_person = false
	return answer


## Asks for one of [param choices]. With a [param field], the person can type to search them.
func _choose(title: String, choices: Array, verb: String, field := {}) -> Dictionary:
	var question := {"title": "There is nothing to " + verb.to_lower(), "keys": {"Esc": "Play on"}}
	if choices:
		var keys := {"Up, Down": "Select", "Enter": verb, "Esc": "Cancel"}
		question = {"title": title, "keys": keys, "choices": choices}.merged(field)
	return _ask(question)


func _mark() -> void:
	var later: Array = _driver.config.get("later_milestones", [])
	var taken: Array = _milestones + _driver.config.get("all_milestones", [])
	var number := 1
	while "mark %d" % number in taken:
		number += 1
	var default := "mark %d" % number
	var question := {"title": "Name this milestone", "default": default, "field": default}
	question["keys"] = {"Enter": "Mark", "Esc": "Cancel"}
	question["choices"] = later.map(
		func(it: String) -> Dictionary: return {"text": it, "note": "keeps the steps after it"}
	)
	_write(_ask(question).get("text"), "mark")


func _pick_text() -> void:
	_write(_choose("Click the text to check", _choices.words(), "Check").get("check"), "check")


func _pick_variable() -> void:
	var field := {"field": "Type to search"}
	var picked := _choose("Pick the variable to check", _choices.variables(), "Check", field)
	_write(picked.get("check"), "check")


func _undo() -> void:
	var choices := _steps.map(
		func(it: Dictionary) -> Dictionary: return it.merged({"note": _clock(it["frame"])})
	)
	choices.reverse()
	var step := _choose("Go back to just before which step?", choices, "Undo")
	_write(int(step["frame"]) if step else null, "back_to")
	_is_ending = _is_ending or not step.is_empty()


## Adds a line to the input recording. A null value means that the person cancelled.
func _write(value: Variant, kind: String) -> void:
	if value == null:
		return
	_driver.recording.write({kind: value})
	if kind == "mark":
		_milestones.append(value)
		_steps.append({"frame": _driver.recording.frame, "text": "milestone " + value})
	elif kind == "check":
		_steps.append({"frame": _driver.recording.frame, "text": "=> " + PtCheckChoices.text_of(value)})
	_show()


func _write_what_is_due() -> void:
	while _due and _due[0]["frame"] <= _driver.recording.frame:
		var line: Dictionary = _due.pop_front()
		line.erase("frame")
		_write(line.values()[0], line.keys()[0])


## Fades the panel while the pointer is over it, and updates its clock.
func _update_panel() -> void:
	var area := _card.get_global_rect().grow(MARGIN)
	var is_under := area.has_point(_card.get_global_mouse_position()) and not _is_catching_up
	_card.modulate.a = FADED if is_under else 1.0
	_time.text = _clock(PtGameTime.frame())


func _show() -> void:
	_driver.frame_limiter.real_time = not _is_catching_up
	_dot.modulate = PtUi.AMBER if _is_catching_up else RED
	_title.text = "Catching up. Hands off, please" if _is_catching_up else "Recording"
	_steps.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a["frame"] < b["frame"])
	var texts := _steps.slice(-ROWS).map(func(it: Dictionary) -> String: return it["text"])
	for row: int in ROWS:
		var text: String = texts[row] if row < texts.size() else ""
		var color := PtUi.TEXT if row == texts.size() - 1 else PtUi.MUTED
		color = PtUi.GREEN if text.begins_with("milestone") or text.begins_with("=>") else color
		_rows[row].text = "Your steps will show here." if row == 0 and not text else text
		_rows[row].add_theme_color_override("font_color", RED if "  # " in text else color)


static func _clock(frame: int) -> String:
	return "%02d:%02d" % [frame / 3600, frame / 60 % 60]
