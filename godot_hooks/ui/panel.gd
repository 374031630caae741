extends PanelContainer
## The status panel of a watched run. It receives no input, so it takes none from the game.

const PtUi := preload("widgets.gd")

const WIDTH := 340
## The title and colour for each source of decisions.
const DECIDERS: Dictionary[String, Array] = {
	"deterministic": ["Deterministic", PtUi.GREEN],
	"jev": ["Jev", PtUi.BLUE],
	"gpt": ["GPT", PtUi.VIOLET],
	"person": ["You have the controls", PtUi.AMBER],
	"stopping": ["Ending the test", PtUi.MUTED],
}

var _dot := Panel.new()
var _decider := PtUi.heading()
var _spend := PtUi.small()
var _reason := PtUi.fitted(PtUi.label("", 13, PtUi.MUTED), 2)
var _chapter := PtUi.fitted(PtUi.small())
var _quest := PtUi.fitted(PtUi.label("", 15), 2)
var _bar := PtUi.bar()
var _percent := PtUi.label("", 12, PtUi.TEXT, true)
var _brief_percent := PtUi.small()
var _count := PtUi.label("", 13, PtUi.MUTED)
var _action := PtUi.fitted(PtUi.label("", 13))
var _f7 := PtUi.small()
var _asking: Dictionary[String, Label] = {}


func _init(minimised: bool) -> void:
	var style := PtUi.box(Color(PtUi.BACKGROUND, 0.94), 10, Vector2(14, 10), PtUi.LINE)
	add_theme_stylebox_override("panel", style)
	_dot.custom_minimum_size = Vector2(10, 10)
	_dot.size_flags_vertical = SIZE_SHRINK_CENTER
	_dot.add_theme_stylebox_override("panel", PtUi.box(Color.WHITE, 5, Vector2.ZERO))
	var f6 := PtUi.key_hint("F6", PtUi.small("Minimise"))
	var f7 := PtUi.key_hint("F7", _f7)
	var f8 := PtUi.key_hint("F8", PtUi.small("End"))
	var hints := PtUi.row([f6, PtUi.spacer(), f7, PtUi.spacer(), f8], 5)
	var story := PtUi.column([PtUi.row([_chapter, _percent]), _quest, _bar], 4)
	var inset := PtUi.card(story, PtUi.box(PtUi.RAISED, 6, Vector2(10, 8)))
	var details := PtUi.column([_reason, inset, PtUi.row([_count, _action]), hints], 7)
	var names := MarginContainer.new()
	names.add_child(_decider, true)
	for level: String in ["jev", "gpt"]:
		_asking[level] = PtUi.heading("Asking %s…" % DECIDERS[level][0])
		names.add_child(_asking[level], true)
	var brief := PtUi.row([_brief_percent, PtUi.key_cap("F6")])
	var head := PtUi.row([_dot, names, PtUi.spacer(), _spend, brief], 7)
	add_child(PtUi.column([head, details], 2), true)
	brief.visible = minimised
	details.visible = not minimised
	_spend.visible = not minimised
	custom_minimum_size.x = 0 if minimised else WIDTH


## Shows what the bot is doing. [param status] has level, reason, action, actions, usd and budget.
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


## Shows that a model is being asked. Only colours change, since new text would need a frame.
func show_asking(level: String) -> void:
	for each: String in _asking:
		_asking[each].modulate.a = float(each == level)
	_decider.modulate.a = float(level.is_empty())
	if not level.is_empty():
		_dot.modulate = DECIDERS[level][1]


## Shows the story's progress. [param percent] is negative if it is not known.
func show_story(chapter: String, quest: String, percent: int) -> void:
	_chapter.text = "Chapter " + chapter if chapter.is_valid_int() else chapter
	if chapter.is_empty():
		_chapter.text = "Quest"
	_quest.text = quest
	_bar.value = percent
	_bar.visible = percent >= 0
	_percent.text = "%d%%" % percent if percent >= 0 else ""
	_brief_percent.text = _percent.text
