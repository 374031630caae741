extends RefCounted
## How a skill ended. PtResult matches Result in core/decisions.py.

enum PtResult { DONE, INTERRUPTED, NO_EFFECT, UNREACHABLE, IMMOBILE, COVERED, GONE, TIMED_OUT }

var result: PtResult
var detail: String


func _init(how_it_ended := PtResult.DONE, why := "") -> void:
	result = how_it_ended
	detail = why


func is_done() -> bool:
	return result == PtResult.DONE


## Returns the result as Python and a game's own skill spell it, such as "no_effect".
func result_name() -> String:
	return PtResult.find_key(result).to_lower()
