extends Node
## Shows the status panel during a watched run, and handles F6, F7 and F8.

const PtDriver := preload("../runtime/driver.gd")
const PtInputSender := preload("../input/input_sender.gd")
const PtHeldClick := preload("../input/held_click.gd")
const PtHotkeys := preload("hotkeys.gd")
const PtOverlay := preload("overlay.gd")
const PtPanel := preload("panel.gd")
const PtRig := preload("../skills/rig.gd")

const STORY_FRAMES := 15
const JUST_BEFORE_THE_DRIVER := 2147483646
const BY_HAND := {"level": "person", "reason": "The bot plans again when you hand them back."}
const ENDING := {"level": "stopping", "reason": "F8 again ends it at once."}

var _rig: PtRig
var _driver: PtDriver
var _overlay: PtOverlay
var _hotkeys: PtHotkeys
var _held_click: PtHeldClick
## The full and the minimised panel. Both are always drawn, as only colours change without a frame.
var _panels: Array[PtPanel] = [PtPanel.new(false), PtPanel.new(true)]
var _status := {"level": "deterministic", "reason": "", "action": "", "actions": 0, "usd": 0.0}
var _real_pace: bool
var _by_hand := false
var _stopping := false
var _keys_lost := false
var _percent := -1


func _init(driver: PtDriver) -> void:
	name = "Watch"
	process_priority = JUST_BEFORE_THE_DRIVER
	_driver = driver
	_rig = driver.rig
	_real_pace = driver.config["pace"] == "real"
	_status["budget"] = 0.0
	_overlay = PtOverlay.new(_rig.tree.root)
	for panel: PtPanel in _panels:
		_overlay.pin(panel, PtOverlay.BOTTOM_RIGHT)
	_panels[1].modulate.a = 0.0
	add_child(_overlay)


func _ready() -> void:
	_driver.commanded.connect(_on_commanded)
	_driver.questioned.connect(_on_questioned)
	_driver.skill_runner.learn("by_hand", self)
	_hotkeys = PtHotkeys.new(get_tree())
	_hotkeys.pressed.connect(_on_hotkey)
	_held_click = PtHeldClick.new(get_tree().root)
	get_tree().root.focus_exited.connect(_on_focus_exited)
	get_tree().root.window_input.connect(_on_window_input)
	_show_status()


func _process(_delta: float) -> void:
	if _driver.request == "stop" or (_driver.request == "controls" and not _by_hand):
		var why := "the run was ended" if _stopping else "a person took the controls"
		_driver.skill_runner.break_off(why)
	elif _keys_lost:
		_rig.hands.restore()
	_keys_lost = false
	_driver.frame_limiter.real_time = not _stopping and (_real_pace or _by_hand)
	if _rig.now() % STORY_FRAMES == 0:
		_show_story()


## Runs the skill "by_hand": frames pass while the person plays, and the bot presses nothing.
func run(rig: PtRig, _action: Dictionary) -> Dictionary:
	rig.firm = true
	_by_hand = true
	while _driver.request == "controls":
		rig.senses.state.note_press()
		await rig.frame
	_by_hand = false
	return {"result": "done"}


func _on_hotkey(key: int) -> void:
	if key == KEY_F6:
		for panel: PtPanel in _panels:
			panel.modulate.a = 1.0 - panel.modulate.a
	elif key == KEY_F8:
		_stopping = true
		_driver.request = "stop"
	elif not _stopping:
		_driver.request = "" if _driver.request == "controls" else "controls"
	_show_status()


## Presses the bot's keys again at once, since Godot releases all keys when the window loses focus.
func _on_focus_exited() -> void:
	_rig.hands.restore()
	_keys_lost = true


## Notes when a person releases a key, since the bot may be holding the same key down.
func _on_window_input(event: InputEvent) -> void:
	if event is InputEventKey and not event.pressed and not event.has_meta(PtInputSender.MARK):
		_keys_lost = true


func _on_commanded(command: Dictionary) -> void:
	_status.merge(command.get("panel", {}), true)
	# Python has received the stop request, and may still need frames to save the game.
	if command.has("stopping"):
		_driver.request = ""
	_show_status()


## Keeps the window responsive while Python waits for a model, when no frame passes.
func _on_questioned(question: Dictionary) -> void:
	_on_commanded(question)
	if question.has("keys"):
		DisplayServer.process_events()
		_overlay.fit()
		for panel: PtPanel in _panels:
			panel.show_asking(_status.get("next", ""))
		RenderingServer.force_draw()


func _show_status() -> void:
	var shown := _status
	if _stopping:
		shown = _status.merged(ENDING, true)
	elif _driver.request == "controls":
		shown = _status.merged(BY_HAND, true)
	for panel: PtPanel in _panels:
		panel.show_status(shown)


func _show_story() -> void:
	var stage: String = _rig.senses.world.stage()
	var stages: Array[String] = _rig.adapter.names("stages")
	var endings: Array[String] = _rig.adapter.names("endings")
	if stage in (endings if endings else stages.slice(-1)):
		_percent = 100
	elif stage in stages:
		var steps := stages.size() - int(endings.is_empty() or stages[-1] in endings)
		_percent = 100 * stages.find(stage) / maxi(steps, 1)
	var quest := TranslationServer.translate(_rig.adapter.text("quest"))
	var chapter := TranslationServer.translate(_rig.adapter.text("chapter"))
	for panel: PtPanel in _panels:
		panel.show_story(chapter, stage if quest.is_empty() else String(quest), _percent)
