extends PanelContainer
## Shows how a watched run stands. It gets no input, so it takes none from the game.

const PtLook := preload("look.gd")

const WIDTH := 340
## Who is deciding, in words and in colour.
const DECIDERS: Dictionary[String, Array] = {
	"deterministic": ["Deterministic", PtLook.GREEN],
	"jev": ["Jev", PtLook.BLUE],
	"gpt": ["GPT", PtLook.VIOLET],
	"person": ["You have the controls", PtLook.AMBER],
	"stopping": ["Ending the test", PtLook.MUTED],
}

var _dot := Panel.new()
var _decider := PtLook.heading()
var _spend := PtLook.small()
var _reason := PtLook.fitted(PtLook.label("", 13, PtLook.MUTED), 2)
var _chapter := PtLook.fitted(PtLook.small())
var _quest := PtLook.fitted(PtLook.label("", 15), 2)
var _bar := PtLook.bar()
var _percent := PtLook.label("", 12, PtLook.INK, true)
var _brief_percent := PtLook.small()
var _count := PtLook.label("", 13, PtLook.MUTED)
var _action := PtLook.fitted(PtLook.label("", 13))
var _f7 := PtLook.small()
var _asking: Dictionary[String, Label] = {}


func _init(minimised: bool) -> void:
	var style := PtLook.box(Color(PtLook.PAPER, 0.94), 10, Vector2(14, 10), PtLook.LINE)
	add_theme_stylebox_override("panel", style)
	_dot.custom_minimum_size = Vector2(10, 10)
	_dot.size_flags_vertical = SIZE_SHRINK_CENTER
	_dot.add_theme_stylebox_override("panel", PtLook.box(Color.WHITE, 5, Vector2.ZERO))
	var hints := PtLook.key_hints(
		{"F6": PtLook.small("Minimise"), "F7": _f7, "F8": PtLook.small("End")}
	)
	var story := PtLook.column([PtLook.row([_chapter, _percent]), _quest, _bar], 4)
	var inset := PtLook.card(story, PtLook.box(PtLook.RAISED, 6, Vector2(10, 8)))
	var details := PtLook.column([_reason, inset, PtLook.row([_count, _action]), hints], 7)
	var names := MarginContainer.new()
	names.add_child(_decider, true)
	for level: String in ["jev", "gpt"]:
		_asking[level] = PtLook.heading("Asking %s…" % DECIDERS[level][0])
		names.add_child(_asking[level], true)
	var brief := PtLook.row([_brief_percent, PtLook.key_cap("F6")])
	var head := PtLook.row([_dot, names, PtLook.spring(), _spend, brief], 7)
	add_child(PtLook.column([head, details], 2), true)
	brief.visible = minimised
	details.visible = not minimised
	_spend.visible = not minimised
	custom_minimum_size.x = 0 if minimised else WIDTH


## [param status] has level, reason, action, actions, usd and budget.
func show_status(status: Dictionary) -> void:
	var decider: Array = DECIDERS[status["level"]]
	show_asking("")
	_decider.text = decider[0]
	_dot.modulate = decider[1]
	_reason.text = status["reason"]
	_count.text = "Action %d" % status["actions"]
	_action.text = status["action"]
	_spend.text = "$%.4f of $%.2f" % [status["usd"], status["budget"]]
	_f7.text = "Hand back" if status["level"] == "person" else "Take over"


## Says that a model is being waited for, with no new text, which would need a frame.
func show_asking(level: String) -> void:
	for each: String in _asking:
		_asking[each].modulate.a = float(each == level)
	_decider.modulate.a = float(level.is_empty())
	if not level.is_empty():
		_dot.modulate = DECIDERS[level][1]


## [param percent] is negative where the way to the ending is not known.
func show_story(chapter: String, quest: String, percent: int) -> void:
	_chapter.text = "Chapter " + chapter if chapter.is_valid_int() else chapter
	if chapter.is_empty():
		_chapter.text = "Quest"
	_quest.text = quest
	_bar.value = percent
	_bar.visible = percent >= 0
	_percent.text = "%d%%" % percent if percent >= 0 else ""
	_brief_percent.text = _percent.text
