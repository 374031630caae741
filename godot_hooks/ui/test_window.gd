extends PanelContainer
## The window that the TEST button opens, with a test's options and the last test's result.

## Emitted when the person asks for a test with these options.
signal started(request: Dictionary)
signal closed

const PtUi := preload("widgets.gd")

const WIDTH := 610
const LEVELS: Dictionary[String, Array] = {
	"deterministic": ["Deterministic", "Rules go first. Free, and the same every time."],
	"jev": ["Jev", "Asked when the rules are stuck; without them, it picks every action."],
	"gpt": ["GPT", "Asked last, when nothing else makes progress."],
}
const PACES: Dictionary[String, String] = {"real": "Real", "fast": "Fast"}
const HINT := "The test does not touch your saves."

var _contents: Dictionary
var _checkboxes: Dictionary[String, CheckBox] = {}
var _budget := LineEdit.new()
var _duration := LineEdit.new()
var _language := OptionButton.new()
var _pace := OptionButton.new()
var _message := PtUi.fitted(PtUi.label("", 12), 3)
var _start := _button("Start", _request.bind(false))
var _continue := _button("Continue", _request.bind(true))
var _record := _button("Record", _request.bind(false, true))
var _waiting := false


## [param contents] comes from window_contents() in dev/window.py.
func _init(contents: Dictionary) -> void:
	_contents = contents
	custom_minimum_size.x = WIDTH
	add_theme_stylebox_override("panel", PtUi.box(PtUi.BACKGROUND, 12, Vector2(20, 14), PtUi.LINE))
	var game := PtUi.fitted(PtUi.label(contents["game"], 14, PtUi.MUTED))
	var head := PtUi.row([PtUi.label("Playtest", 19, PtUi.TEXT, true), game], 10)
	for hint: Array in [["F6", "Panel"], ["F7", "Take over"], ["F8", "End"]]:
		head.add_child(PtUi.key_hint(hint[0], PtUi.small(hint[1])))
	_start.theme_type_variation = "Primary"
	_record.tooltip_text = "Play it yourself, and get a test that plays it again"
	var foot := PtUi.row([_message, _button("Close", closed.emit), _record, _start])
	add_child(PtUi.column([head, _last_test(), _levels(), _limits(), foot], 13))
	_validate()
	if contents["notice"]:
		show_problem(contents["notice"])


func take_focus() -> void:
	_start.grab_focus()


## Says why a test did not start, and lets the person try again.
func show_problem(problem: String) -> void:
	_waiting = false
	_validate()
	_say(problem, PtUi.AMBER)


func _last_test() -> Control:
	var last: Dictionary = _contents["last"]
	var title := PtUi.fitted(PtUi.label(last["title"], 14, PtUi.TEXT, true))
	var bar := PtUi.bar()
	bar.value = last["percent"]
	bar.visible = last["percent"] >= 0
	var about := PtUi.column([title, bar, PtUi.fitted(PtUi.small(last["detail"]))], 4)
	about.size_flags_horizontal = SIZE_EXPAND_FILL
	var style := PtUi.box(PtUi.RAISED, 8, Vector2(12, 8))
	return PtUi.card(PtUi.row([about, _continue], 16), style)


func _levels() -> Control:
	var rows := [PtUi.small("Who decides")]
	for level: String in LEVELS:
		var problem: String = _contents["unavailable"].get(level, "")
		var checkbox := CheckBox.new()
		checkbox.text = LEVELS[level][0]
		checkbox.custom_minimum_size.x = 132
		checkbox.size_flags_vertical = SIZE_SHRINK_CENTER
		checkbox.disabled = not problem.is_empty()
		checkbox.focus_mode = FOCUS_NONE if checkbox.disabled else FOCUS_ALL
		checkbox.button_pressed = level in _contents["levels"] and not checkbox.disabled
		checkbox.toggled.connect(_validate.unbind(1))
		_checkboxes[level] = checkbox
		var about := PtUi.small(problem if problem else LEVELS[level][1])
		rows.append(PtUi.row([checkbox, PtUi.fitted(about, 2)]))
	return PtUi.column(rows, 6)


func _limits() -> Control:
	_budget.text = "%.2f" % _contents["budget"]
	if not is_equal_approx(_budget.text.to_float(), _contents["budget"]):
		_budget.text = str(_contents["budget"])
	_duration.text = "" if _contents["duration"] == null else "%s" % int(_contents["duration"])
	_duration.placeholder_text = "To the end"
	for field: LineEdit in [_budget, _duration]:
		field.context_menu_enabled = false
		field.select_all_on_focus = true
		field.text_changed.connect(_validate.unbind(1))
	var languages := {"": "Default"}
	var codes := Array(TranslationServer.get_loaded_locales())
	if not codes.is_empty():
		codes.append(ProjectSettings.get_setting("internationalization/locale/fallback"))
	codes.sort()
	for code: String in codes + [_contents["language"]]:
		languages.get_or_add(code, TranslationServer.get_locale_name(code) if code else "")
	_fill(_language, languages, _contents["language"])
	_fill(_pace, PACES, _contents["pace"])
	var fields := {"Budget (US$)": _budget, "Duration (game seconds)": _duration}
	fields.merge({"Language": _language, "Speed": _pace})
	var columns := []
	for title: String in fields:
		fields[title].custom_minimum_size.y = 30
		columns.append(PtUi.column([PtUi.small(title), fields[title]], 3))
		columns[-1].size_flags_horizontal = SIZE_EXPAND_FILL
	columns[2].size_flags_stretch_ratio = 1.35
	return PtUi.row(columns, 10)


func _fill(list: OptionButton, names: Dictionary, chosen: String) -> void:
	list.fit_to_longest_item = false
	list.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	for value: String in names:
		list.add_item(names[value])
		list.set_item_metadata(-1, value)
	list.select(names.keys().find(chosen))


func _validate() -> void:
	_budget.editable = _is_on("jev") or _is_on("gpt")
	_budget.focus_mode = FOCUS_ALL if _budget.editable else FOCUS_NONE
	var problem := _problem()
	_start.disabled = _waiting or not problem.is_empty()
	_record.disabled = _start.disabled
	_continue.disabled = _start.disabled or not _contents["last"]["can_continue"]
	_continue.focus_mode = FOCUS_NONE if _continue.disabled else FOCUS_ALL
	_say(problem if problem else HINT, PtUi.AMBER if problem else PtUi.MUTED)


func _problem() -> String:
	if not (_is_on("deterministic") or _is_on("jev")):
		return "Tick Deterministic or Jev. GPT only helps when they are stuck."
	var budget := _number(_budget)
	if _budget.editable and not (budget >= 0 and budget <= _contents["max_budget"]):
		return "The budget takes US dollars from 0 to %.2f." % _contents["max_budget"]
	var duration := _number(_duration)
	if _duration.text.strip_edges() and not (duration > 0 and is_finite(duration)):
		return "The duration takes a number of seconds above 0, or nothing."
	return ""


func _request(resume: bool, record := false) -> void:
	_waiting = true
	_validate()
	_say("Starting… The first start takes longer, as the game is imported.", PtUi.GREEN)
	var request := {"resume": resume, "record": record, "levels": _checkboxes.keys().filter(_is_on)}
	request["budget"] = _number(_budget) if _budget.editable else _contents["budget"]
	request["duration"] = null if is_nan(_number(_duration)) else _number(_duration)
	request["language"] = _language.get_selected_metadata()
	request["pace"] = _pace.get_selected_metadata()
	started.emit(request)


func _is_on(level: String) -> bool:
	return _checkboxes[level].button_pressed


func _say(text: String, color: Color) -> void:
	_message.text = text
	_message.add_theme_color_override("font_color", color)


static func _number(field: LineEdit) -> float:
	var text := field.text.strip_edges().replace(",", ".")
	return text.to_float() if text.is_valid_float() else NAN


static func _button(text: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.custom_minimum_size.x = 92
	button.size_flags_vertical = SIZE_SHRINK_CENTER
	button.pressed.connect(action)
	return button
