class_name Interactable
extends Entity
## Something the player can use. Its exported fields say what that costs and what it gives.

## It was used, and its price paid.
signal used

const INTERACTABLES := &"interactable"

## The first words of the prompt.
@export var verb := "Look"
## The prompt appears within this many metres.
@export var reach := 2.2
## Items that using it takes.
@export var needs: Dictionary[String, int] = {}
## Items that using it gives.
@export var gives: Dictionary[String, int] = {}
## The item that must be in hand, or "".
@export var tool := ""
## Stamina that using it takes.
@export var stamina_cost := 0
## Whether it can be used only once.
@export var once := false
## Whether it has a prompt only while a quest points at it.
@export var quest_only := false
## What it says when used.
@export var lines := PackedStringArray()


func _init() -> void:
	super()
	add_to_group(INTERACTABLES)


## Whether it offers a prompt just now.
func can_interact() -> bool:
	return is_available() and (not quest_only or Quests.current.wants(self))


## The translated prompt, without the key.
func get_prompt() -> String:
	return "%s · %s" % [tr(verb), get_label()]


## What the player's interact action does.
func interact() -> void:
	if Quests.current.wants(self) and not Quests.current.step.lines.is_empty():
		Quests.meet(self)
		return
	var refusal := _find_refusal()
	if refusal:
		Dialogue.say(self, [refusal])
		return
	Vitals.tire(stamina_cost)
	Inventory.exchange(needs, gives)
	if once:
		Flags.taken.append(get_key())
	_use()
	used.emit()
	Quests.report(self)


## Why it cannot be used just now, or "".
func _find_refusal() -> String:
	if tool and Inventory.hand != tool:
		return tr("You need this in your hand: %s.") % Items.name_of(tool)
	if not Inventory.has_all(needs):
		return tr("You need: %s.") % Items.describe(needs)
	if Vitals.stamina < stamina_cost:
		return tr("You are too tired. Get some sleep.")
	return ""


## What happens once the price is paid.
func _use() -> void:
	if not lines.is_empty():
		Dialogue.say(self, lines)
