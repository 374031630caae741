extends Node
## What has happened in the story, and which one-off things are used up.

## A flag was raised.
signal changed

## Raised flags. Most are 1; some count.
var values: Dictionary[String, int] = {}
## Used-up things, by [method Entity.get_key].
var taken: Array[String] = []


## Whether [param flag] has been raised.
func has(flag: String) -> bool:
	return values.has(flag)


## Raises [param flag] by one and returns its new count.
func raise(flag: String) -> int:
	values[flag] = values.get(flag, 0) + 1
	changed.emit()
	return values[flag]


## The state to save.
func capture() -> Dictionary:
	var saved := values.duplicate()
	if Faults.is_on("unsaved_flag"):
		saved.erase("met_guide")
	return {"values": saved, "taken": taken.duplicate()}


## Restores saved state. An empty dictionary starts afresh.
func restore(data: Dictionary) -> void:
	values.assign(data.get("values", {}))
	taken.assign(data.get("taken", []))
