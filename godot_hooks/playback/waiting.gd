extends "playback_component.gd"
## Lets time pass while the game is not ready, and turns the pages of any dialogue meanwhile. It
## presses nothing else.

const PtScreenText := preload("../probes/screen_text.gd")

const LOOK_FRAMES := 6
const PAGE_FRAMES := 30
const PRESS_FRAMES := 4
const LEFT_STANDING_AFTER := 600
## A screen that never stops showing something new is waited for so many times as long.
const LONGEST_WAIT := 10

## For the role of each label that is dialogue: the twin of Paging in model/parts.py.
var dialogues := {}
## The frames of a wait in which nothing new shows, after which it is given up.
var patience := 3600
## What showed at the last look.
var seen := {}

var _gists: Dictionary[int, bool] = {}
## By role, the words that paging did not move on. The game may be played on under them.
var _left_standing := {}
## The words that showed with no dialogue, while something else than a button was used.
var _standing_words := {}
var _began := 0
var _news_at := 0
var _paged_at := 0
var _talked_at := 0


func begin() -> void:
	_gists.clear()
	_began = _actor.now()
	_news_at = _began
	_paged_at = _began


func look() -> void:
	seen = _probes.screen.look()
	_talked_at = _actor.now() if dialogue() else _talked_at
	var gist := hash([_probes.screen.gist_of(seen), _probes.scenes()])
	if not _gists.has(gist):
		_gists[gist] = true
		_news_at = _actor.now()


func waited() -> int:
	return _actor.now() - _began


func frames_without_news() -> int:
	return _actor.now() - _news_at


func is_over() -> bool:
	return frames_without_news() > patience or waited() > patience * LONGEST_WAIT


## What each of these roles says now, or "" if it does not show.
func words_of(roles: Array) -> Array:
	return roles.map(func(role: String) -> String: return seen.get(role, ""))


## The roles of the dialogue that is in the way, less those of [param expected].
func dialogue(expected: Array = []) -> Array:
	return _showing().filter(
		func(it: String) -> bool: return not it in expected and seen[it] != _left_standing.get(it)
	)


## Call before input that is meant for no button. Words that show then are no dialogue's replies.
func note_standing_words() -> void:
	for words: String in seen.values() if _showing().is_empty() else []:
		_standing_words[words] = true


## Whether dialogue shows that asks nothing, and that paging still moves on.
func is_paging() -> bool:
	return not dialogue().is_empty() and questions().is_empty()


## The words of the buttons that the dialogue on screen was never paged under. They ask something.
func questions() -> Array:
	var known := []
	for role: String in _showing():
		var is_alone := func(it: String) -> bool: return not "\n" in seen.get(it, "")
		known += dialogues[role].get("buttons", [])
		known += dialogues[role].get("replies", []).filter(is_alone)
	var is_new := func(it: String) -> bool:
		var is_standing: bool = seen[it] != "" and _standing_words.has(seen[it])
		return it.begins_with(PtScreenText.BUTTON) and not (it in known or is_standing)
	return words_of(seen.keys().filter(is_new))


## Lets a few frames pass, and looks again.
func go_on(may_page := true) -> void:
	var open := _showing() if may_page else []
	if open and _actor.now() - _paged_at >= PAGE_FRAMES and questions().is_empty():
		for role: String in open if frames_without_news() >= LEFT_STANDING_AFTER else []:
			_left_standing[role] = seen[role]
		await _turn_page(dialogues[open[0]])
		_paged_at = _actor.now()
	await _actor.frames(LOOK_FRAMES)
	look()


## Waits until nothing new has shown for so many frames. It pages all dialogue but [param expected].
func until_still(frames: int, expected: Array) -> void:
	begin()
	while frames_without_news() < frames and not is_over():
		await go_on(not dialogue(expected).is_empty())


## Pages on until dialogue asks something or stays closed, as it also closes between two pages.
func until_dialogue_is_over() -> void:
	begin()
	look()
	while _actor.now() - _talked_at < PAGE_FRAMES and questions().is_empty() and not is_over():
		await go_on()


func _showing() -> Array:
	return dialogues.keys().filter(func(role: String) -> bool: return seen.has(role))


func _turn_page(paging: Dictionary) -> void:
	var spot: Dictionary = paging.get("spot", {})
	if spot:
		var node := _probes.nodes.find(spot["node"]) if spot.has("share") else null
		_input.offset = _probes.offset_of(spot, node) if node != null else Vector2.ZERO
		_input.point_at(PtPlaces.from_array(spot["pixel"]) + _input.offset)
		await _actor.frame
	_input.hold_only([paging["press"]])
	await _actor.frames(PRESS_FRAMES)
	_input.hold_only([])
