extends RefCounted
## A queue whose items are checked a few per frame, so that many items cost no more than a few.

var _waiting := []
var _first := 0


func add(item: Variant) -> void:
	_waiting.append(item)


## Removes and returns the items that have waited longest.
func take(count: int) -> Array:
	var taken := _waiting.slice(_first, _first + count)
	_first += taken.size()
	if _first * 2 >= _waiting.size():
		_waiting = all()
		_first = 0
	return taken


func all() -> Array:
	return _waiting.slice(_first)
