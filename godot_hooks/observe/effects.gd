extends RefCounted
## Detects whether an action had an effect: take a mark, act, and ask what has changed since.
##
## A mark covers only the aspects that are asked for, since each one takes time to read.

enum PtAspect {
	## The buttons on screen, and whether each is enabled.
	OPTIONS = 1,
	## Every text and bar on screen, digits and all.
	TEXTS = 2,
	## Texts that were not on screen before, ignoring digits.
	NEW_TEXTS = 4,
	## Which labels are on screen.
	LABELS = 8,
	## The line of dialogue.
	LINE = 16,
	## The variables, the items, and whether the subject is there.
	STORY = 32,
	## How far the dialogue has advanced, or with no dialogue, the sentences on screen.
	PROGRESS = 64,
}

const PtAdapter := preload("adapter/adapter.gd")
const PtDialogue := preload("ui/dialogue.gd")
const PtMenus := preload("ui/menus.gd")
const PtLocate := preload("../core/locate.gd")
const PtScreen := preload("ui/screen.gd")
const PtStoryState := preload("story_state.gd")


class PtMark:
	var aspects: int
	var subject: Variant
	var values: Array
	var reading: Dictionary


var _screen: PtScreen
var _menus: PtMenus
var _dialogue: PtDialogue
var _state: PtStoryState
var _adapter: PtAdapter


func _init(
	screen: PtScreen, menus: PtMenus, dialogue: PtDialogue, state: PtStoryState, adapter: PtAdapter
) -> void:
	_screen = screen
	_menus = menus
	_dialogue = dialogue
	_state = state
	_adapter = adapter


func mark(aspects: int, subject: Variant = null) -> PtMark:
	var taken := PtMark.new()
	taken.aspects = aspects
	taken.subject = subject
	taken.values = _read(aspects, subject)
	taken.reading = _state.read() if aspects & PtAspect.STORY else {}
	return taken


func happened_since(taken: PtMark) -> bool:
	if _read(taken.aspects, taken.subject) != taken.values:
		return true
	return not (taken.reading.is_empty() or _state.changes_since(taken.reading).is_empty())


func _read(aspects: int, subject: Variant) -> Array:
	var values := []
	_screen.refresh()
	if aspects & PtAspect.OPTIONS:
		values.append(_menus.signature())
	if aspects & PtAspect.TEXTS:
		values.append([_screen.texts(), _screen.gauges()])
	if aspects & PtAspect.NEW_TEXTS:
		values.append(_screen.new_texts().duplicate())
	if aspects & PtAspect.LABELS:
		values.append(_screen.labels.hash())
	if aspects & PtAspect.LINE:
		values.append(_dialogue.read())
	if aspects & PtAspect.STORY:
		values.append([PtLocate.is_shown(subject), _adapter.amounts("items")])
	if aspects & PtAspect.PROGRESS:
		values.append(_dialogue_progress())
	return values


func _dialogue_progress() -> Array:
	var new_texts := _screen.new_texts().duplicate()
	var said := _dialogue.read()
	if not said.is_empty():
		return [said, _dialogue.typed(), _dialogue.addons.steps]
	# New texts are compared without their digits, and two sentences may differ in nothing else.
	return [new_texts, _screen.texts().filter(_is_a_sentence), _screen.labels.hash()]


func _is_a_sentence(text: String) -> bool:
	return text.right(1) in ".!?…。" and _dialogue.is_prose(text)
