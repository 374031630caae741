extends RefCounted
## Moves the focus to one Control, with the directions that the run's device has.
##
## The engine predicts where each direction leads. A game may move the focus by script, so what a
## press was seen to do overrides the prediction, and directions that seem useless are still tried.

const PtActor := preload("basic_actor.gd")
const PtDevice := preload("device.gd")
const PtLocate := preload("../core/locate.gd")

const SIDES := {
	"ui_down": SIDE_BOTTOM, "ui_up": SIDE_TOP, "ui_right": SIDE_RIGHT, "ui_left": SIDE_LEFT
}
const NEXT := "ui_focus_next"
const MOST_MOVES := 200
## A menu may ignore a press that comes too soon after another.
const PAUSE_FRAMES := 15

var _actor: PtActor
var _control: Variant
var _moves: Array = (SIDES.keys() + [NEXT]).filter(PtDevice.binding_of)
## Maps [a Control's id, a move] to the id of the Control that it led to. 0 means no focus.
var _seen: Dictionary[Array, int] = {}


func _init(actor: PtActor, control: Control) -> void:
	_actor = actor
	_control = control


## Moves the focus, and returns whether the Control has it. [param words] name it in messages.
func run(words: String) -> bool:
	words = words if words else PtLocate.path_of(_control)
	var numbers := _menu_variables()
	var has_own_cursor := false
	while PtLocate.is_shown(_control) and not _control.has_focus():
		var move := _next_move()
		if move.is_empty() or _seen.size() > MOST_MOVES:
			if PtDevice.is_limited():
				_note_failure(words, has_own_cursor)
			return false
		await _press(move)
		has_own_cursor = has_own_cursor or _menu_variables() != numbers
	PtDevice.forget_missing("focus", words)
	return PtLocate.is_shown(_control)


func _note_failure(words: String, has_own_cursor: bool) -> void:
	for unbound: String in SIDES.keys().filter(func(it: String) -> bool: return not it in _moves):
		PtDevice.note_missing("action", unbound)
	PtDevice.note_missing("focus", words, {"has_own_cursor": has_own_cursor})


func _press(move: String) -> void:
	var from := _focused()
	await _actor.tap(move, 1)
	if _focused() == from:
		await _actor.frames(PAUSE_FRAMES)
	if _focused() == from:
		await _actor.tap(move, 1)
	_seen[[from, move]] = _focused()


## Returns the first move of a shortest path, or else a move not yet tried from here, or "".
func _next_move() -> String:
	var start := _focused()
	var first_moves := {start: ""}
	var queue := [start]
	for id: int in queue:
		for move: String in _moves:
			var reached: int = _seen.get([id, move], _neighbour_of(id, move))
			if not first_moves.has(reached):
				first_moves[reached] = move if id == start else first_moves[id]
				queue.append(reached)
	var untried := _moves.filter(func(it: String) -> bool: return not _seen.has([start, it]))
	return first_moves.get(_control.get_instance_id(), untried[0] if untried else "")


func _neighbour_of(id: int, move: String) -> int:
	var from: Variant = instance_from_id(id)
	if not PtLocate.is_there(from):
		return id
	var to: Control = (
		from.find_next_valid_focus() if move == NEXT else from.find_valid_focus_neighbor(SIDES[move])
	)
	return to.get_instance_id() if to != null else id


func _focused() -> int:
	var view: Viewport = _control.get_viewport() if PtLocate.is_there(_control) else _actor.tree.root
	var focused := view.gui_get_focus_owner()
	return focused.get_instance_id() if focused != null else 0


## Returns the int variables of the Control and its ancestors, where a menu would keep its own
## cursor.
func _menu_variables() -> Array:
	var numbers := []
	var node: Node = _control if PtLocate.is_there(_control) else null
	while node != null:
		for property: Dictionary in node.get_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and property["type"] == TYPE_INT:
				numbers.append(node.get(property["name"]))
		node = node.get_parent()
	return numbers
