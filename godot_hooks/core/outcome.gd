extends RefCounted
## How a skill ended. The results are the twins of Result in core/steps.py.

enum PtResult { DONE, INTERRUPTED, NO_EFFECT, UNREACHABLE, IMMOBILE, COVERED, GONE, TIMED_OUT }

var result: PtResult
var detail: String


func _init(how := PtResult.DONE, why := "") -> void:
	result = how
	detail = why


func is_done() -> bool:
	return result == PtResult.DONE


## As Python, and a game's own skill, write it.
func result_name() -> String:
	return PtResult.find_key(result).to_lower()
