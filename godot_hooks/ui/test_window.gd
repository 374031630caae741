extends PanelContainer
## The window behind the TEST button: who decides, the limits, and how the last test went.

## The person wants a test with these options.
signal started(request: Dictionary)
signal closed

const PtLook := preload("look.gd")

const WIDTH := 610
const LEVELS: Dictionary[String, Array] = {
	"deterministic": ["Deterministic", "Rules go first. Free, and the same every time."],
	"jev": ["Jev", "Asked when the rules are stuck; without them, it picks every action."],
	"gpt": ["GPT", "Asked last, when nothing else gets on."],
}
const PACES: Dictionary[String, String] = {"real": "Real", "fast": "Fast"}
const HINT := "It plays on saves of its own."

var _offer: Dictionary
var _ticks: Dictionary[String, CheckBox] = {}
var _budget := LineEdit.new()
var _duration := LineEdit.new()
var _language := OptionButton.new()
var _pace := OptionButton.new()
var _message := PtLook.fitted(PtLook.label("", 12), 3)
var _start := _button("Start", _ask.bind(false))
var _continue := _button("Continue", _ask.bind(true))
var _record := _button("Record", _ask.bind(false, true))
var _waiting := false


## [param offer] is what Python knows: see dev/offer.py.
func _init(offer: Dictionary) -> void:
	_offer = offer
	custom_minimum_size.x = WIDTH
	add_theme_stylebox_override("panel", PtLook.box(PtLook.PAPER, 12, Vector2(20, 14), PtLook.LINE))
	var game := PtLook.fitted(PtLook.label(offer["game"], 14, PtLook.MUTED))
	var head := PtLook.row([PtLook.label("Playtest", 19, PtLook.INK, true), game], 10)
	for hint: Array in [["F6", "Panel"], ["F7", "Take over"], ["F8", "End"]]:
		head.add_child(PtLook.row([PtLook.key_cap(hint[0]), PtLook.small(hint[1])], 5))
	_start.theme_type_variation = "Primary"
	_record.tooltip_text = "Play it yourself, and get a test that plays it again"
	var foot := PtLook.row([_message, _button("Close", closed.emit), _record, _start])
	add_child(PtLook.column([head, _last_test(), _levels(), _limits(), foot], 13))
	_check()
	if offer["notice"]:
		complain(offer["notice"])


func take_focus() -> void:
	_start.grab_focus()


## Says why a test did not start, and lets the person try again.
func complain(problem: String) -> void:
	_waiting = false
	_check()
	_say(problem, PtLook.AMBER)


func _last_test() -> Control:
	var last: Dictionary = _offer["last"]
	var title := PtLook.fitted(PtLook.label(last["title"], 14, PtLook.INK, true))
	var bar := PtLook.bar()
	bar.value = last["percent"]
	bar.visible = last["percent"] >= 0
	var about := PtLook.column([title, bar, PtLook.fitted(PtLook.small(last["detail"]))], 4)
	about.size_flags_horizontal = SIZE_EXPAND_FILL
	var style := PtLook.box(PtLook.RAISED, 8, Vector2(12, 8))
	return PtLook.card(PtLook.row([about, _continue], 16), style)


func _levels() -> Control:
	var rows := [PtLook.small("Who decides")]
	for level: String in LEVELS:
		var lacks: String = _offer["lacks"].get(level, "")
		var tick := CheckBox.new()
		tick.text = LEVELS[level][0]
		tick.custom_minimum_size.x = 132
		tick.size_flags_vertical = SIZE_SHRINK_CENTER
		tick.disabled = not lacks.is_empty()
		tick.focus_mode = FOCUS_NONE if tick.disabled else FOCUS_ALL
		tick.button_pressed = level in _offer["levels"] and not tick.disabled
		tick.toggled.connect(_check.unbind(1))
		_ticks[level] = tick
		rows.append(
			PtLook.row([tick, PtLook.fitted(PtLook.small(lacks if lacks else LEVELS[level][1]), 2)])
		)
	return PtLook.column(rows, 6)


func _limits() -> Control:
	_budget.text = "%.2f" % _offer["budget"]
	if not is_equal_approx(_budget.text.to_float(), _offer["budget"]):
		_budget.text = str(_offer["budget"])
	_duration.text = "" if _offer["duration"] == null else "%s" % int(_offer["duration"])
	_duration.placeholder_text = "To the end"
	for field: LineEdit in [_budget, _duration]:
		field.context_menu_enabled = false
		field.select_all_on_focus = true
		field.text_changed.connect(_check.unbind(1))
	var languages := {"": "Default"}
	var codes := Array(TranslationServer.get_loaded_locales())
	if not codes.is_empty():
		codes.append(ProjectSettings.get_setting("internationalization/locale/fallback"))
	codes.sort()
	for code: String in codes + [_offer["language"]]:
		languages.get_or_add(code, TranslationServer.get_locale_name(code) if code else "")
	_fill(_language, languages, _offer["language"])
	_fill(_pace, PACES, _offer["pace"])
	var fields := {"Budget (US$)": _budget, "Duration (game seconds)": _duration}
	fields.merge({"Language": _language, "Speed": _pace})
	var columns := []
	for title: String in fields:
		fields[title].custom_minimum_size.y = 30
		columns.append(PtLook.column([PtLook.small(title), fields[title]], 3))
		columns[-1].size_flags_horizontal = SIZE_EXPAND_FILL
	columns[2].size_flags_stretch_ratio = 1.35
	return PtLook.row(columns, 10)


func _fill(list: OptionButton, names: Dictionary, chosen: String) -> void:
	list.fit_to_longest_item = false
	list.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	for value: String in names:
		list.add_item(names[value])
		list.set_item_metadata(-1, value)
	list.select(names.keys().find(chosen))


func _check() -> void:
	_budget.editable = _is_on("jev") or _is_on("gpt")
	_budget.focus_mode = FOCUS_ALL if _budget.editable else FOCUS_NONE
	var problem := _problem()
	_start.disabled = _waiting or not problem.is_empty()
	_record.disabled = _start.disabled
	_continue.disabled = _start.disabled or not _offer["last"]["can_continue"]
	_continue.focus_mode = FOCUS_NONE if _continue.disabled else FOCUS_ALL
	_say(problem if problem else HINT, PtLook.AMBER if problem else PtLook.MUTED)


func _problem() -> String:
	if not (_is_on("deterministic") or _is_on("jev")):
		return "Tick Deterministic or Jev. GPT only helps when they are stuck."
	var budget := _number(_budget)
	if _budget.editable and not (budget >= 0 and budget <= _offer["most_budget"]):
		return "The budget takes US dollars from 0 to %.2f." % _offer["most_budget"]
	var duration := _number(_duration)
	if _duration.text.strip_edges() and not (duration > 0 and is_finite(duration)):
		return "The duration takes a number of seconds above 0, or nothing."
	return ""


func _ask(resume: bool, record := false) -> void:
	_waiting = true
	_check()
	_say("Starting… The first time, the game is imported first.", PtLook.GREEN)
	var request := {"resume": resume, "record": record, "levels": _ticks.keys().filter(_is_on)}
	request["budget"] = _number(_budget) if _budget.editable else _offer["budget"]
	request["duration"] = null if is_nan(_number(_duration)) else _number(_duration)
	request["language"] = _language.get_selected_metadata()
	request["pace"] = _pace.get_selected_metadata()
	started.emit(request)


func _is_on(level: String) -> bool:
	return _ticks[level].button_pressed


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
