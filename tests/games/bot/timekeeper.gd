extends "../kit/adapter.gd"


func clock() -> Dictionary:
	return {"day": 1, "hour": 6}
